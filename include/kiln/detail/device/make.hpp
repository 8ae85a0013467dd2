// Who made a GPU, and of which generation it is.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>

#include <cstddef>
#include <string>

namespace kiln::detail {

/// From CL_DEVICE_VENDOR_ID. Empty for an unknown one.
inline const char* vendor_name(std::size_t id) {
    switch (id) {
        case 0x10de:
            return "nvidia";
        case 0x1002:
            return "amd";
        case 0x8086:
            return "intel";
        case 0x13b5:
            return "arm";
        case 0x5143:
            return "qualcomm";
        case 0x1027f00:
            return "apple";
        default:
            return "";
    }
}

/// AMD's drivers have it in the device's name, as in "gfx90a:sramecc+:xnack-". Empty if it is not there.
KILN_DETAIL_COLD inline std::string gfx_architecture(const std::string& name) {
    const std::size_t start = name.find("gfx");
    if (start == std::string::npos) return {};
    return name.substr(start, name.find_first_not_of("0123456789abcdef", start + 3) - start);
}

/// NVIDIA's compute capability, as in "sm_90", or AMD's gfx name. Empty for other devices.
KILN_DETAIL_COLD inline std::string architecture_of(const compute::device& device) {
    if (device.get_info<std::string>(CL_DEVICE_EXTENSIONS).find("cl_nv_device_attribute_query") == std::string::npos) {
        return gfx_architecture(device.name());
    }
    constexpr cl_device_info capability_major = 0x4000, capability_minor = 0x4001;
    const auto part = [&](cl_device_info name) { return query<cl_uint>(clGetDeviceInfo, device.id(), name); };
    return "sm_" + std::to_string(10 * part(capability_major) + part(capability_minor));
}

}  // namespace kiln::detail
