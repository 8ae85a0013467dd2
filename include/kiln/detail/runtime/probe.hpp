// Asks a driver about a device, to fill in its profile.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/profile.hpp>
#include <kiln/detail/runtime/settings.hpp>
#include <kiln/detail/text.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::detail {

/// Reads a property of any length into a string or a vector. `getter` is a clGet...Info call, and `keys` its first
/// arguments.
template <class List, class Getter, class... Keys>
KILN_DETAIL_COLD List query_list(Getter getter, Keys... keys) {
    std::size_t bytes = 0;
    check(getter(keys..., 0, nullptr, &bytes), "querying an OpenCL object");
    List list;
    list.resize(bytes / sizeof(typename List::value_type));
    check(getter(keys..., bytes, list.data(), nullptr), "querying an OpenCL object");
    return list;
}

/// Reads a string property, up to its terminating zero.
template <class Getter, class... Keys>
KILN_DETAIL_COLD std::string query_text(Getter getter, Keys... keys) {
    const auto text = query_list<std::string>(getter, keys...);
    return text.substr(0, text.find('\0'));
}

KILN_DETAIL_COLD inline std::string device_text(cl_device_id device, cl_device_info name) {
    return query_text(clGetDeviceInfo, device, name);
}

KILN_DETAIL_COLD inline std::string platform_text(cl_device_id device, cl_platform_info name) {
    return query_text(clGetPlatformInfo, query<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM), name);
}

/// A 32-bit host cannot count all the bytes of a large device, so a size saturates.
template <class Size = std::size_t>
constexpr Size saturated(std::uint64_t number) {
    constexpr auto most = static_cast<Size>(UINT64_MAX);
    return number > most ? most : static_cast<Size>(number);
}

template <class Value>
KILN_DETAIL_COLD std::size_t device_number(cl_device_id device, cl_device_info name) {
    return saturated(query<Value>(clGetDeviceInfo, device, name));
}

/// Returns a list of sizes. It may have any length: pocl 7 offers 4,096 sizes of sub-groups.
KILN_DETAIL_COLD inline std::vector<std::size_t> device_sizes(cl_device_id device, cl_device_info name) {
    return query_list<std::vector<std::size_t>>(clGetDeviceInfo, device, name);
}

KILN_DETAIL_COLD inline bool has_extension(cl_device_id device, std::string_view name) {
    return join({" ", device_text(device, CL_DEVICE_EXTENSIONS), " "}).find(join({" ", name, " "})) !=
           std::string::npos;
}

/// Returns the vendor as tuning files name it, or nothing for an unknown one. The PCI id does not always tell: a Mali
/// gives that of its model, and Apple's platform numbers all GPUs in its own way.
KILN_DETAIL_COLD inline const char* vendor_name(std::size_t id, std::string_view vendor) {
    struct known_vendor {
        const char* name;
        std::size_t id;
        std::string_view spelling, other_spelling;
    };
    static constexpr std::array<known_vendor, 6> known{{{"nvidia", 0x10de, "NVIDIA", "NVIDIA"},
                                                        {"amd", 0x1002, "AMD", "Advanced Micro Devices"},
                                                        {"intel", 0x8086, "Intel", "Intel"},
                                                        {"arm", 0x13b5, "ARM", "Arm"},
                                                        {"qualcomm", 0x5143, "QUALCOMM", "Qualcomm"},
                                                        {"apple", 0x1027f00, "Apple", "Apple"}}};
    for (const known_vendor& each : known) {
        if (id == each.id || vendor.rfind(each.spelling, 0) == 0 || vendor.rfind(each.other_spelling, 0) == 0)
            return each.name;
    }
    return "";
}

/// AMD's drivers put the architecture in the device's name, as in "gfx90a:sramecc+:xnack-".
KILN_DETAIL_COLD inline std::string gfx_architecture(std::string_view name) {
    const std::size_t start = name.find("gfx");
    if (start == std::string_view::npos) return {};
    return join({name.substr(start, name.find_first_not_of("0123456789abcdef", start + 3) - start)});
}

/// Returns NVIDIA's compute capability, as in "sm_90", or AMD's gfx name, or nothing for other devices.
KILN_DETAIL_COLD inline std::string architecture_of(cl_device_id device) {
    if (!has_extension(device, "cl_nv_device_attribute_query"))
        return gfx_architecture(device_text(device, CL_DEVICE_NAME));
    constexpr cl_device_info capability_major = 0x4000, capability_minor = 0x4001;
    return join({"sm_", decimal(10 * device_number<cl_uint>(device, capability_major) +
                                device_number<cl_uint>(device, capability_minor))});
}

KILN_DETAIL_COLD inline sub_group_support probe_sub_groups(cl_device_id device, device_kind kind) {
    // These come from cl_nv_device_attribute_query, cl_amd_device_attribute_query and cl_intel_required_subgroup_size.
    constexpr cl_device_info nvidia_warp_size = 0x4003;
    constexpr cl_device_info amd_wave_size = 0x4043;
    constexpr cl_device_info intel_sizes = 0x4108;

    if (kind == device_kind::nvidia) return {sub_group_api::ptx, device_number<cl_uint>(device, nvidia_warp_size)};
    // Only AMD's Clang-based compiler, "LC", has the builtins.
    if (has_extension(device, "cl_amd_device_attribute_query") &&
        device_text(device, CL_DRIVER_VERSION).find(",LC") != std::string::npos) {
        const std::size_t size = device_number<cl_uint>(device, amd_wave_size);
        if (size == 32 || size == 64) return {sub_group_api::amd, size};
    }
    if (!has_extension(device, "cl_intel_required_subgroup_size")) return {};
    const auto sizes = device_sizes(device, intel_sizes);
    const char major_version = device_text(device, CL_DEVICE_VERSION)[std::strlen("OpenCL ")];
    for (const std::size_t size : {16U, 32U, 8U, 64U}) {  // An Intel GPU has too few registers for a wider tile.
        if (std::count(sizes.begin(), sizes.end(), size) == 0) continue;
        const std::size_t least = std::count(sizes.begin(), sizes.end(), 8U) == 0 ? size : 8;
        if (major_version >= '2' && has_extension(device, "cl_khr_subgroup_ballot") &&
            has_extension(device, "cl_khr_subgroup_shuffle")) {
            return {sub_group_api::khronos, size, major_version >= '3' ? "CL3.0" : "CL2.0", least};
        }
        if (has_extension(device, "cl_intel_subgroups")) return {sub_group_api::intel, size, "CL1.2", least};
    }
    return {};
}

/// Where Intel's CPU runtime moves 64-bit arithmetic into the registers of AVX-512, it encodes the constant -1 wrongly,
/// and the kernel computes with whatever the register held before. That may happen to be right, so no test kernel can
/// rule the fault out, and the version decides. Driver 2026.22 has it, and no later one is known to be sound. Driver
/// 2026.20, of release 2025.3, passes every suite.
///
/// `target` is the value of CL_CONFIG_CPU_TARGET_ARCH, which the driver obeys but does not report.
KILN_DETAIL_COLD inline bool intel_miscompiles_avx512(std::string_view version, std::string_view target) {
    if (target == "core-avx2" || target == "corei7-avx" || target == "corei7") return false;
    const std::string_view rest = version.substr(version.find('.') + 1);
    std::size_t year = 0, number = 0;
    parse_number(version.substr(0, version.find('.')), year);
    parse_number(rest.substr(0, rest.find('.')), number);
    return year > 2026 || (year == 2026 && number > 20);
}

/// With `portable`, any device is taken for a GPU of an unknown vendor.
KILN_DETAIL_COLD inline device_profile probe(cl_device_id device, bool portable) {
    const std::string platform = platform_text(device, CL_PLATFORM_NAME);
    const std::size_t type = device_number<cl_device_type>(device, CL_DEVICE_TYPE);
    const std::size_t float_features = device_number<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG);

    device_profile result;
    result.name = device_text(device, CL_DEVICE_NAME);
    result.is_taken_for_unknown = portable;
    result.compute_units = device_number<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    result.max_group_size = (std::min)(device_number<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                       device_sizes(device, CL_DEVICE_MAX_WORK_ITEM_SIZES).at(0));
    result.local_bytes = device_number<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
    result.memory_bytes = device_number<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    result.max_buffer_bytes = device_number<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    result.max_parameter_bytes = device_number<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE);
    result.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0;  // Oclgrind claims both.
    result.shares_host_memory = device_number<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
    result.has_fp64 = has_extension(device, "cl_khr_fp64");
    result.has_float_denormals = (float_features & CL_FP_DENORM) != 0;
    result.has_exact_division = (float_features & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    result.compiles_at_launch = result.breaks_optimised_barriers = platform == "Portable Computing Language";
    result.has_pocl_5_compiler =
        result.breaks_optimised_barriers && result.is_cpu && device_text(device, CL_DRIVER_VERSION).rfind("5.", 0) == 0;
    result.understates_group_sizes = platform == "NVIDIA CUDA";
    result.needs_plain_code = platform == "Oclgrind";
    result.breaks_optimised_code =
        platform == "Intel(R) OpenCL" && result.is_cpu &&
        device_number<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT) == 16 &&
        intel_miscompiles_avx512(device_text(device, CL_DRIVER_VERSION), variable("CL_CONFIG_CPU_TARGET_ARCH"));

    // llvmpipe may limit a work-item's loops, so it gets a GPU's kernels, with the work cut into many small shares.
    const bool is_llvmpipe = result.name.rfind("llvmpipe", 0) == 0;
    result.may_have_driver_faults = is_llvmpipe || platform == "rusticl";
    if (is_llvmpipe) {
        result.compute_units = 1024;
        result.max_group_size = 32;  // Its kernels allow no more, once they are built.
    }

    if (portable) return result;
    if (result.is_cpu && !is_llvmpipe) result.kind = device_kind::cpu;
    if (platform == "NVIDIA CUDA") {
        result.kind = device_kind::nvidia;
        result.groups_may_wait = true;
    }
    result.sub_groups = probe_sub_groups(device, result.kind);
    if (!result.is_cpu) {
        result.vendor =
            vendor_name(device_number<cl_uint>(device, CL_DEVICE_VENDOR_ID), device_text(device, CL_DEVICE_VENDOR));
        result.architecture = architecture_of(device);
    }
    return result;
}

}  // namespace kiln::detail
