// A program that is written in OpenCL's C API, and owns its context, queue, buffers and events. It hands them to Kiln
// for the steps between two of its own, and waits only once, for the final read.
#include <kiln/kiln.hpp>

#include <array>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

namespace {

void check(cl_int status) {
    if (status != CL_SUCCESS) throw std::runtime_error("OpenCL gave the status " + std::to_string(status));
}

cl_device_id first_device() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    return device;
}

cl_kernel build_squares(cl_context context) {
    const char* source = "kernel void squares(global int* out) { int i = get_global_id(0); out[i] = i * i % 37; }";
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &status);
    check(status);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "squares", &status);
    clReleaseProgram(program);
    check(status);
    return kernel;
}

/// Sorts the odd ones among the numbers to the front. Returns an event that the caller must release.
cl_event sort_odd_numbers(cl_command_queue queue, cl_mem numbers, std::size_t size, cl_mem count, cl_event ready) {
    const auto first = kiln::make_buffer_iterator<int>(numbers);
    const auto last = kiln::make_buffer_iterator<int>(numbers, size);
    const auto kept = kiln::make_buffer_iterator<int>(count);
    const auto is_even = [](auto x) { return x % 2 == 0; };

    boost::compute::event removed, sorted;
    kiln::remove_if(first, last, is_even, kiln::on(queue).after(ready).signal(removed).into(kept));
    kiln::sort(first, last, kiln::on(queue).after(removed).limit(kept).signal(sorted));
    check(clRetainEvent(sorted.get()));
    return sorted.get();
}

}  // namespace

int main() try {
    cl_device_id device = first_device();
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
    check(status);

    std::array<int, 16> host{};
    const std::size_t size = host.size();
    int kept = 0;
    cl_mem numbers = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(host), nullptr, &status);
    check(status);
    cl_mem count = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(kept), nullptr, &status);
    check(status);
    cl_kernel squares = build_squares(context);
    check(clSetKernelArg(squares, 0, sizeof(cl_mem), &numbers));

    cl_event written = nullptr;
    check(clEnqueueNDRangeKernel(queue, squares, 1, nullptr, &size, nullptr, 0, nullptr, &written));
    cl_event sorted = sort_odd_numbers(queue, numbers, size, count, written);
    check(clEnqueueReadBuffer(queue, count, CL_FALSE, 0, sizeof(kept), &kept, 1, &sorted, nullptr));
    check(clEnqueueReadBuffer(queue, numbers, CL_FALSE, 0, sizeof(host), host.data(), 1, &sorted, nullptr));
    kiln::finish(queue);

    for (int i = 0; i < kept; ++i) std::printf("%d ", host.at(static_cast<std::size_t>(i)));
    std::printf("\n");

    for (cl_event each : {written, sorted}) clReleaseEvent(each);
    for (cl_mem each : {numbers, count}) clReleaseMemObject(each);
    clReleaseKernel(squares);
    clReleaseCommandQueue(queue);
    kiln::cache::release(boost::compute::context(context));  // Kiln's programs would keep it alive.
    clReleaseContext(context);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
