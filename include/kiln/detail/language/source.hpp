// The text of one program, which has three parts:
//
//   1. the user's side: types, traced functions, and any OpenCL C that the user wrote;
//   2. the prelude: the typedefs and constants that the kernel files ask for;
//   3. files of kernels/.
//
// Every name that is generated at file scope in the first part starts with kiln_. Any other name that is declared there
// is the user's, and a macro renames the later parts' own use of it. So neither side can collide with the other.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/kernel_file.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/text.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kiln::detail {

/// A name of Kiln's gets this prefix when a user has taken it.
inline constexpr std::string_view renamed_prefix = "kiln_own_";

class source {
public:
    /// Appends a line to the user's side.
    void declare(text_parts parts);

    /// Notes a name that the user's side has declared, so that the kernel files do not use it.
    void reserve(const std::string& name);

    /// Returns a number that is the same for equal `identity`, and whether it is asked for the first time.
    std::pair<std::string, bool> number_for(const std::string& identity);

    /// Returns the name of a type, which it declares first if need be.
    std::string type(const device_type& of);

    /// Returns a name for the same type, through which memory of any other type may be accessed.
    std::string aliasing_type(const device_type& of);

    /// These three append to the prelude.
    void line(text_parts parts);
    void define(std::string_view name, std::size_t value);
    void alias(std::string_view name, const device_type& of);

    /// Appends a kernel file after those that it includes, each once.
    void include(const kernel_file& file);

    /// Appends text that follows the kernel files.
    void append(std::string_view text);

    std::string text() const;

    /// Whether the driver might read files that text() does not show. It errs toward yes.
    bool may_include_files() const;

    /// The names that KILN_STRUCTs have in C++, and those of the types that have been declared for them.
    std::vector<std::pair<std::string, std::string>> struct_names;

    const char* standard = "CL1.2";
    std::string options;      // Each option for the build follows a space.
    bool is_limited = false;  // The kernels read their count from device memory.
    bool uses_sub_groups = false;
    bool needs_fp64 = false;
    bool has_float_denormals = false;  // The device does not flush them to zero.
    /// A traced function divides floats or takes their root, which OpenCL rounds as the host does only on request.
    bool wants_exact_division = false;
    /// The captured values are too many for a kernel's parameters, so each function reads its own from a buffer.
    bool has_captures_in_buffers = false;
    /// Unless that is so, a function's captured values are one struct parameter, which follows its pointers.
    bool packs_captures = false;
    /// The program includes kernels/port/array.cl.
    bool has_start_of_array = false;

private:
    std::string value_type(const device_type& of);
    std::string aliasing_name(const std::string& plain);

    std::string declarations_, renames_, prelude_, appendix_;
    std::vector<std::string> seen_;
    std::vector<const kernel_file*> files_;
};

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/language/source.ipp>
#endif
