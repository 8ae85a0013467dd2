#pragma once

#include <array>

namespace kiln::detail {

/// A file of kernels/, embedded by cmake/embed_kernels.cmake.
struct kernel_file {
    const char* path;
    std::array<const kernel_file*, 6> includes;  // padded with nulls
    const char* text;
};

}  // namespace kiln::detail
