// Measures CUB's primitives, with scratch allocated beforehand and a 32-bit count.
#include "harness/cuda_workspace.hpp"
#include "peers/cub_scratch.hpp"
#include "peers/peers.hpp"
#include "peers/primitives.hpp"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>

#include <cuda/std/functional>

namespace perf {
namespace {

using ranges = const std::vector<word_range<word*>>&;

/// Prepares call(scratch, scratch_bytes, ranges, count).
template <class Call>
preparer two_calls(Call call) {
    return [call](const problem& task, cl_command_queue queue) {
        const auto data = std::make_shared<cuda_workspace>(task, queue);
        const auto algorithm = [call, a = word_ranges(*data, task)](void* scratch, std::size_t& bytes, auto count) {
            return call(scratch, bytes, a, count);
        };
        return prepared_call{data, with_scratch(task.load.size, count_type::narrowest, algorithm)};
    };
}

/// CUB's Unique cannot work in place, and copying the result back is not timed.
prepared_call prepare_unique(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    const std::size_t size = task.load.size * sizeof(word);
    const cuda_memory output = allocate_cuda(size);
    const auto unique = [output, a = word_ranges(*data, task)](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceSelect::Unique(scratch, bytes, a[0].first, static_cast<word*>(output.get()), a[1].first,
                                         count);
    };
    prepared_call ready{data, with_scratch(task.load.size, count_type::narrowest, unique)};
    ready.collect = [=] { check_cuda(cudaMemcpy(data->begin<word>(0), output.get(), size, cudaMemcpyDeviceToDevice)); };
    return ready;
}

}  // namespace

std::vector<contender> cub_primitives() {
    const auto transform = [](ranges a, cuda_workspace& /*data*/) {
        check_cuda(
            cub::DeviceTransform::Transform(a[0].first, a[1].first, a[0].last - a[0].first, triple_and_add_one()));
    };
    const auto reduce = [](void* scratch, std::size_t& bytes, ranges a, auto count) {
        return cub::DeviceReduce::Sum(scratch, bytes, a[0].first, a[1].first, count);
    };
    const auto scan = [](void* scratch, std::size_t& bytes, ranges a, auto count) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, a[0].first, a[1].first, count);
    };
    const auto copy_if = [](void* scratch, std::size_t& bytes, ranges a, auto count) {
        return cub::DeviceSelect::If(scratch, bytes, a[0].first, a[1].first, a[2].first, count, is_odd());
    };
    const auto reduce_by_key = [](void* scratch, std::size_t& bytes, ranges a, auto count) {
        return cub::DeviceReduce::ReduceByKey(scratch, bytes, a[0].first, a[2].first, a[1].first, a[3].first,
                                              a[4].first, cuda::std::plus<>(), count);
    };
    const auto merge = [](void* scratch, std::size_t& bytes, ranges a, auto /*count*/) {
        return cub::DeviceMerge::MergeKeys(scratch, bytes, a[0].first, a[0].last - a[0].first, a[1].first,
                                           a[1].last - a[1].first, a[2].first);
    };
    return {
        {"transform", "CUB", on_words<cuda_workspace>(transform)},
        {"reduce", "CUB", two_calls(reduce)},
        {"scan", "CUB", two_calls(scan)},
        {"copy_if", "CUB", two_calls(copy_if)},
        {"unique", "CUB", prepare_unique},
        {"reduce_by_key", "CUB", two_calls(reduce_by_key)},
        {"merge", "CUB", two_calls(merge)},
    };
}

}  // namespace perf
