// Which sub-groups a device has. Kernels need their width beforehand, so only those count whose width is documented or
// can be asked for.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace kiln::detail {

/// Numbered as in kernels/port/compiler.cl.
enum class sub_group_api { none, ptx, amd, khronos, intel };

struct sub_group_support {
    sub_group_api api = sub_group_api::none;
    std::size_t size = 0;
    const char* standard = "CL1.2";  // the OpenCL C in which their functions are declared
};

KILN_DETAIL_COLD inline sub_group_support probe_sub_groups(const compute::device& device) {
    // From cl_nv_device_attribute_query, cl_amd_device_attribute_query and cl_intel_required_subgroup_size.
    constexpr cl_device_info nvidia_warp_size = 0x4003;
    constexpr cl_device_info amd_wave_size = 0x4043;
    constexpr cl_device_info intel_sizes = 0x4108;

    const std::string extensions = " " + device.get_info<std::string>(CL_DEVICE_EXTENSIONS) + " ";
    const auto has = [&](const char* name) { return extensions.find(name) != std::string::npos; };

    if (device.platform().name() == "NVIDIA CUDA") {
        return {sub_group_api::ptx, query<cl_uint>(clGetDeviceInfo, device.id(), nvidia_warp_size)};
    }
    // Only AMD's Clang-based compiler, "LC", has the builtins.
    if (has(" cl_amd_device_attribute_query ") && device.driver_version().find(",LC") != std::string::npos) {
        const std::size_t size = query<cl_uint>(clGetDeviceInfo, device.id(), amd_wave_size);
        if (size == 32 || size == 64) return {sub_group_api::amd, size};
    }
    if (!has(" cl_intel_required_subgroup_size ")) return {};
    const auto sizes = device.get_info<std::vector<std::size_t>>(intel_sizes);
    for (const std::size_t size : {16U, 32U, 8U, 64U}) {  // an Intel GPU has too few registers for a wider tile
        if (std::find(sizes.begin(), sizes.end(), size) == sizes.end()) continue;
        if (has(" cl_khr_subgroup_ballot ") && has(" cl_khr_subgroup_shuffle ") && device.check_version(2, 0)) {
            return {sub_group_api::khronos, size, device.check_version(3, 0) ? "CL3.0" : "CL2.0"};
        }
        if (has(" cl_intel_subgroups ")) return {sub_group_api::intel, size};
    }
    return {};
}

}  // namespace kiln::detail
