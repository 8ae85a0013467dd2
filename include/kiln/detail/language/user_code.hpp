// Adds OpenCL C that a user wrote to a program, without letting its names out.
#pragma once

#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/user_text.hpp>

#include <string>
#include <string_view>

namespace kiln::detail {

inline bool is_opencl_keyword(std::string_view name) {
    constexpr std::string_view keywords =
        " constant generic global half kernel local pipe read_only read_write restrict typeof uniform vec_step "
        "write_only ";
    const bool is_image = name.substr(0, 5) == "image" && name.substr(name.size() - 2) == "_t";
    return is_image || keywords.find(join({" ", name, " "})) != std::string_view::npos;
}

inline bool is_kilns_name(std::string_view name) { return name.substr(0, 5) == "kiln_"; }

/// Whether a user may call something this.
inline bool is_free_name(std::string_view name) {
    return is_identifier(name) && !is_opencl_keyword(name) && !is_kilns_name(name);
}

/// What is declared before `close_user_text` can use all the names of `text`.
inline void open_user_text(source& code, std::string_view text) {
    code.declare({text, "\n"});  // the spare line ends a trailing comment or continuation
    for (const std::string& name : user_text(text).declared()) {
        if (!is_kilns_name(name)) code.yield(name);
    }
}

inline void close_user_text(source& code, std::string_view text) {
    for (const std::string& name : user_text(text).macros()) code.declare({"#undef ", name});
}

/// Adds the text of the function `entry`, once, and returns the name to call it by. Its helpers get names of their own
/// too, since another text may have helpers of the same names.
inline std::string add_user_function(source& code, const std::string& entry, const std::string& text) {
    const auto [number, is_new] = code.number_for(join({entry, " ", text}));
    std::string name = "kiln_function_" + number;
    if (!is_new) return name;

    std::string whole;
    for (const std::string& helper : user_text(text).functions()) {
        if (helper != entry) whole += join({"#undef ", helper, "\n#define ", helper, " ", name, "_", helper, "\n"});
    }
    // Plain `inline` defines no function in C99, so a build that does not inline fails to link.
    // Boost.Compute's texts have it.
    whole += join({"#undef inline\n#define inline\n", user_text(text).renamed(entry, name)});
    open_user_text(code, whole);
    close_user_text(code, whole);
    return name;
}

}  // namespace kiln::detail
