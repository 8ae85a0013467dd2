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

inline constexpr kernel_file language_count{"language/count.cl", {&language_captures, &port_compiler}, R"opencl(// The way in which a kernel takes the number of its items. It lists COUNT_PARAMETERS among its parameters, and has the
// variable `count` after BIND_COUNT.
//
// Under kiln::on(queue).limit(), the count lies in device memory, and the host has sized the grid and the scratch for
// the most that it can be. A kernel must then expect a count of 0, and work-groups that have nothing to do.
//
// Prelude, for every program: IS_LIMITED, which is 0 or 1; and if it is 1, the function `limit`, which gives the count.
// includes language/captures.cl
// includes port/compiler.cl

#if IS_LIMITED
#define COUNT_PARAMETERS PARAMETERS(limit)
#define BIND_COUNT \
    BIND(limit);   \
    const index_t count = (index_t)kiln_limit(limit)
#else
#define COUNT_PARAMETERS index_t count
#define BIND_COUNT (void)count
#endif

// Returns whether a work-group whose items start at `first` has none.
INLINE bool is_past_limit(ulong first, ulong count) { return IS_LIMITED && first >= count; }

// Returns how many work-groups have items, if each takes `size`. The first counts even if it has none.
INLINE index_t groups_needed(ulong size, ulong count) { return (index_t)max((count + size - 1) / size, 1UL); }

// Does the same for a grid that the host has sized that way, which costs no division unless there is a limit.
INLINE index_t groups_in_use(ulong size, ulong count) {
    return IS_LIMITED ? groups_needed(size, count) : group_count();
}
)opencl"};

inline constexpr kernel_file language_once{"language/once.cl", {&language_captures, &port_compiler}, R"opencl(// Calls a function once, in a single work-item.
//
// Prelude: the function `body`, of no arguments.
// includes language/captures.cl
// includes port/compiler.cl

KERNEL void once(PARAMETERS(body)) {
    BIND(body);
    kiln_body(body);
}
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
