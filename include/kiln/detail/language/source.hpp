// The text of one program, in three parts:
//
//   1. the user's side: types, traced functions, and any OpenCL C that the user wrote;
//   2. the prelude: the typedefs and constants that the kernel files ask for;
//   3. files of kernels/.
//
// All that is generated in the first part starts with kiln_. Any other name declared there is the user's, and a macro
// then gives the later parts another name for their own use of it. So neither side can collide with the other.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/device_type.hpp>
#include <kiln/detail/language/kernel_file.hpp>
#include <kiln/detail/language/text.hpp>
#include <kiln/detail/language/types.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kiln::detail {

/// What a name of Kiln's starts with when a user has taken it.
inline constexpr std::string_view yielded_prefix = "kiln_own_";

class source {
public:
    /// Appends to the user's side.
    KILN_DETAIL_COLD void declare(text_parts parts) { (declarations_ += join(parts)) += '\n'; }

    /// Notes a name that the user's side has declared.
    KILN_DETAIL_COLD void yield(const std::string& name) {
        yielded_ += join({"#undef ", name, "\n#define ", name, " ", yielded_prefix, name, "\n"});
    }

    /// A number that is the same for equal `identity`, and whether this is the first time that it is asked for.
    KILN_DETAIL_COLD std::pair<std::string, bool> number_for(const std::string& identity) {
        const auto place = static_cast<std::size_t>(std::find(seen_.begin(), seen_.end(), identity) - seen_.begin());
        const bool is_new = place == seen_.size();
        if (is_new) seen_.push_back(identity);
        return {decimal(place), is_new};
    }

    /// The name of a type, which is declared first if need be.
    KILN_DETAIL_COLD std::string type(const device_type& of) {
        const std::string name = value_type(of);
        return of.is_pointer ? join({"global ", name, "*"}) : name;
    }

    /// Appends to the prelude.
    KILN_DETAIL_COLD void line(text_parts parts) { (prelude_ += join(parts)) += '\n'; }

    KILN_DETAIL_COLD void define(std::string_view name, std::size_t value) {
        line({"#define ", name, " ", decimal(value)});
    }
    KILN_DETAIL_COLD void alias(std::string_view name, const device_type& of) {
        line({"typedef ", type(of), " ", name, ";"});
    }

    /// Appends a kernel file after those that it includes, each once.
    KILN_DETAIL_COLD void include(const kernel_file& file) {  // NOLINT(misc-no-recursion): as deep as the includes nest
        if (std::find(files_.begin(), files_.end(), &file) != files_.end()) return;
        for (const kernel_file* included : file.includes) {
            if (included != nullptr) include(*included);
        }
        files_.push_back(&file);
    }

    /// The #line marks make a driver's log point into kernels/.
    KILN_DETAIL_COLD std::string text() const {
        std::string result = join(
            {needs_fp64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "", declarations_, yielded_, prelude_});
        for (const kernel_file* file : files_) result += join({"\n#line 1 \"", file->path, "\"\n", file->text});
        return result;
    }

    /// Whether the driver might read files that text() does not show. It errs toward yes.
    KILN_DETAIL_COLD bool may_include_files() const {
        std::string letters;  // a directive can be broken over lines
        for (const char each : join({declarations_, prelude_})) {
            if (each >= 'a' && each <= 'z') letters += each;
        }
        return letters.find("include") != std::string::npos || letters.find("import") != std::string::npos;
    }

    const char* standard = "CL1.2";
    std::string options;  // for the build, each after a space
    bool uses_sub_groups = false;
    bool needs_fp64 = false;
    /// A traced function divides floats or takes their root, which OpenCL rounds as the host does only on request.
    bool wants_exact_division = false;

private:
    KILN_DETAIL_COLD std::string value_type(const device_type& of) {
        switch (of.family) {
            case device_type::kind::none:
                return "void";
            case device_type::kind::signed_integer:
                return signed_name(of.bytes);
            case device_type::kind::floating:
                needs_fp64 = needs_fp64 || of.bytes == 8;
                return of.bytes == 8 ? "double" : "float";
            case device_type::kind::named:
                return of.declare(*this);
            case device_type::kind::raw:
                break;
        }
        const std::size_t word = word_bytes(of.bytes);
        if (word == of.bytes) return unsigned_name(word);
        std::string name = "kiln_bytes_" + decimal(of.bytes);
        if (number_for(name).second) {
            declare(
                {"typedef struct { ", unsigned_name(word), " words[", decimal(of.bytes / word), "]; } ", name, ";"});
        }
        return name;
    }

    std::string declarations_, yielded_, prelude_;
    std::vector<std::string> seen_;
    std::vector<const kernel_file*> files_;
};

}  // namespace kiln::detail
