// Generated from kernels/port by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file port_compiler{"port/compiler.cl", {}, R"opencl(// Asks each compiler in its own way for inlining, unrolling and a fixed work-group size, and numbers the work-items.
// Every program includes this file.
//
// Prelude, for every program:
//     index_t, INDEX_BYTES           the unsigned type of indices, and its size, which is 4 or 8
//     GROUP_SIZE                     the number of work-items in a work-group
//     PORT_CPU, PORT_NVIDIA          1 on a CPU device, or on a GPU that takes inline PTX, and otherwise 0
//     PORT_PLAIN                     1 on Oclgrind, which cannot run inlined code, and otherwise 0
//
// Only the files of port/ read the PORT_ names. A program that uses sub-groups also defines SUB_GROUP_API, as one of
// the numbers below, and SUB_GROUP_SIZE. A program that is built with a limit on registers defines MOST_REGISTERS.

#define NO_SUB_GROUPS 0
#define PTX_WARPS 1
#define AMD_WAVES 2
#define KHRONOS_SUB_GROUPS 3
#define INTEL_SUB_GROUPS 4

// Private arrays stay in registers only if every function that takes them is inlined and every loop is unrolled.
#if PORT_PLAIN
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif

// A CPU runs the kernels that use sub-groups only to stand in for a GPU, and unrolling them multiplies its build time.
#if PORT_CPU && defined(SUB_GROUP_SIZE)
#define UNROLL _Pragma("nounroll")
#else
#define UNROLL _Pragma("unroll")
#endif

// This is for loops that seldom run, where unrolling would only lengthen the build.
#define NO_UNROLL _Pragma("unroll 1")

// This is for a loop whose unrolled body already forms the vectors, or which is faster without vectors. Clang would
// otherwise gather each vector from several iterations, at as little as a third of the speed.
#if PORT_CPU && defined(__clang__)
#define NO_VECTORIZE _Pragma("clang loop vectorize(disable) interleave(disable)")
#else
#define NO_VECTORIZE
#endif

// SKIP_THE_REST leaves an unrolled loop, and its condition must stay true for all later iterations. UNROLL_PARTLY is
// for a loop of unknown length. On other GPUs, Clang may refuse to unroll a loop that has a `break` or an unknown
// length.
#if PORT_NVIDIA || PORT_CPU
#define SKIP_THE_REST break
#define UNROLL_PARTLY _Pragma("unroll 4")
#else
#define SKIP_THE_REST continue
#define UNROLL_PARTLY
#endif

#if defined(SUB_GROUP_API) && SUB_GROUP_API >= KHRONOS_SUB_GROUPS
// These extensions leave open which work-items form a sub-group, so the work-items are numbered by sub-group.
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1), intel_reqd_sub_group_size(SUB_GROUP_SIZE)))
INLINE uint local_id(void) { return get_sub_group_id() * SUB_GROUP_SIZE + get_sub_group_local_id(); }
#elif defined(MOST_REGISTERS)
// NVIDIA's compiler ignores a limit on registers in a kernel that names its work-group size.
#define KERNEL kernel
INLINE uint local_id(void) { return (uint)get_local_id(0) % GROUP_SIZE; }
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
INLINE uint local_id(void) { return (uint)get_local_id(0); }
#endif

#if INDEX_BYTES == 8
// Some runtimes refuse a launch of 2^32 work-items, so the host splits a large grid into several launches. Each gets
// the number of its first group, and the size of the whole grid, as its offsets in the two unused dimensions.
INLINE index_t group_id(void) { return (index_t)get_global_offset(1) + get_group_id(0); }
INLINE index_t group_count(void) { return max((index_t)get_global_offset(2), (index_t)get_num_groups(0)); }
#else
INLINE index_t group_id(void) { return (index_t)get_group_id(0); }
INLINE index_t group_count(void) { return (index_t)get_num_groups(0); }
#endif
INLINE index_t global_id(void) { return group_id() * GROUP_SIZE + local_id(); }
INLINE index_t global_size(void) { return group_count() * GROUP_SIZE; }
)opencl"};

inline constexpr kernel_file port_array{"port/array.cl", {&port_compiler}, R"opencl(// The start of a view or a span, which is a buffer plus an offset. The name has a prefix because the code that
// include/kiln/detail/language generates calls it.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

// NVIDIA's compiler would add the offset to the index again at each access, in four instructions where one will do. It
// cannot see through the empty assembly, which is not volatile so that it may still be moved or dropped.
INLINE global void* kiln_start_of_array(global void* first) {
#if PORT_NVIDIA
    __asm__("" : "+l"(first));
#endif
    return first;
}
)opencl"};

inline constexpr kernel_file port_atomics{"port/atomics.cl", {&port_compiler}, R"opencl(// The atomic operations and the fence of include/kiln/atomic.hpp. Each operation is relaxed, acts on the whole device,
// and returns the old value. The generator declares the ones that a traced function calls, as kiln_atomic_NAME_TYPE.
//
// Prelude: HAS_WIDE_ATOMICS if any has 64 bits, and HAS_DOUBLE_ATOMICS too if any is on a double.
// includes port/compiler.cl

#if PORT_NVIDIA
INLINE void kiln_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }
#elif defined(__AMDGCN__) && defined(__clang__) && __clang_major__ >= 11
// LLVM calls the whole device an agent. mem_fence reaches only the work-group.
INLINE void kiln_fence(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
#elif PORT_CPU && !PORT_PLAIN && defined(__clang__)
// A CPU's driver may drop mem_fence, since a work-group's items share one thread.
INLINE void kiln_fence(void) { __sync_synchronize(); }
#else
INLINE void kiln_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
#endif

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
)opencl"};

inline constexpr kernel_file port_bytes{"port/bytes.cl", {&port_compiler}, R"opencl(// Extracts a byte of a word, where the byte's number is known only at run time. NVIDIA's GPUs have one instruction for
// that, and other devices shift and mask.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

#if PORT_NVIDIA

// Each hex digit of the selector picks one of the eight bytes of `high` and `low`.
INLINE uint permute_bytes(uint low, uint high, uint selector) {
    uint result;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
    return result;
}

INLINE uint byte_of_int(uint word, uint number) { return permute_bytes(word, 0, 0x4440 + number); }
INLINE uint byte_of_long(ulong word, uint number) {
    return permute_bytes((uint)word, (uint)(word >> 32), number) & 255;
}

#else

INLINE uint byte_of_int(uint word, uint number) { return word >> 8 * number & 255; }
INLINE uint byte_of_long(ulong word, uint number) { return (uint)(word >> 8 * number) & 255; }

#endif
)opencl"};

inline constexpr kernel_file port_warp{"port/warp.cl", {&port_compiler}, R"opencl(// A warp is WARP_SIZE consecutive work-items that exchange values by shuffles and ballots, without memory. On any
// device but NVIDIA's GPUs, each work-item is a warp by itself. The whole warp must reach each of these calls together.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

#if PORT_NVIDIA && GROUP_SIZE % 32 == 0

#define WARP_SIZE 32

// Orders the warp's accesses to memory.
INLINE void warp_sync(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// Returns the value of another lane, whose number is taken modulo WARP_SIZE.
INLINE uint warp_read(uint value, uint lane) {
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
    return result;
}

INLINE uint warp_shuffle_xor_word(uint value, uint distance) {
    uint result;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(distance));
    return result;
}

// Returns the value of the lane whose number differs from this one's in the bits of `distance`.
INLINE ulong warp_shuffle_xor(ulong value, uint distance) {
    return upsample(warp_shuffle_xor_word((uint)(value >> 32), distance), warp_shuffle_xor_word((uint)value, distance));
}

// Returns a mask with a bit for each lane whose condition holds.
INLINE uint warp_ballot(bool condition) {
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)condition));
    return lanes;
}

#else

#define WARP_SIZE 1

INLINE void warp_sync(void) {}
INLINE uint warp_read(uint value, uint lane) { return (void)lane, value; }
INLINE ulong warp_shuffle_xor(ulong value, uint distance) { return (void)distance, value; }
INLINE uint warp_ballot(bool condition) { return condition; }

#endif

#define WARPS (GROUP_SIZE / WARP_SIZE)

INLINE uint warp_id(void) { return local_id() / WARP_SIZE; }
INLINE uint warp_lane(void) { return local_id() % WARP_SIZE; }
INLINE bool warp_any(bool condition) { return warp_ballot(condition) != 0; }
)opencl"};

inline constexpr kernel_file port_native_sub_group{"port/native_sub_group.cl", {&port_warp}, R"opencl(// The hardware's own sub-groups, which NVIDIA calls warps and AMD calls waves, behind one set of names. All lanes of a
// sub-group must make each call together.
//
//     native_sync()               orders the lanes' accesses to local memory
//     native_match(byte)          returns a mask of the lanes that have the same byte, found by a ballot on each bit
//     native_read(value, lane)    returns the value of another lane, as a shuffle does
//
// Prelude: SUB_GROUP_SIZE, the number of lanes, from 8 to 64; SUB_GROUP_API, one of the numbers in port/compiler.cl.
// includes port/warp.cl

#if SUB_GROUP_SIZE > 32
typedef ulong lane_mask;
#else
typedef uint lane_mask;
#endif

#define ALL_LANES (~(lane_mask)0 >> (8 * sizeof(lane_mask) - SUB_GROUP_SIZE))

#if SUB_GROUP_API == PTX_WARPS

INLINE void native_sync(void) { warp_sync(); }
INLINE uint native_read(uint value, uint lane) { return warp_read(value, lane); }

// The eight ballots form one block of assembly. The compiler would use a select where a predicated `not` is enough, and
// it is slow to build many small blocks.
#define MATCH_BIT(bit)             \
    "and.b32 alike, %1, " #bit     \
    "; setp.ne.u32 set, alike, 0;" \
    "vote.sync.ballot.b32 alike, set, 0xffffffff; @!set not.b32 alike, alike; and.b32 lanes, lanes, alike;"

INLINE lane_mask native_match(uint byte) {
    uint lanes;
    // clang-format off
    __asm__ volatile("{ .reg .pred set; .reg .b32 alike, lanes; mov.b32 lanes, 0xffffffff;"
                     MATCH_BIT(1) MATCH_BIT(2) MATCH_BIT(4) MATCH_BIT(8)
                     MATCH_BIT(16) MATCH_BIT(32) MATCH_BIT(64) MATCH_BIT(128)
                     "mov.b32 %0, lanes; }" : "=r"(lanes) : "r"(byte));
    // clang-format on
    return lanes;
}

#elif SUB_GROUP_API == AMD_WAVES

// A wave may be twice as wide as the device reports. Its halves then count as two sub-groups.
INLINE uint first_wave_lane(void) {
    return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)) / SUB_GROUP_SIZE * SUB_GROUP_SIZE;
}

INLINE void native_sync(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

INLINE lane_mask native_ballot(bool condition) {
    enum { NOT_EQUAL = 33 };  // This is LLVM's number for the comparison.
    return (lane_mask)(__builtin_amdgcn_uicmp(condition, 0, NOT_EQUAL) >> first_wave_lane());
}

INLINE uint native_read(uint value, uint lane) {
    return (uint)__builtin_amdgcn_ds_bpermute((int)(4 * (first_wave_lane() + lane)), (int)value);
}

#elif SUB_GROUP_API == KHRONOS_SUB_GROUPS

INLINE void native_sync(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }

INLINE lane_mask native_ballot(bool condition) {
    const uint4 lanes = sub_group_ballot(condition);
    return (lane_mask)upsample(lanes.y, lanes.x);
}

INLINE uint native_read(uint value, uint lane) { return sub_group_shuffle(value, lane); }

#elif SUB_GROUP_API == INTEL_SUB_GROUPS

INLINE void native_sync(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }

INLINE lane_mask native_ballot(bool condition) {
    return sub_group_reduce_add((lane_mask)condition << get_sub_group_local_id());
}

INLINE uint native_read(uint value, uint lane) { return intel_sub_group_shuffle(value, lane); }

#endif

#if SUB_GROUP_API != NO_SUB_GROUPS && SUB_GROUP_API != PTX_WARPS
INLINE lane_mask native_match(uint byte) {
    lane_mask lanes = ALL_LANES;
    UNROLL
    for (uint bit = 1; bit < 256; bit *= 2) {
        const bool is_set = (byte & bit) != 0;
        lanes &= native_ballot(is_set) ^ (is_set ? 0 : ALL_LANES);
    }
    return lanes;
}
#endif
)opencl"};

inline constexpr kernel_file port_prefetch{"port/prefetch.cl", {&port_compiler}, R"opencl(// Brings memory into a cache before it is used. OpenCL's own prefetch does not serve, because pocl ignores it and it
// cannot name a level of cache.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

#define CACHE_LINE 64

// Prefetches one cache line on a CPU. The address may lie outside the buffer.
INLINE void prefetch_for_write(global const void* address, size_t bytes_ahead) {
#if PORT_CPU && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void*)((size_t)address + bytes_ahead), 1);
#else
    (void)address, (void)bytes_ahead;
#endif
}

// Prefetches PREFETCH_BYTES into a GPU's last-level cache, for another work-group to read. The name has a prefix
// because the code that include/kiln/detail/language generates calls it.
#define PREFETCH_BYTES 128
static inline void kiln_prefetch_line(global const void* address) {
#if PORT_NVIDIA
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(address));
#else
    (void)address;
#endif
}

INLINE void prefetch_with_group(global const void* address, uint bytes) {
    NO_UNROLL
    for (uint done = local_id() * PREFETCH_BYTES; done < bytes; done += GROUP_SIZE * PREFETCH_BYTES) {
        kiln_prefetch_line((global const uchar*)address + done);
    }
}
)opencl"};

inline constexpr kernel_file port_probe{"port/probe.cl", {&port_compiler}, R"opencl(// Tests a driver for three faults of Mesa's Rusticl that give wrong results without an error, and that no kernel can
// reliably work around. The version of a driver does not tell which fixes it has, so the host launches one work-group
// of this kernel once, and refuses the calls that a fault would break. Each test is plain OpenCL C 1.2.
//
// Prelude: GROUP_SIZE, of at least 2.
// includes port/compiler.cl

// These are the bits of the result. The host must use the same numbers.
#define LIMITS_LOOPS 1
#define LOSES_LOADS_AFTER_LOOPS 2
#define LOSES_STORES_BEFORE_COPIES 4

// llvmpipe before Mesa 25 gives the work-items of one vector 65,535 iterations for all their loops together. After
// those, every loop ends after its first iteration.
INLINE bool limits_loops(void) {
    const uint iterations = 70000;
    volatile uint done = 0;
    for (uint i = 0; i < iterations; ++i) done += 1;
    return done != iterations;
}

// In llvmpipe of Mesa 22.3, a value that was loaded in a loop becomes 0 if a neighbouring work-item stays in the loop
// for longer. `numbers` holds 1, 2, 3, and so on.
INLINE bool loses_loads_after_loops(local const uint* numbers) {
    uint loaded;
    for (uint i = 0;; ++i) {
        loaded = numbers[i];
        if (i >= local_id()) break;
    }
    return loaded != local_id() + 1;
}

typedef struct {
    float values[1];
} probe_item;

// The compiler of Mesa 25.0 does not count the copy of a struct as a read. It removes a store to the struct if another
// store follows, although a copy stands between the two.
INLINE bool loses_stores_before_copies(void) {
    struct {
        uint unused;
        probe_item items[3];
    } copies;
    for (uint i = 0; i < 3; ++i) {
        probe_item item;
        item.values[0] = (float)(i + 1);
        copies.items[i] = item;
    }
    return copies.items[0].values[0] != 1 || copies.items[1].values[0] != 2;
}

KERNEL void find_driver_faults(global uint* faults) {
    local uint numbers[GROUP_SIZE], found;
    numbers[local_id()] = local_id() + 1;
    if (local_id() == 0) found = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (loses_loads_after_loops(numbers)) atomic_or(&found, LOSES_LOADS_AFTER_LOOPS);
    if (loses_stores_before_copies()) atomic_or(&found, LOSES_STORES_BEFORE_COPIES);
    // This test must be the last, because it may leave no iterations for the others.
    if (limits_loops()) atomic_or(&found, LIMITS_LOOPS);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() == 0) *faults = found;
}
)opencl"};

inline constexpr kernel_file port_shared_word{"port/shared_word.cl", {&port_compiler}, R"opencl(// Index-sized words of global memory that several work-groups use during one launch. Each access is a relaxed atomic
// one: it is never torn, and it eventually sees the writes of other work-groups. It orders no other memory, so a word
// must carry its own flag, or a shared_fence must stand between it and the memory that it guards.
//
// Prelude: INDEX_BYTES; optionally PAUSE_NANOSECONDS, the length of shared_pause.
// includes port/compiler.cl

#if INDEX_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define INDEX_ATOMIC(operation) atom_##operation
#else
#define INDEX_ATOMIC(operation) atomic_##operation
#endif

INLINE index_t shared_add(global index_t* word, index_t amount) { return INDEX_ATOMIC(add)(word, amount); }

// Sleeps, to give other work-groups time to write. Only NVIDIA's GPUs can sleep, from sm_70 on.
#if PORT_NVIDIA && defined(PAUSE_NANOSECONDS)
INLINE void shared_pause(void) { __asm__ volatile("nanosleep.u32 %0;" : : "r"(PAUSE_NANOSECONDS)); }
#else
INLINE void shared_pause(void) {}
#endif

#if PORT_NVIDIA
// PTX defines a volatile access as a relaxed one, which is all that is asked here, at a fraction of an atomic's cost.
INLINE index_t shared_load(global index_t* word) { return *(global volatile index_t*)word; }
INLINE void shared_store(global index_t* word, index_t value) { *(global volatile index_t*)word = value; }
INLINE void shared_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }
#else
INLINE index_t shared_load(global index_t* word) { return shared_add(word, 0); }
INLINE void shared_store(global index_t* word, index_t value) { INDEX_ATOMIC(xchg)(word, value); }
INLINE void shared_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
#endif
)opencl"};

inline constexpr kernel_file port_sub_group{"port/sub_group.cl", {&port_native_sub_group}, R"opencl(// A sub-group is SUB_GROUP_SIZE work-items with consecutive local_id(). Where the device has native sub-groups, it is
// one of those. Elsewhere it has 16 work-items and is emulated with local memory and the work-group's barrier, so the
// whole work-group must reach each of these calls together.
//
// Prelude: what port/native_sub_group.cl asks for.
// includes port/native_sub_group.cl

#define SUB_GROUP_COUNT (GROUP_SIZE / SUB_GROUP_SIZE)
#define HAS_NATIVE_SUB_GROUPS (SUB_GROUP_API != NO_SUB_GROUPS)

INLINE uint sub_group_index(void) { return local_id() / SUB_GROUP_SIZE; }
INLINE uint sub_group_lane(void) { return local_id() % SUB_GROUP_SIZE; }

#if HAS_NATIVE_SUB_GROUPS

// Orders the sub-group's accesses to local memory.
INLINE void sub_group_sync(void) { native_sync(); }

INLINE index_t sub_group_read(index_t value, uint lane) {
    const ulong high = sizeof(index_t) == 8 ? native_read((uint)((ulong)value >> 32), lane) : 0;
    return (index_t)(high << 32 | native_read((uint)value, lane));
}

typedef uint sub_group_sum_storage;

INLINE index_t sub_group_inclusive_sum(local sub_group_sum_storage* storage, index_t value) {
    (void)storage;
    UNROLL
    for (uint distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {
        const index_t below = sub_group_read(value, (sub_group_lane() - distance) % SUB_GROUP_SIZE);
        if (sub_group_lane() >= distance) value += below;
    }
    return value;
}

#else

INLINE void sub_group_sync(void) { barrier(CLK_LOCAL_MEM_FENCE); }

typedef struct {
    index_t values[GROUP_SIZE];
} sub_group_sum_storage;

INLINE index_t sub_group_inclusive_sum(local sub_group_sum_storage* storage, index_t value) {
    storage->values[local_id()] = value;
    sub_group_sync();
    UNROLL
    for (uint lane = 0; lane < SUB_GROUP_SIZE - 1; ++lane) {
        if (lane < sub_group_lane()) value += storage->values[sub_group_index() * SUB_GROUP_SIZE + lane];
    }
    return value;
}

#endif
)opencl"};

inline constexpr kernel_file port_wide{"port/wide.cl", {&port_compiler}, R"opencl(// Loads and stores of 16 bytes, which is the widest access of most devices. On a GPU, the address must lie a multiple
// of 16 bytes from the start of its buffer.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

#if PORT_CPU
// A CPU device works on a user's host pointer in place, so the buffer itself may start anywhere. In exchange, a wide
// access is legal at any address.
#define WIDE_ACCESS_IS_UNALIGNED 1
typedef struct __attribute__((packed, may_alias)) {
    uint4 bits;
} wide_slot;
#else
#define WIDE_ACCESS_IS_UNALIGNED 0
typedef struct __attribute__((may_alias)) {
    uint4 bits;
} wide_slot;
#endif

INLINE uint4 load_wide(global const void* address) { return ((global const wide_slot*)address)->bits; }
INLINE void store_wide(global void* address, uint4 bits) { ((global wide_slot*)address)->bits = bits; }
)opencl"};

inline constexpr kernel_file port_workarounds{"port/workarounds.cl", {&port_compiler}, R"opencl(// Workarounds for the faults and habits of particular drivers. Each comment names the driver and what goes wrong
// without the workaround. None of them changes a result on a driver that does not need it.
//
// Prelude: what port/compiler.cl asks for.
// includes port/compiler.cl

// NVIDIA's compiler keeps a result in a register for as long as later code could use it, even where computing it again
// is cheaper than the lost occupancy. This returns its argument through an optimisation barrier, so that whatever
// depends on it is computed again.
INLINE uint opaque_value(uint value) {
#if PORT_NVIDIA
    __asm__ volatile("" : "+r"(value));
#endif
    return value;
}

// NVIDIA's compiler keeps a pointer as a base and an offset, and adds them at each use. After this optimisation barrier
// it keeps the sum.
INLINE global void* opaque_pointer(global void* pointer) {
#if PORT_NVIDIA
    __asm__ volatile("" : "+l"(pointer));
#endif
    return pointer;
}

// An opaque zero is a word of local memory that holds 0, which no compiler can know. It serves the same end as
// opaque_value, but it also holds in NVIDIA's assembler, which optimises again after the empty assembly has gone. One
// work-item stores the 0, and a barrier must come before the first read.
typedef uint opaque_zero;

INLINE uint read_opaque_zero(local const opaque_zero* zero) { return *zero; }

// NVIDIA's compiler merges the plain reads of one opaque zero. This read differs from all others.
INLINE uint reread_opaque_zero(local const opaque_zero* zero) { return *(local const volatile opaque_zero*)zero; }

// NVIDIA's driver 580 gives wrong results for a run-time index into an array in a struct that was passed by value. A
// loop over such an array must be unrolled in every program, so that each index is a constant.
#define UNROLL_FOR_CONSTANT_INDICES UNROLL

// Mesa 22 copies a struct wrongly if one assignment takes it from one address space to another. This macro passes it
// through a private variable.
#define COPY_BETWEEN_ADDRESS_SPACES(type, to, from) \
    {                                               \
        const type in_private = (from);             \
        (to) = in_private;                          \
    }

// Mesa 22 copies a struct wrongly if it has padding. A flag in a struct therefore has this type, where `integer` is an
// unsigned integer as wide as the struct's alignment.
#define FLAG_WITHOUT_PADDING(integer) integer

// Mesa 22 goes wrong on an array of running totals that are smaller than a word. Such values are reduced in their order
// instead, which costs little more.
#define CAN_KEEP_RUNNING_TOTALS(bytes) ((bytes) >= 4)
)opencl"};

}  // namespace kiln::detail::kernels
