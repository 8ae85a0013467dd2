// Miniball's solver for one CUDA thread, in three dimensions. CUB has none, so the twin takes the files that Kiln's own
// kernels are made of, and defines for them what kernels/miniball/numbers.cl does.
#pragma once

#include <cfloat>
#include <cmath>

#define KILN_INLINE static __device__ __forceinline__
#define KILN_UNROLL_AXES _Pragma("unroll")
#define KILN_UNROLL_SLOTS _Pragma("unroll")
#define KILN_UNROLL_STREAM
#define KILN_HAS_DENORMALS 1
#define KILN_HOLDS_POINTS 0
#define KILN_STREAMS_POINTS 1

namespace perf::cuda_sphere {

using real = float;
using mask = bool;
using integer = int;
using real_bits = unsigned;
using index_t = unsigned;
using point_index = unsigned;

enum : int { dimension = 3, max_basis = 4, pivot_limit = 80, partition_size = 1, first_streamed = 0, reach_error = 0 };
enum : int { status_converged, status_not_converged, status_empty, status_not_finite };
constexpr float real_epsilon = FLT_EPSILON, least_normal = FLT_MIN, greatest_real = FLT_MAX;
constexpr float real_infinity = INFINITY, real_nan = NAN;

KILN_INLINE unsigned bits_of(float value) { return __float_as_uint(value); }
KILN_INLINE float real_from(unsigned bits) { return __uint_as_float(bits); }
KILN_INLINE float magnitude(float value) { return fabsf(value); }
KILN_INLINE float greater(float a, float b) { return fmaxf(a, b); }
KILN_INLINE float square_root(float value) { return sqrtf(value); }
KILN_INLINE bool any_lane(bool condition) { return condition; }

#include <kiln/detail/kernels/miniball_point.inc>

struct point_set {
    const float* xyz;
    unsigned size;
};

KILN_INLINE point set_point(const point_set* set, unsigned i) {
    return {{set->xyz[3 * i], set->xyz[3 * i + 1], set->xyz[3 * i + 2]}};
}
KILN_INLINE unsigned set_lane(const point_set*) { return 0; }
KILN_INLINE farthest set_farthest(const point_set*, farthest best) { return best; }
KILN_INLINE bool set_any(const point_set*, bool condition) { return condition; }

#include <kiln/detail/kernels/miniball_basis.inc>
#include <kiln/detail/kernels/miniball_passes.inc>
#include <kiln/detail/kernels/miniball_solve.inc>

struct smallest_sphere_result {
    float center[3], radius;
};

KILN_INLINE smallest_sphere_result smallest_sphere(const float* coordinates, unsigned count) {
    point_set set{coordinates, count};
    ball_result ball;
    smallest_ball(&ball, &set);
    return {{ball.center.at[0], ball.center.at[1], ball.center.at[2]}, ball.radius};
}

}  // namespace perf::cuda_sphere
