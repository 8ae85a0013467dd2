// Puts text together, for programs and for messages.
#pragma once

#include <kiln/detail/config.hpp>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace kiln::detail {

using text_parts = std::initializer_list<std::string_view>;

KILN_DETAIL_COLD inline std::string join(text_parts parts) {
    std::string result;
    for (const std::string_view part : parts) result += part;
    return result;
}

/// No locale changes it.
KILN_DETAIL_COLD inline std::string decimal(std::uint64_t number) { return std::to_string(number); }

}  // namespace kiln::detail
