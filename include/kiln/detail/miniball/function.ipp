// The solver as text for a user's own program. All its names get a prefix, since that program, or the options it is
// built with, may have a `point` or a DIMENSION of its own.
#pragma once

#include <kiln/detail/kernels/miniball.hpp>
#include <kiln/detail/language/user_text.hpp>
#include <kiln/detail/miniball/job.hpp>
#include <kiln/detail/runtime/recipe.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace kiln::detail {

struct miniball_function_recipe {
    static constexpr const char* name = "miniball_function";

    ball_space space;

    recipe_key key() const { return {space.dimension, space.real.bytes}; }

    tile_shape describe(source& code, const target& target) const {
        describe_ball_solver(code, target.device, space, 1);
        code.include(kernels::miniball_function);
        return {1, 0};
    }
};

/// Returns the text with `prefix` before every name that it declares, and without the #line marks, which would misplace
/// the errors in what follows it.
KILN_DETAIL_COLD inline std::string with_prefixed_names(std::string_view text, const std::string& prefix) {
    const user_text tokens(text);
    std::vector<std::string> names = tokens.declared();
    for (std::string& name : tokens.macros()) names.push_back(std::move(name));

    std::string result;
    while (!text.empty()) {
        const auto word = std::find_if_not(text.begin(), text.end(), is_word_character) - text.begin();
        const std::string_view token = text.substr(0, std::max<std::size_t>(1, static_cast<std::size_t>(word)));
        if (text.substr(0, 5) == "#line") result += "// ";
        if (std::find(names.begin(), names.end(), token) != names.end()) result += prefix;
        result += token;
        text.remove_prefix(token.size());
    }
    return result;
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::string miniball_function_text(device_call& call, ball_space space,
                                                                       const std::string& name) {
    call.refuse_with(any_driver_fault, "Miniball");
    const std::string prefix = join({"kiln_miniball_", name, "_"});
    std::string text = with_prefixed_names(generate(miniball_function_recipe{space}, call.target_for(0)).text, prefix);
    for (std::size_t i = 0; i < ball_status_names.size(); ++i)
        text += join({"#define KILN_", ball_status_names[i], " ", decimal(i), "\n"});
    return join({text, "typedef ", prefix, "ball_record ", name, "_result;\n",  //
                 prefix, "INLINE ", name, "_result ", name, "(const ", prefix, "scalar* coordinates, uint count) {\n",
                 "    return ", prefix, "enclose_points(coordinates, count);\n}\n"});
}

}  // namespace kiln::detail
