// The sets of devices that constants are given for. A scope is named as in a tuning file's headings.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/profile.hpp>

#include <array>
#include <string>
#include <string_view>

namespace kiln::detail {

/// With one space between words and none around them. Control characters count as spaces, so that any name fits a line.
KILN_DETAIL_COLD inline std::string tidy_spaces(std::string_view text) {
    std::string result;
    bool is_gap = false;
    for (const char letter : text) {
        const bool is_space = static_cast<unsigned char>(letter) <= ' ' || letter == '\x7f';
        if (!is_space && is_gap && !result.empty()) result += ' ';
        if (!is_space) result += letter;
        is_gap = is_space;
    }
    return result;
}

/// From the widest to the device's own. One that does not apply is empty.
KILN_DETAIL_COLD inline std::array<std::string, 3> scopes_of(const profile& device) {
    std::array<std::string, 3> scopes;
    if (device.kind == device_kind::cpu) {
        scopes[0] = "cpu";
    } else if (!device.vendor.empty()) {
        scopes[0] = "vendor " + device.vendor;
    }
    if (!device.architecture.empty()) scopes[1] = "architecture " + device.architecture;
    scopes[2] = tidy_spaces((device.is_taken_for_unknown ? "portable " : "device ") + device.name);
    return scopes;
}

}  // namespace kiln::detail
