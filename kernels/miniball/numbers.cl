// The types, constants and arithmetic in which the solver is written. With LANES above 1 its numbers are vectors, and
// it solves that many sets in lock-step. The host's solver, in include/kiln/detail/miniball, defines the same names for
// C++.
//
// Prelude:
//     scalar, REAL_BYTES    float or double, and its size
//     DIMENSION             the number of coordinates in a point
//     LANES                 1, or the width of the vectors
//     HAS_DENORMALS         0 if the device flushes denormal numbers to zero, and otherwise 1
//     MAX_PIVOTS            the number of pivots after which the solver gives up
//     REACH_ERROR           the error in epsilons that radii add to a distance
//     BALL_CONVERGED, ...   the values of kiln::ball_status
#include "port/workarounds.cl"

// The shared files spell the prelude's constants in lower case, because on the host they are members of a class.
#define dimension DIMENSION
#define reach_error REACH_ERROR
#define max_basis (DIMENSION + 1)
#define pivot_limit MAX_PIVOTS
#define partition_size PARTITION_SIZE
#define status_converged BALL_CONVERGED
#define status_not_converged BALL_NOT_CONVERGED
#define status_empty BALL_EMPTY
#define status_not_finite BALL_NOT_FINITE
#define real_infinity INFINITY
#define real_nan NAN

#define KILN_INLINE INLINE
#define KILN_HAS_DENORMALS HAS_DENORMALS

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#if LANES == 1
#define IN_LANES(name) name
#else
#define IN_LANES(name) PASTE(name, LANES)
#endif

#if REAL_BYTES == 4
#define REAL_NAME float
#define SIGNED_NAME int
#define UNSIGNED_NAME uint
#define real_epsilon FLT_EPSILON
#define least_normal FLT_MIN
#define greatest_real FLT_MAX
#else
#define REAL_NAME double
#define SIGNED_NAME long
#define UNSIGNED_NAME ulong
#define real_epsilon DBL_EPSILON
#define least_normal DBL_MIN
#define greatest_real DBL_MAX
#endif

typedef IN_LANES(REAL_NAME) real;
typedef IN_LANES(UNSIGNED_NAME) real_bits;

INLINE real_bits bits_of(real value) { return PASTE(as_, IN_LANES(UNSIGNED_NAME))(value); }
INLINE real real_from(real_bits bits) { return PASTE(as_, IN_LANES(REAL_NAME))(bits); }
INLINE real magnitude(real value) { return fabs(value); }
INLINE real square_root(real value) { return sqrt(value); }

// A mask is the result of a comparison. Only the operators !, &&, || and ?: mean the same for a scalar mask and a
// vector mask, so the solver uses no others.
#if LANES == 1

typedef bool mask;
typedef int integer;
typedef index_t point_index;

INLINE bool any_lane(mask condition) { return condition; }
INLINE real greater(real a, real b) { return fmax(a, b); }
INLINE scalar real_in_lane(real value, int lane) { return (void)lane, value; }
INLINE index_t integer_in_lane(index_t value, int lane) { return (void)lane, value; }

#else

typedef IN_LANES(SIGNED_NAME) mask, integer, point_index;

typedef union {
    real all;
    scalar lanes[LANES];
} real_lanes;

typedef union {
    integer all;
    SIGNED_NAME lanes[LANES];
} integer_lanes;

INLINE bool any_lane(mask condition) { return any(condition); }
INLINE real greater(real a, real b) { return b > a ? b : a; }
INLINE scalar real_in_lane(real value, int lane) { return (real_lanes){value}.lanes[lane]; }
INLINE index_t integer_in_lane(integer value, int lane) { return (index_t)(integer_lanes){value}.lanes[lane]; }

#endif

// Points are passed by value, so a loop over their axes is always unrolled.
#define KILN_UNROLL_AXES UNROLL_FOR_CONSTANT_INDICES

// In higher dimensions the basis outgrows the registers anyway, and unrolling would only slow the build.
#if DIMENSION <= 4
#define KILN_UNROLL_SLOTS UNROLL
#else
#define KILN_UNROLL_SLOTS NO_UNROLL
#endif
