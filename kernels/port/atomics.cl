// The atomic operations of include/kiln/atomic.hpp. Each is relaxed, acts on the whole device, and returns the old
// value. The generator declares the ones that a traced function calls, as kiln_atomic_NAME_TYPE.
//
// Prelude: HAS_WIDE_ATOMICS if any has 64 bits, and HAS_DOUBLE_ATOMICS too if any is on a double.
#include "port/compiler.cl"

#define AT(type) (volatile global type*)place

// PTX defines a volatile access as a relaxed one, and a CPU's caches are coherent. Any other device could serve it from
// a cache of its own compute unit, which a read-modify-write passes by. `family` is the prefix of OpenCL's functions.
#if PORT_NVIDIA || (PORT_CPU && !PORT_PLAIN)
#define LOAD_BITS(family, bits) (*AT(bits))
#define STORE_BITS(family, bits, value) (*AT(bits) = (value))
INLINE ulong kiln_atomic_load_pair_ulong(volatile global void* place) { return *AT(ulong); }
INLINE ulong kiln_atomic_store_pair_ulong(volatile global void* place, ulong pair) { return *AT(ulong) = pair, pair; }
#else
#define LOAD_BITS(family, bits) family##_add(AT(bits), 0)
#define STORE_BITS(family, bits, value) family##_xchg(AT(bits), value)

// A pair is two words, each of which is atomic by itself. So it needs no atomics of 64 bits.
INLINE ulong kiln_atomic_load_pair_ulong(volatile global void* place) {
    return upsample(atomic_add(AT(uint) + 1, 0), atomic_add(AT(uint), 0));
}

INLINE ulong kiln_atomic_store_pair_ulong(volatile global void* place, ulong pair) {
    atomic_xchg(AT(uint), (uint)pair);
    atomic_xchg(AT(uint) + 1, (uint)(pair >> 32));
    return pair;
}
#endif

// These only move bits, and so serve every type.
#define DEFINE_ATOMIC_MOVES(family, type, bits)                                                                     \
    INLINE type kiln_atomic_load_##type(volatile global void* place) { return as_##type(LOAD_BITS(family, bits)); } \
    INLINE type kiln_atomic_store_##type(volatile global void* place, type value) {                                 \
        return STORE_BITS(family, bits, as_##bits(value)), value;                                                   \
    }                                                                                                               \
    INLINE type kiln_atomic_exchange_##type(volatile global void* place, type value) {                              \
        return as_##type(family##_xchg(AT(bits), as_##bits(value)));                                                \
    }                                                                                                               \
    INLINE type kiln_atomic_compare_exchange_##type(volatile global void* place, type expected, type desired) {     \
        return as_##type(family##_cmpxchg(AT(bits), as_##bits(expected), as_##bits(desired)));                      \
    }

#define DEFINE_ATOMIC_BUILT_IN(family, type, name)                                     \
    INLINE type kiln_atomic_##name##_##type(volatile global void* place, type value) { \
        return family##_##name(AT(type), value);                                       \
    }

// `next` is an expression of `old` and `value`. If it changes nothing, the read alone is the operation.
#define DEFINE_ATOMIC_LOOP(family, type, bits, name, next)                             \
    INLINE type kiln_atomic_##name##_##type(volatile global void* place, type value) { \
        for (bits seen = LOAD_BITS(family, bits);;) {                                  \
            const type old = as_##type(seen);                                          \
            if (as_##bits(next) == seen) return old;                                   \
            seen = family##_cmpxchg(AT(bits), seen, as_##bits(next));                  \
            if (seen == as_##bits(old)) return old;                                    \
        }                                                                              \
    }

#define DEFINE_ATOMIC_EXTREMES(family, type, bits)                           \
    DEFINE_ATOMIC_LOOP(family, type, bits, min, (value < old ? value : old)) \
    DEFINE_ATOMIC_LOOP(family, type, bits, max, (value > old ? value : old))

#define DEFINE_ATOMIC_INTEGERS(family, type, bits) \
    DEFINE_ATOMIC_MOVES(family, type, bits)        \
    DEFINE_ATOMIC_BUILT_IN(family, type, add)      \
    DEFINE_ATOMIC_BUILT_IN(family, type, min)      \
    DEFINE_ATOMIC_BUILT_IN(family, type, max)      \
    DEFINE_ATOMIC_BUILT_IN(family, type, and)      \
    DEFINE_ATOMIC_BUILT_IN(family, type, or)       \
    DEFINE_ATOMIC_BUILT_IN(family, type, xor)

DEFINE_ATOMIC_INTEGERS(atomic, int, uint)
DEFINE_ATOMIC_INTEGERS(atomic, uint, uint)
DEFINE_ATOMIC_MOVES(atomic, float, uint)
DEFINE_ATOMIC_EXTREMES(atomic, float, uint)

#if PORT_NVIDIA
INLINE float kiln_atomic_add_float(volatile global void* place, float value) {
    float old;
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(place), "f"(value) : "memory");
    return old;
}
#else
DEFINE_ATOMIC_LOOP(atomic, float, uint, add, (old + value))
#endif

#ifdef HAS_WIDE_ATOMICS
#if !defined(cl_khr_int64_base_atomics) || !defined(cl_khr_int64_extended_atomics)
#error "kiln: this device lacks the atomics of 64 bits (cl_khr_int64_base_atomics and _extended_atomics). Use 32 bits"
#endif
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
DEFINE_ATOMIC_INTEGERS(atom, long, ulong)
DEFINE_ATOMIC_INTEGERS(atom, ulong, ulong)
#endif

#ifdef HAS_DOUBLE_ATOMICS
DEFINE_ATOMIC_MOVES(atom, double, ulong)
DEFINE_ATOMIC_EXTREMES(atom, double, ulong)
#if PORT_NVIDIA
INLINE double kiln_atomic_add_double(volatile global void* place, double value) {
    double old;
    __asm__ volatile("atom.global.add.f64 %0, [%1], %2;" : "=d"(old) : "l"(place), "d"(value) : "memory");
    return old;
}
#else
DEFINE_ATOMIC_LOOP(atom, double, ulong, add, (old + value))
#endif
#endif
