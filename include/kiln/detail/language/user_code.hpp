// Adds OpenCL C that a user wrote to a program, with the structs that it names, and keeps its names from Kiln's own.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/source.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::detail {

bool is_identifier(std::string_view text);

/// Whether a user may give something this name, which is no keyword of OpenCL C and none of Kiln's.
bool is_free_name(std::string_view name);

/// Appends the text. What is declared from here up to `close_user_text` can use all of its names.
void open_user_text(source& code, std::string_view text);
void close_user_text(source& code, std::string_view text);

/// Adds the text of the function `entry`, once, and returns the name to call it by. Its helpers get names of their own
/// too, since another text may have helpers of the same names.
std::string add_user_function(source& code, const std::string& entry, const std::string& text);

struct named_member {
    std::size_t offset, bytes;
    std::string type, name, dimensions;
};

/// Declares a struct with the host's exact layout. A member whose name is a keyword gets underscores after it. Where
/// members overlap, the first is declared.
void declare_struct(source& code, const std::string& name, std::size_t bytes, const std::vector<named_member>& members);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/language/user_code.ipp>
#endif
