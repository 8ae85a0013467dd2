// Shares out a machine's devices among its ranks.
#pragma once

#include <kiln/default_queue.hpp>
#include <kiln/detail/mpi/layout.hpp>
#include <kiln/detail/mpi/team.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/process.hpp>
#include <kiln/detail/runtime/settings.hpp>

#include <boost/compute/system.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kiln::detail::mpi {

/// Returns the devices of the default device's platform and type. A driver does not list those that are hidden.
inline std::vector<compute::device> candidate_devices() {
    process::require_driver();
    if (compute::system::devices().empty()) kiln::default_queue();  // This throws, and says what to install.
    const compute::device first = compute::system::default_device();
    const std::string name(variable("BOOST_COMPUTE_DEFAULT_DEVICE"));
    const auto has_name = [&](const compute::device& device) { return device.name().find(name) != std::string::npos; };
    const auto type_of = [](const compute::device& device) {
        return device.type() & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
    };
    std::vector<compute::device> devices;
    for (const compute::device& each : first.platform().devices()) {
        if (type_of(each) == type_of(first) && (has_name(each) || !has_name(first))) devices.push_back(each);
    }
    return devices;
}

/// Ranks to which a launcher shows different devices must not count each other when they take turns.
inline std::uint64_t hash_of_visible_devices(const std::vector<compute::device>& devices) {
    std::uint64_t hash = 1;
    for (const char* const name :
         {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK"})
        hash = hash_text(hash, variable(name));
    for (const compute::device& each : devices) hash = hash_text(hash, each.name());
    return hash;
}

inline compute::command_queue open_device(team& ranks) {
    const std::vector<compute::device> devices = candidate_devices();
    const std::size_t number = ranks.number_on_machine(hash_of_visible_devices(devices)) % devices.size();
    const compute::context context(devices[number]);
    compute::command_queue queue(context, devices[number]);
    // From here on Kiln holds the context, which on Intel's runtime a queue does not.
    device_call(queue).log({"rank ", decimal(ranks.rank()), " uses device ", decimal(number), " of the ",
                            decimal(devices.size()), " that it can see: ", devices[number].name()});
    return queue;
}

}  // namespace kiln::detail::mpi
