// Generated from kernels/miniball/numbers.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/port/compiler.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file miniball_numbers{"miniball/numbers.cl", {&port_compiler}, R"opencl(// The words in which the solver is written. With LANES above 1 its numbers are vectors, and it solves that many sets in
// lock-step. detail/strategy/miniball/host.hpp defines the same words for C++.
//
// Prelude: scalar (float or double), REAL_BYTES, DIMENSION, LANES, HAS_DENORMALS.
// includes port/compiler.cl

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#if LANES == 1
#define IN_LANES(name) name
#else
#define IN_LANES(name) PASTE(name, LANES)
#endif

#if REAL_BYTES == 4
#define REAL_NAME float
#define SIGNED_NAME int
#define UNSIGNED_NAME uint
#define EPSILON FLT_EPSILON
#define LEAST_NORMAL FLT_MIN
#define GREATEST_REAL FLT_MAX
#else
#define REAL_NAME double
#define SIGNED_NAME long
#define UNSIGNED_NAME ulong
#define EPSILON DBL_EPSILON
#define LEAST_NORMAL DBL_MIN
#define GREATEST_REAL DBL_MAX
#endif

typedef IN_LANES(REAL_NAME) real;
typedef IN_LANES(UNSIGNED_NAME) real_bits;

INLINE real_bits bits_of(real value) { return PASTE(as_, IN_LANES(UNSIGNED_NAME))(value); }
INLINE real real_from(real_bits bits) { return PASTE(as_, IN_LANES(REAL_NAME))(bits); }
INLINE real magnitude(real value) { return fabs(value); }
INLINE real square_root(real value) { return sqrt(value); }

// A mask is the result of a comparison. Only !, &&, || and ?: mean the same for a scalar one and a vector one.
#if LANES == 1

typedef bool mask;
typedef int whole;
typedef index_t point_index;

INLINE bool any_lane(mask condition) { return condition; }
INLINE real greater(real a, real b) { return fmax(a, b); }
INLINE scalar real_in_lane(real value, int lane) { return (void)lane, value; }
INLINE index_t whole_in_lane(index_t value, int lane) { return (void)lane, value; }

#else

typedef IN_LANES(SIGNED_NAME) mask, whole, point_index;

typedef union {
    real all;
    scalar lanes[LANES];
} real_lanes;

typedef union {
    whole all;
    SIGNED_NAME lanes[LANES];
} whole_lanes;

INLINE bool any_lane(mask condition) { return any(condition); }
INLINE real greater(real a, real b) { return b > a ? b : a; }
INLINE scalar real_in_lane(real value, int lane) { return (real_lanes){value}.lanes[lane]; }
INLINE index_t whole_in_lane(whole value, int lane) { return (index_t)(whole_lanes){value}.lanes[lane]; }

#endif

// Always unrolled: with a run-time index into a point that was passed by value, NVIDIA's driver 580 gives wrong
// results.
#define UNROLL_AXES UNROLL
#define ROLLED _Pragma("unroll 1")

// In higher dimensions the basis outgrows the registers anyway, and unrolling would only slow the build.
#if DIMENSION <= 4
#define UNROLL_SLOTS UNROLL
#else
#define UNROLL_SLOTS ROLLED
#endif
)opencl"};

}  // namespace kiln::detail::kernels
