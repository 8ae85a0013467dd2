// What Kiln knows about a device: its limits, its features and its quirks. Nothing else looks at a vendor's name.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/make.hpp>
#include <kiln/detail/device/sub_groups.hpp>
#include <kiln/detail/opencl.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace kiln::detail {

/// Which kernels and constants a device gets.
enum class device_kind {
    cpu,     // a work-item for each core
    gpu,     // OpenCL C 1.2, and sub-groups if there are any
    nvidia,  // inline PTX
};

struct profile {
    std::string name;
    device_kind kind = device_kind::gpu;

    std::size_t compute_units = 1;
    std::size_t max_group_size = 1;
    sub_group_support sub_groups;
    std::size_t local_bytes = 0;
    std::size_t memory_bytes = 0;
    std::size_t max_buffer_bytes = 0;
    /// Calls that stay below this use 32-bit indices. The margin lets a kernel add a tile or a grid to any index.
    std::size_t narrow_index_limit = 0xff000000;

    bool is_cpu = false;  // whatever kernels it is given
    bool has_fp64 = false;
    bool has_float_denormals = false;
    bool has_exact_division = false;
    /// A started work-group keeps running while another waits for it. OpenCL does not promise that, and waiting hangs
    /// Apple and Mali GPUs.
    bool groups_may_wait = false;
    /// pocl finishes compiling a kernel on a worker thread when it is launched, and crashes if the process exits then.
    bool compiles_at_launch = false;
    /// pocl aborts, or goes wrong, on the barriers of the GPU radix sorts and scans once they have been optimised.
    bool trips_on_optimised_barriers = false;
    /// Oclgrind cannot run some of the LLVM intrinsics that inlining and optimising leave behind.
    bool needs_plain_code = false;

    std::string vendor, architecture;   // of a GPU, if known: "nvidia" and "sm_90", say
    bool is_taken_for_unknown = false;  // KILN_PROFILE=portable
};

/// With `portable`, any device is taken for a GPU of unknown make.
KILN_DETAIL_COLD inline profile probe(const compute::device& device, bool portable) {
    const auto property = [&](auto type, cl_device_info name) {
        return static_cast<std::size_t>(query<decltype(type)>(clGetDeviceInfo, device.id(), name));
    };
    const std::string platform = device.platform().name();
    const std::size_t type = property(cl_device_type{}, CL_DEVICE_TYPE);

    profile result;
    result.name = device.name();
    result.is_taken_for_unknown = portable;
    result.compute_units = property(cl_uint{}, CL_DEVICE_MAX_COMPUTE_UNITS);
    result.max_group_size = std::min(property(std::size_t{}, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                     device.get_info<std::vector<std::size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES).at(0));
    result.local_bytes = property(cl_ulong{}, CL_DEVICE_LOCAL_MEM_SIZE);
    result.memory_bytes = property(cl_ulong{}, CL_DEVICE_GLOBAL_MEM_SIZE);
    result.max_buffer_bytes = property(cl_ulong{}, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    result.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0;  // Oclgrind claims both
    result.has_fp64 = device.get_info<std::string>(CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") != std::string::npos;
    const std::size_t float_features = property(cl_device_fp_config{}, CL_DEVICE_SINGLE_FP_CONFIG);
    result.has_float_denormals = (float_features & CL_FP_DENORM) != 0;
    result.has_exact_division = (float_features & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    result.compiles_at_launch = platform == "Portable Computing Language";
    result.trips_on_optimised_barriers = platform == "Portable Computing Language";
    result.needs_plain_code = platform == "Oclgrind";

    // Mesa's llvmpipe runs work-items in vector lanes, and ends a work-item's loops after 65,535 rounds in all, without
    // a word. So it gets a GPU's kernels, cut fine.
    const bool limits_loops = result.name.rfind("llvmpipe", 0) == 0;
    if (limits_loops) {
        result.compute_units = 1024;
        result.max_group_size = 32;  // all that its kernels allow, once they are built
    }

    if (portable) return result;
    result.sub_groups = probe_sub_groups(device);
    if (result.is_cpu && !limits_loops) result.kind = device_kind::cpu;
    if (platform == "NVIDIA CUDA") {
        result.kind = device_kind::nvidia;
        result.groups_may_wait = true;
    }
    if (!result.is_cpu) {
        result.vendor = vendor_name(property(cl_uint{}, CL_DEVICE_VENDOR_ID));
        result.architecture = architecture_of(device);
    }
    return result;
}

}  // namespace kiln::detail
