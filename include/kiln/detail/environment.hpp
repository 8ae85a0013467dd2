// The environment variables that Kiln obeys. An empty one counts as unset, and one that makes no sense is an error.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/text.hpp>
#include <kiln/error.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

namespace kiln::detail {

inline constexpr std::size_t no_limit = SIZE_MAX;

KILN_DETAIL_COLD inline const char* value_of_variable(const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

KILN_DETAIL_COLD inline std::string variable(const char* name) { return value_of_variable(name); }

KILN_DETAIL_COLD inline bool variable_is(const char* name, const char* value) {
    return std::strcmp(value_of_variable(name), value) == 0;
}

[[noreturn]] KILN_DETAIL_COLD inline void reject_variable(const char* name, const char* cure) {
    throw invalid_argument(
        join({"kiln: ", name, " is '", variable(name), "'. Set it to ", cure, ", or leave it unset"}));
}

KILN_DETAIL_COLD inline std::size_t bytes_in_variable(const char* name, std::size_t if_unset) {
    const char* digit = value_of_variable(name);
    if (*digit == '\0') return if_unset;
    std::size_t bytes = 0;
    for (; *digit != '\0'; ++digit) {
        if (*digit < '0' || *digit > '9' || bytes >= SIZE_MAX / 10)
            reject_variable(name, "a number of bytes, in digits");
        bytes = 10 * bytes + static_cast<std::size_t>(*digit - '0');
    }
    return bytes;
}

KILN_DETAIL_COLD inline bool is_log_wanted() { return !variable_is("KILN_LOG", "") && !variable_is("KILN_LOG", "0"); }

/// The variables that concern a device.
struct environment {
    bool log = is_log_wanted();
    bool portable = variable_is("KILN_PROFILE", "portable");
    std::string dump_dir = variable("KILN_DUMP_DIR");
    bool uses_disk = !variable_is("KILN_CACHE", "off");
    std::string cache_dir = variable("KILN_CACHE_DIR");
    std::size_t cache_limit = bytes_in_variable("KILN_CACHE_LIMIT", std::size_t{256} << 20);
    std::size_t memory_limit = bytes_in_variable("KILN_MEMORY_LIMIT", no_limit);
};

KILN_DETAIL_COLD inline environment read_environment() {
    environment result;
    if (!result.portable && !variable_is("KILN_PROFILE", "")) reject_variable("KILN_PROFILE", "'portable'");
    if (result.uses_disk && !variable_is("KILN_CACHE", "") && !variable_is("KILN_CACHE", "on"))
        reject_variable("KILN_CACHE", "'on' or 'off'");
    return result;
}

}  // namespace kiln::detail
