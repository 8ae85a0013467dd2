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

// pocl 3.1 compiles each kernel three times over, but a function that it calls only once. So the bulk of a CPU's kernel
// is such a function. It must not ask for the ids of work-items, or pocl inlines it all the same. Local memory
// must reach it from a kernel's parameter, since pocl aborts on a kernel's own array there.
#define NOT_INLINE static __attribute__((noinline))

// A CPU runs the kernels that use sub-groups only to stand in for a GPU, and unrolling them multiplies its build time.
// A program that will run only once defines BUILDS_QUICKLY for the same reason.
#if defined(BUILDS_QUICKLY) || (PORT_CPU && defined(SUB_GROUP_SIZE) && SUB_GROUP_SIZE > 1)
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

// This is for a loop that is sure to vectorise, as a failure is printed. pocl 5 vectorises no loop without it.
#if PORT_CPU && defined(__clang__)
#define VECTORIZE _Pragma("clang loop vectorize_width(8) interleave_count(1) unroll(disable)")
#else
#define VECTORIZE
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
INLINE uint local_id(void) {
    uint id = get_sub_group_id() * SUB_GROUP_SIZE + get_sub_group_local_id();
#if !PORT_CPU
    __asm__ volatile("" : "+rw"(id));  // Intel's GPU compiler would otherwise hoist and spill, as NVIDIA's does below.
#endif
    return id;
}
#elif defined(MOST_REGISTERS)
// NVIDIA's compiler ignores a limit on registers in a kernel that names its work-group size.
#define KERNEL kernel
// The id is read afresh at each use, or all that follows from it would be computed before the first loop, and spilled.
INLINE uint local_id(void) {
    uint id;
    __asm__ volatile("mov.u32 %0, %%tid.x;" : "=r"(id));
    return id % GROUP_SIZE;
}
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
INLINE uint local_id(void) { return (uint)get_local_id(0); }
#endif

#if PORT_CPU
// pocl compiles a kernel anew for a wide grid, so the host may lay the groups out in several rows.
INLINE size_t group_in_launch(void) { return get_group_id(1) * get_num_groups(0) + get_group_id(0); }
#else
INLINE size_t group_in_launch(void) { return get_group_id(0); }
#endif

#if INDEX_BYTES == 8
// Some runtimes refuse a launch of 2^32 work-items, so the host splits a large grid into several launches. Each gets
// the number of its first group, and the size of the whole grid, as its offsets in the two unused dimensions.
INLINE index_t group_id(void) { return (index_t)get_global_offset(1) + group_in_launch(); }
INLINE index_t group_count(void) { return max((index_t)get_global_offset(2), (index_t)get_num_groups(0)); }
#else
INLINE index_t group_id(void) { return (index_t)group_in_launch(); }
INLINE index_t group_count(void) { return (index_t)get_num_groups(0); }
#endif
INLINE index_t global_id(void) { return group_id() * GROUP_SIZE + local_id(); }
INLINE index_t global_size(void) { return group_count() * GROUP_SIZE; }
)opencl"};

inline constexpr kernel_file port_lanes{"port/lanes.cl", {&port_compiler}, R"opencl(// What the ports of port/sub_group.cl have in common: the numbering of lanes, and masks with a bit for each.
//
// Prelude: SUB_GROUP_SIZE, a power of two up to 64 that divides GROUP_SIZE; SUB_GROUP_API, one of the numbers in
// port/compiler.cl.
// includes port/compiler.cl

#define SUB_GROUP_COUNT (GROUP_SIZE / SUB_GROUP_SIZE)

// Whether one sub-group may make a call of port/sub_group.cl while the others do something else.
#define SUB_GROUPS_ARE_INDEPENDENT (SUB_GROUP_API != NO_SUB_GROUPS || SUB_GROUP_SIZE == 1)

#if SUB_GROUP_SIZE > 32
typedef ulong lane_mask;
#else
typedef uint lane_mask;
#endif

#define MASK_BITS (8 * (uint)sizeof(lane_mask))
#define ALL_LANES (~(lane_mask)0 >> (MASK_BITS - SUB_GROUP_SIZE))

// Only the local-memory port keeps anything here.
typedef struct {
    uint words[SUB_GROUPS_ARE_INDEPENDENT ? 1 : GROUP_SIZE];
} sub_group_storage;

INLINE uint sub_group_index(void) { return local_id() / SUB_GROUP_SIZE; }
INLINE uint sub_group_lane(void) { return local_id() % SUB_GROUP_SIZE; }

INLINE lane_mask lower_lanes(void) { return ((lane_mask)1 << sub_group_lane()) - 1; }
INLINE uint count_lanes(lane_mask lanes) { return (uint)popcount(lanes); }
INLINE uint highest_lane(lane_mask lanes) { return MASK_BITS - 1 - (uint)clz(lanes); }
)opencl"};

inline constexpr kernel_file port_amd_wave{"port/amd_wave.cl", {&port_lanes}, R"opencl(// The port of port/sub_group.cl to AMD's waves, through the builtins of Clang 16 and later.
//
// Prelude: what port/lanes.cl asks for.
// includes port/lanes.cl

#if SUB_GROUP_API == AMD_WAVES

// A wave may be twice as wide as the device reports. Its halves then count as two sub-groups.
INLINE uint first_wave_lane(void) {
    return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)) / SUB_GROUP_SIZE * SUB_GROUP_SIZE;
}

// A wave runs in lockstep, so this only keeps the compiler from moving accesses across it.
INLINE void sub_group_sync(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// The instruction addresses lanes in bytes.
INLINE uint native_read(uint value, uint lane) {
    return (uint)__builtin_amdgcn_ds_bpermute((int)(4 * (first_wave_lane() + lane % SUB_GROUP_SIZE)), (int)value);
}

// From Clang 18 on, the wide vote serves waves of either width.
INLINE lane_mask native_vote(bool condition) {
#if __clang_major__ >= 18 || SUB_GROUP_SIZE == 64
    return (lane_mask)(__builtin_amdgcn_ballot_w64(condition) >> first_wave_lane()) & ALL_LANES;
#else
    return __builtin_amdgcn_ballot_w32(condition);
#endif
}

#endif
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

inline constexpr kernel_file port_atomics{"port/atomics.cl", {&port_compiler}, R"opencl(// The atomic operations of include/kiln/atomic.hpp. Each is relaxed, acts on the whole device, and returns the old
// value. The generator declares the ones that a traced function calls, as kiln_atomic_NAME_TYPE.
//
// Prelude: HAS_WIDE_ATOMICS if any has 64 bits, and HAS_DOUBLE_ATOMICS too if any is on a double.
// includes port/compiler.cl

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

inline constexpr kernel_file port_extension_sub_group{"port/extension_sub_group.cl", {&port_lanes}, R"opencl(// The ports of port/sub_group.cl to Khronos's extensions, cl_khr_subgroup_ballot and cl_khr_subgroup_shuffle, and to
// Intel's older cl_intel_subgroups. In both, a shuffle from a lane that does not exist is undefined.
//
// Prelude: what port/lanes.cl asks for.
// includes port/lanes.cl

#if SUB_GROUP_API == KHRONOS_SUB_GROUPS || SUB_GROUP_API == INTEL_SUB_GROUPS
INLINE void sub_group_sync(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }
#endif

#if SUB_GROUP_API == KHRONOS_SUB_GROUPS

INLINE uint native_read(uint value, uint lane) { return sub_group_shuffle(value, lane % SUB_GROUP_SIZE); }

INLINE lane_mask native_vote(bool condition) {
    const uint4 lanes = sub_group_ballot(condition);
    return (lane_mask)upsample(lanes.y, lanes.x) & ALL_LANES;
}

#elif SUB_GROUP_API == INTEL_SUB_GROUPS

INLINE uint native_read(uint value, uint lane) { return intel_sub_group_shuffle(value, lane % SUB_GROUP_SIZE); }

// The extension has no vote. Each lane adds its own bit.
INLINE lane_mask native_vote(bool condition) { return sub_group_reduce_add((lane_mask)condition << sub_group_lane()); }

#endif
)opencl"};

inline constexpr kernel_file port_fence{"port/fence.cl", {&port_compiler}, R"opencl(// Orders a work-item's accesses to global memory as the whole device sees them. OpenCL 1.2 has no such fence: on
// NVIDIA's and AMD's GPUs, mem_fence reaches only the work-group. Results depend on this, so it goes by the compiler,
// also under the portable profile.
// includes port/compiler.cl

#if PORT_NVIDIA || defined(__NV_CL_C_VERSION)
INLINE void kiln_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }
#elif defined(__AMDGCN__) && defined(__clang__) && __clang_major__ >= 11
// LLVM calls the whole device an agent.
INLINE void kiln_fence(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
#elif PORT_CPU && !PORT_PLAIN && defined(__clang__)
// A CPU's driver may drop mem_fence, since a work-group's items share one thread.
INLINE void kiln_fence(void) { __sync_synchronize(); }
#else
INLINE void kiln_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
#endif
)opencl"};

inline constexpr kernel_file port_local_sub_group{"port/local_sub_group.cl", {&port_lanes}, R"opencl(// The port of port/sub_group.cl to plain OpenCL C 1.2. Lanes exchange values through local memory, with the
// work-group's barrier. A sub-group of one lane needs neither.
//
// Prelude: what port/lanes.cl asks for.
// includes port/lanes.cl

#if SUB_GROUP_API == NO_SUB_GROUPS

INLINE void sub_group_sync(void) {
    if (SUB_GROUP_SIZE > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

#if SUB_GROUP_SIZE == 1

INLINE uint native_read(uint value, uint lane) { return (void)lane, value; }
INLINE lane_mask native_vote(bool condition) { return condition; }

#else

// Returns the values of all lanes. The first barrier ends the reads of the call before.
INLINE local const uint* share_with_lanes(local sub_group_storage* storage, uint value) {
    sub_group_sync();
    storage->words[local_id()] = value;
    sub_group_sync();
    return storage->words + sub_group_index() * SUB_GROUP_SIZE;
}

INLINE lane_mask lanes_with(local const uint* values, uint wanted) {
    lane_mask lanes = 0;
    UNROLL_PARTLY
    for (uint lane = 0; lane < SUB_GROUP_SIZE; ++lane) lanes |= (lane_mask)(values[lane] == wanted) << lane;
    return lanes;
}

INLINE uint sub_group_read(local sub_group_storage* storage, uint value, uint lane) {
    return share_with_lanes(storage, value)[lane % SUB_GROUP_SIZE];
}

INLINE lane_mask sub_group_vote(local sub_group_storage* storage, bool condition) {
    return lanes_with(share_with_lanes(storage, condition), true);
}

INLINE lane_mask sub_group_match(local sub_group_storage* storage, uint byte) {
    return lanes_with(share_with_lanes(storage, byte), byte);
}

#endif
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

// Does the same without taking room in the first-level cache, for memory that is not needed at once.
INLINE void prefetch_for_later(global const void* address, size_t bytes_ahead) {
#if PORT_CPU && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void*)((size_t)address + bytes_ahead), 0, 2);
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

// This work-item is number `own` of `all` that share the job.
INLINE void prefetch_bytes(global const void* address, uint bytes, uint own, uint all) {
    NO_UNROLL
    for (uint done = own * PREFETCH_BYTES; done < bytes; done += all * PREFETCH_BYTES) {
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

inline constexpr kernel_file port_ptx_warp{"port/ptx_warp.cl", {&port_lanes}, R"opencl(// The port of port/sub_group.cl to NVIDIA's warps, in inline PTX. Each instruction names all 32 lanes as its members,
// and so waits for them (PTX ISA: shfl.sync, vote.sync and bar.warp.sync).
//
// Prelude: what port/lanes.cl asks for.
// includes port/lanes.cl

#if SUB_GROUP_API == PTX_WARPS

INLINE void sub_group_sync(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// The instruction uses only the low five bits of the lane.
INLINE uint native_read(uint value, uint lane) {
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
    return result;
}

INLINE lane_mask native_vote(bool condition) {
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)condition));
    return lanes;
}

// The eight votes form one block of assembly. The compiler would use a select where a predicated `not` is enough, and
// it is slow to build many small blocks.
#define HAS_NATIVE_MATCH
#define MATCH_BIT(word, bit)         \
    "and.b32 alike, " word ", " #bit \
    "; setp.ne.u32 set, alike, 0;"   \
    "vote.sync.ballot.b32 alike, set, 0xffffffff; @!set not.b32 alike, alike; and.b32 lanes, lanes, alike;"

// The high bits are taken from a copy. The assembler would otherwise test all bits in one instruction, which fills
// every predicate register, and CUDA 13's then fails to allocate those in some kernels.
INLINE lane_mask native_match(uint byte) {
    uint lanes;
    // clang-format off
    __asm__ volatile("{ .reg .pred set; .reg .b32 alike, lanes; mov.b32 lanes, 0xffffffff;"
                     MATCH_BIT("%1", 1) MATCH_BIT("%1", 2) MATCH_BIT("%1", 4) MATCH_BIT("%1", 8)
                     MATCH_BIT("%2", 256) MATCH_BIT("%2", 512) MATCH_BIT("%2", 1024) MATCH_BIT("%2", 2048)
                     "mov.b32 %0, lanes; }" : "=r"(lanes) : "r"(byte), "r"(byte * 0x10010));
    // clang-format on
    return lanes;
}

#endif
)opencl"};

inline constexpr kernel_file port_shared_word{"port/shared_word.cl", {&port_fence}, R"opencl(// Words of global memory that several work-groups use during one launch. Each access is a relaxed atomic one: it is
// never torn, and it eventually sees the writes of other work-groups. It orders no other memory, so a word must carry
// its own flag, or a kiln_fence must stand between it and the memory that it guards.
//
// Prelude: SHARED_WORD_BYTES, which is 4 or 8; optionally PAUSE_NANOSECONDS, the length of shared_pause.
// includes port/fence.cl

// Sleeps, to give other work-groups time to write. Only NVIDIA's GPUs can sleep, from sm_70 on.
#if PORT_NVIDIA && defined(PAUSE_NANOSECONDS)
INLINE void shared_pause(void) { __asm__ volatile("nanosleep.u32 %0;" : : "r"(PAUSE_NANOSECONDS)); }
#else
INLINE void shared_pause(void) {}
#endif

#if SHARED_WORD_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong shared_word;
#define SHARED_ATOMIC(operation) atom_##operation
#else
typedef uint shared_word;
#define SHARED_ATOMIC(operation) atomic_##operation
#endif

#if PORT_NVIDIA
// PTX defines a volatile access as a relaxed one, which is all that is asked here, at a fraction of an atomic's cost.
INLINE shared_word shared_load(global shared_word* word) { return *(global volatile shared_word*)word; }
INLINE void shared_store(global shared_word* word, shared_word value) { *(global volatile shared_word*)word = value; }
#else
INLINE shared_word shared_load(global shared_word* word) { return SHARED_ATOMIC(add)(word, 0); }
INLINE void shared_store(global shared_word* word, shared_word value) { SHARED_ATOMIC(xchg)(word, value); }
#endif
)opencl"};

inline constexpr kernel_file port_stream{"port/stream.cl", {&port_prefetch}, R"opencl(// Writes whole cache lines past a CPU's caches, so that they are not read from memory first.
//
// Prelude: what port/prefetch.cl asks for.
// includes port/prefetch.cl

// `to` must be aligned to a line. A kernel that has streamed calls finish_streams before it ends, since such stores are
// not ordered with the others.
#if PORT_CPU && defined(__clang__) && defined(__x86_64__)
#define CAN_STREAM 1
#define STREAM_LINE(to, line) __builtin_nontemporal_store(line, (global uint16*)(to))
INLINE void finish_streams(void) { __builtin_ia32_sfence(); }
#else
#define CAN_STREAM 0
#define STREAM_LINE(to, line) (*(global uint16*)(to) = (line))
INLINE void finish_streams(void) {}
#endif

// Copies whole, aligned cache lines. For anything else it returns false, and does nothing.
INLINE bool try_stream(global void* to, global const void* from, size_t bytes) {
    if (!CAN_STREAM || ((size_t)to | (size_t)from | bytes) % CACHE_LINE != 0) return false;
    for (size_t i = 0; i != bytes / CACHE_LINE; ++i)
        STREAM_LINE((global uint16*)to + i, ((global const uint16*)from)[i]);
    return true;
}
)opencl"};

inline constexpr kernel_file port_sub_group{"port/sub_group.cl", {&port_amd_wave, &port_extension_sub_group, &port_local_sub_group, &port_ptx_warp}, R"opencl(// A sub-group is SUB_GROUP_SIZE work-items with consecutive local_id(), which are called its lanes. It is what NVIDIA
// calls a warp and AMD a wave. Where a device offers none, the width is only logical, and local memory stands in.
//
//     sub_group_sync()                        orders the lanes' accesses to local memory
//     sub_group_read(storage, value, lane)    returns the value of another lane, which counts modulo the width
//     sub_group_vote(storage, condition)      returns a mask of the lanes in which the condition holds
//     sub_group_match(storage, byte)          returns a mask of the lanes that have the same byte as this one
//
// All lanes must make each call together. Unless SUB_GROUPS_ARE_INDEPENDENT, so must the whole work-group.
//
// Prelude: what port/lanes.cl asks for.
// includes port/amd_wave.cl
// includes port/extension_sub_group.cl
// includes port/local_sub_group.cl
// includes port/ptx_warp.cl

#if SUB_GROUPS_ARE_INDEPENDENT

#ifndef HAS_NATIVE_MATCH
INLINE lane_mask native_match(uint byte) {
    lane_mask lanes = ALL_LANES;
    UNROLL
    for (uint bit = 1; bit < 256; bit *= 2) {
        const bool is_set = (byte & bit) != 0;
        lanes &= native_vote(is_set) ^ (is_set ? 0 : ALL_LANES);
    }
    return lanes;
}
#endif

INLINE uint sub_group_read(local sub_group_storage* storage, uint value, uint lane) {
    return (void)storage, native_read(value, lane);
}
INLINE lane_mask sub_group_vote(local sub_group_storage* storage, bool condition) {
    return (void)storage, native_vote(condition);
}
INLINE lane_mask sub_group_match(local sub_group_storage* storage, uint byte) {
    return (void)storage, native_match(byte);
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

// NVIDIA's compiler does not work out that an index which is a sum cannot wrap around, so it has to be told.
#if PORT_NVIDIA
#define ASSUME(condition) __builtin_assume(condition)
#else
#define ASSUME(condition)
#endif

INLINE index_t opaque_index(index_t index) { return INDEX_BYTES == 4 ? opaque_value((uint)index) : index; }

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

// NVIDIA's compiler merges the like ends of two branches, which costs the usual branch its constant addresses. This
// goes at the end of one of them.
INLINE void keep_branch_apart(void) {
#if PORT_NVIDIA
    __asm__ volatile("" ::: "memory");
#endif
}

// pocl goes wrong on some branches around barriers, although the whole work-group takes the same side. It also puts
// barriers of its own into loops that only some work-items reach. The host then defines FRAGILE_BARRIERS, and branches
// that only save time are not taken.
#ifdef FRAGILE_BARRIERS
#define TAKES_SHORT_CUTS 0
#else
#define TAKES_SHORT_CUTS 1
#endif

// If the last barrier of a kernel or of a loop's body stands in a branch, pocl 5.0 can crash or go wrong in what
// follows. Such code calls this after the branch.
INLINE void end_barriers(void) {
    if (!TAKES_SHORT_CUTS) barrier(CLK_LOCAL_MEM_FENCE);
}

// This is sub_sat, which NVIDIA's compiler works out in twice the bits.
#define EXCESS(a, b) (max((a), (b)) - (b))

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
