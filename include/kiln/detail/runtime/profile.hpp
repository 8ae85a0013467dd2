// What Kiln knows about a device: its limits, its features and its quirks. Only probe.hpp looks at a vendor's name.
#pragma once

#include <cstddef>
#include <string>

namespace kiln::detail {

/// Which kernels and constants a device gets.
enum class device_kind {
    cpu,     // a work-item for each core
    gpu,     // OpenCL C 1.2, and sub-groups if there are any
    nvidia,  // inline PTX
};

/// These are numbered as in kernels/port/compiler.cl.
enum class sub_group_api { none, ptx, amd, khronos, intel };

/// Kernels need the width of a sub-group beforehand, so only those count whose width is documented or can be asked for.
struct sub_group_support {
    sub_group_api api = sub_group_api::none;
    std::size_t size = 0;
    const char* standard = "CL1.2";  // This version of OpenCL C declares their functions.
    std::size_t least_size = 0;      // This is 0 unless a kernel may choose its size.
};

/// These are the bits of kernels/port/probe.cl.
enum driver_fault : unsigned {
    limits_loops = 1,
    loses_loads_after_loops = 2,
    loses_stores_before_copies = 4,
    any_driver_fault = 7,
};

struct device_profile {
    std::string name;
    std::string vendor, architecture;   // They are known only for some GPUs, as "nvidia" and "sm_90" for instance.
    bool is_taken_for_unknown = false;  // The user has asked for the portable kernels.
    device_kind kind = device_kind::gpu;

    std::size_t compute_units = 1;
    std::size_t max_group_size = 1;
    sub_group_support sub_groups;
    std::size_t local_bytes = 0;
    std::size_t memory_bytes = 0;
    std::size_t max_buffer_bytes = 0;
    std::size_t max_parameter_bytes = 1024;
    /// Calls that stay below this use 32-bit indices. The margin lets a kernel add a tile or a grid to any index.
    std::size_t narrow_index_limit = 0xff000000;
    /// A larger grid takes several launches. AMD's runtime refuses 2^32 work-items, and NVIDIA's 2^31 groups.
    std::size_t max_launch_size = std::size_t{1} << 30;
    /// This is roughly how long the programs of one call take to build. It is 0.4 to 3 s on NVIDIA, and more on pocl.
    double build_nanoseconds = 2e9;

    bool is_cpu = false;  // This holds whatever kernels it is given.
    bool shares_host_memory = false;
    bool has_fp64 = false;
    bool has_float_denormals = false;
    bool has_exact_division = false;
    /// A started work-group keeps running while another waits for it. OpenCL does not promise that, and waiting hangs
    /// Apple and Mali GPUs.
    bool groups_may_wait = false;
    /// NVIDIA's driver says of every kernel that it allows groups of 256, also of one that was compiled for more.
    bool understates_group_sizes = false;
    /// pocl finishes compiling a kernel on a worker thread when it is launched, and crashes if the process exits then.
    bool compiles_at_launch = false;
    /// pocl aborts, or goes wrong, on the barriers of the GPU sorts and scans once they have been optimised.
    bool breaks_optimised_barriers = false;
    /// The compiler of pocl 5 aborts the process on the barriers of the GPU segmented sort, optimised or not.
    bool has_pocl_5_compiler = false;
    /// Oclgrind cannot run some of the LLVM intrinsics that inlining and optimising leave behind.
    bool needs_plain_code = false;
    /// Intel's CPU runtime can miscompile any optimised kernel for AVX-512. probe.hpp says which releases do.
    bool breaks_optimised_code = false;
    /// Some releases of Mesa's Rusticl compute wrong results without an error, so its devices are probed for that.
    bool may_have_driver_faults = false;
};

}  // namespace kiln::detail
