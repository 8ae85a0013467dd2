// Whatever a tuning file holds, every constant stays within its range.
#include <kiln/detail/tuning/entries.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace detail = kiln::detail;
    detail::profile device;
    device.name = "Some GPU";
    device.vendor = "nvidia";
    device.architecture = "sm_90";
    detail::tuning tuned = detail::tuning_for(device);
    detail::apply_entries(tuned, device, {reinterpret_cast<const char*>(data), size}, "tuning.txt");
    for (const detail::tuning_field& field : detail::tuning_fields) {
        if (!field.values.holds(field.get(tuned))) std::abort();
    }
    return 0;
}
