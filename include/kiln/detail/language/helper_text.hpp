// Prepares the helpers of kiln::launch, so that their functions can call `load` and `store` as the body does.
//
// Those macros use the kernel's arguments, and OpenCL C 1.2 has no variables at program scope. So a function that needs
// them gets them as a hidden first parameter, which a macro of the function's name passes at each call.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/user_text.hpp>
#include <kiln/detail/text.hpp>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::detail {

/// Returns `roots`, with the functions and macros that use them, directly or through others.
KILN_DETAIL_COLD inline std::set<std::string_view> users_of(std::set<std::string_view> roots,
                                                            const std::vector<user_text::definition>& definitions) {
    for (std::size_t known = 0; known != roots.size();) {
        known = roots.size();
        for (const user_text::definition& each : definitions) {
            const auto is_root = [&](std::string_view word) { return roots.count(word) != 0; };
            if (std::any_of(each.uses.begin(), each.uses.end(), is_root)) roots.insert(each.name);
        }
    }
    return roots;
}

/// `roots` are the macros that use the variable, which `type` and `variable` declare.
KILN_DETAIL_COLD inline std::string with_hidden_parameter(std::string_view text,
                                                          const std::set<std::string_view>& roots,
                                                          std::string_view type, std::string_view variable) {
    const std::vector<user_text::definition> definitions = user_text(text).definitions();
    const std::set<std::string_view> users = users_of(roots, definitions);
    std::string macros;
    std::string result;
    std::size_t copied = 0;
    for (const user_text::definition& each : definitions) {
        if (each.is_macro || users.count(each.name) == 0) continue;
        const std::string renamed = join({"kiln_helper_", each.name});
        std::string arguments;
        for (std::size_t i = 0; i < each.parameter_count; ++i)
            arguments += join({i == 0 ? "" : ", ", "kiln_", decimal(i)});
        const std::string_view comma = each.parameter_count == 0 ? "" : ", ";
        macros += join({"#define ", each.name, "(", arguments, ") ", renamed, "(", variable, comma, arguments, ")\n"});

        result += text.substr(copied, static_cast<std::size_t>(each.name.data() - text.data()) - copied);
        result += join({renamed, "(", type, " ", variable, comma});
        copied = static_cast<std::size_t>(each.parameters - text.data());
    }
    return join({macros, "#line 1 \"helpers\"\n", result, text.substr(copied)});
}

}  // namespace kiln::detail
