// Generated from kernels/reverse/mirror.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/port/compiler.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file reverse_mirror{"reverse/mirror.cl", {&port_compiler}, R"opencl(// Where a word goes when its run is reversed. Elements are opaque: their words keep their order.
//
// Prelude: ELEMENT_WORDS.
// includes port/compiler.cl

INLINE index_t mirror(index_t word, index_t words) {
    return words - (word / ELEMENT_WORDS + 1) * ELEMENT_WORDS + word % ELEMENT_WORDS;
}
)opencl"};

}  // namespace kiln::detail::kernels
