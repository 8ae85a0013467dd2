// The text of one program: a generated prelude, then files of kernels/.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/codegen/types.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::detail {

using text_parts = std::initializer_list<std::string_view>;

inline std::string join(text_parts parts) {
    std::string result;
    for (const std::string_view part : parts) result += part;
    return result;
}

/// Numbers are printed by std::to_string alone, which no locale changes.
class source {
public:
    void line(text_parts parts) {
        prelude_ += join(parts);
        prelude_ += '\n';
    }

    void define(std::string_view name, std::size_t value) { line({"#define ", name, " ", std::to_string(value)}); }

    /// The device's name for T. Notes what the device must support to have it.
    template <class T>
    std::string type() {
        needs_fp64_ = needs_fp64_ || std::is_same_v<number_t<T>, double>;
        return number_name<T>();
    }

    template <class T>
    void alias(std::string_view name) {
        line({"typedef ", type<T>(), " ", name, ";"});
    }

    /// Appends a kernel file after those that it includes, each once.
    void include(const kernel_file& file) {  // NOLINT(misc-no-recursion): as deep as the includes nest
        if (std::find(files_.begin(), files_.end(), &file) != files_.end()) return;
        for (const kernel_file* included : file.includes) {
            if (included != nullptr) include(*included);
        }
        files_.push_back(&file);
    }

    bool needs_fp64() const { return needs_fp64_; }

    /// The #line marks make a driver's log point into kernels/.
    std::string text() const {
        std::string result = needs_fp64_ ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
        result += prelude_;
        for (const kernel_file* file : files_) result += join({"\n#line 1 \"", file->path, "\"\n", file->text});
        return result;
    }

private:
    std::string prelude_;
    std::vector<const kernel_file*> files_;
    bool needs_fp64_ = false;
};

}  // namespace kiln::detail
