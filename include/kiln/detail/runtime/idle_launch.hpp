// Makes a driver that compiles at launch compile a program's kernels before any call needs them.
//
// Such a driver compiles nothing without a launch, and a kernel cannot run without its real arguments. So each kernel
// gets a first statement that returns if the grid has a third dimension, which no real launch has. pocl compiles the
// same form for both grids.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/text.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::detail {

/// Each kernel of kernels/ begins with this.
inline constexpr std::string_view kernel_heading = "\nKERNEL void ";

KILN_DETAIL_COLD inline std::string with_idle_exits(std::string text) {
    for (std::size_t at = text.find(kernel_heading); at != std::string::npos; at = text.find(kernel_heading, at)) {
        at = text.find('{', at);
        text.insert(at + 1, " if (get_num_groups(2) != 1) return;");
    }
    return text;
}

/// Gives each parameter a null buffer, or else the most zeros that it takes, since a driver need not know the size of a
/// struct. Returns whether all are set.
KILN_DETAIL_COLD inline bool set_idle_arguments(cl_kernel kernel, std::size_t most_bytes) {
    const std::vector<char> zeros(most_bytes);
    const auto count = query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    for (cl_uint number = 0; number < count; ++number) {
        if (clSetKernelArg(kernel, number, sizeof(cl_mem), nullptr) == CL_SUCCESS) continue;
        std::size_t bytes = most_bytes;
        while (bytes != 0 && clSetKernelArg(kernel, number, bytes, zeros.data()) != CL_SUCCESS) --bytes;
        if (bytes == 0) return false;
    }
    return true;
}

/// Launches the kernels of a program that was built from with_idle_exits(text), and waits for each. One that cannot be
/// launched is left for its first real launch.
KILN_DETAIL_COLD inline void launch_idly(const program& built, const std::string& text,
                                         const compute::command_queue& queue, std::size_t most_parameter_bytes,
                                         const std::atomic<bool>& is_cancelled) {
    const std::array<std::size_t, 3> global{built.shape.group_size, 1, 2}, local{built.shape.group_size, 1, 1};
    for (const program::named_kernel& each : built.kernels) {
        const bool has_exit = text.find(join({kernel_heading, each.name, "("})) != std::string::npos;
        if (is_cancelled || !has_exit || !set_idle_arguments(each.kernel.get(), most_parameter_bytes)) continue;
        clEnqueueNDRangeKernel(queue.get(), each.kernel.get(), 3, nullptr, global.data(), local.data(), 0, nullptr,
                               nullptr);
        clFinish(queue.get());
    }
}

}  // namespace kiln::detail
