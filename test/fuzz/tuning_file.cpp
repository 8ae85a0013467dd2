// Whatever a tuning file holds, every constant stays within its range.
#include <kiln/detail/runtime/tuning.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace detail = kiln::detail;
    detail::device_profile device;
    device.name = "Some GPU";
    device.vendor = "nvidia";
    device.architecture = "sm_90";
    detail::tuning_store store(device);
    store.apply({reinterpret_cast<const char*>(data), size}, "tuning.txt");
    for (const detail::tuning_field& field : detail::tuning_fields) {
        std::size_t constant = field.values.least;
        store.read(field.name, constant);
        if (!field.values.holds(constant)) std::abort();
    }
    return 0;
}
