// Generated from kernels/language by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file language_captures{"language/captures.cl", {}, R"opencl(// The way in which a kernel takes a traced function. For a function called NAME, the generator writes kiln_NAME, whose
// first argument holds the buffers and values that the function captured. The kernel lists PARAMETERS(NAME) among its
// parameters, and BIND(NAME) gathers them into a variable NAME of type CAPTURES(NAME):
//
//     KERNEL void example(PARAMETERS(less)) {
//         BIND(less);
//         ... kiln_less(less, a, b) ...
//
// A range is passed as such a function too. It takes an index to read an element, or an index and a value to write one.
//
// Prelude: the traced functions, which include/kiln/detail/language writes.
#define CAPTURES(name) kiln_##name##_captures
#define PARAMETERS(name) kiln_##name##_parameters
#define INITIALIZER(name) kiln_##name##_initializer
#define BIND(name) const kiln_##name##_captures name = kiln_##name##_initializer
)opencl"};

inline constexpr kernel_file language_philox{"language/philox.cl", {&port_compiler}, R"opencl(// One block of Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011).
// The counter's low half is `block` and its high half is `stream`. include/kiln/random.hpp has the same for the host.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

INLINE uint4 kiln_philox(ulong seed, ulong stream, ulong block) {
    uint4 words = (uint4)((uint)block, (uint)(block >> 32), (uint)stream, (uint)(stream >> 32));
    uint low_key = (uint)seed, high_key = (uint)(seed >> 32);
    UNROLL
    for (int done = 0; done < 10; ++done) {
        words = (uint4)(mul_hi(words.z, 0xcd9e8d57U) ^ words.y ^ low_key, words.z * 0xcd9e8d57U,
                        mul_hi(words.x, 0xd2511f53U) ^ words.w ^ high_key, words.x * 0xd2511f53U);
        low_key += 0x9e3779b9U;
        high_key += 0xbb67ae85U;
    }
    return words;
}
)opencl"};

}  // namespace kiln::detail::kernels
