#include "harness/cuda_workspace.hpp"

#include "harness/contender.hpp"

#include <array>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>

namespace perf {
namespace {

constexpr cl_uint nvidia_vendor_id = 0x10de;
constexpr cl_device_info uuid_property = 0x106a;     // This is from cl_khr_device_uuid.
constexpr cl_device_info pci_bus_property = 0x4008;  // This is from cl_nv_device_attribute_query.

template <class Value>
std::optional<Value> property(cl_device_id device, cl_device_info name) {
    Value value{};
    if (clGetDeviceInfo(device, name, sizeof(value), &value, nullptr) != CL_SUCCESS) return std::nullopt;
    return value;
}

/// OpenCL and CUDA number the cards independently, so they are matched by UUID, or failing that by PCI bus.
int find_cuda_device(cl_command_queue queue) {
    cl_device_id device = nullptr;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
    if (property<cl_uint>(device, CL_DEVICE_VENDOR_ID) != nvidia_vendor_id) {
        throw not_applicable("the chosen device is not an NVIDIA GPU");
    }
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
        throw not_applicable(std::string("CUDA does not start: ") + cudaGetErrorString(status));
    }

    const auto uuid = property<std::array<char, sizeof(cudaUUID_t)>>(device, uuid_property);
    const auto bus = property<int>(device, pci_bus_property);
    std::optional<int> on_same_bus;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp card{};
        check_cuda(cudaGetDeviceProperties(&card, index));
        if (uuid && std::memcmp(uuid->data(), &card.uuid, uuid->size()) == 0) return index;
        if (bus == card.pciBusID) on_same_bus = index;
    }
    if (!on_same_bus) throw not_applicable("CUDA does not see the chosen card (check CUDA_VISIBLE_DEVICES)");
    return *on_same_bus;
}

}  // namespace

void check_cuda(cudaError_t status) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // This clears the error, so that it is not blamed on the next contender.
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

cuda_memory allocate_cuda(std::size_t bytes) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes));
    return {memory, cudaFree};
}

cuda_workspace::cuda_workspace(const problem& task, cl_command_queue queue) : initial_(task.initial) {
    check_cuda(cudaSetDevice(find_cuda_device(queue)));
    for (const array& data : initial_) {
        pristine_.push_back(allocate_cuda(data.bytes.size()));
        working_.push_back(allocate_cuda(data.bytes.size()));
        check_cuda(cudaMemcpy(pristine_.back().get(), data.bytes.data(), data.bytes.size(), cudaMemcpyHostToDevice));
    }
}

void cuda_workspace::restore() {
    for (std::size_t index = 0; index < working_.size(); ++index) {
        check_cuda(cudaMemcpy(working_[index].get(), pristine_[index].get(), initial_[index].bytes.size(),
                              cudaMemcpyDeviceToDevice));
    }
}

void cuda_workspace::finish() { check_cuda(cudaStreamSynchronize(nullptr)); }

void cuda_workspace::read(arrays& result) {
    // Reading is most of a long benchmark's time, and pinned memory makes it several times faster.
    while (pinned_.size() < result.size()) {
        std::vector<std::byte>& bytes = result[pinned_.size()].bytes;
        check_cuda(cudaHostRegister(bytes.data(), bytes.size(), cudaHostRegisterDefault));
        pinned_.emplace_back(bytes.data(), cudaHostUnregister);
    }
    for (std::size_t index = 0; index < working_.size(); ++index) {
        check_cuda(cudaMemcpy(result[index].bytes.data(), working_[index].get(), result[index].bytes.size(),
                              cudaMemcpyDeviceToHost));
    }
}

}  // namespace perf
