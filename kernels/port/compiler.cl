// How to ask each compiler for inlining, unrolling and a fixed work-group size.
//
// Prelude: index_t, GROUP_SIZE, and the device facts PORT_CPU, PORT_NVIDIA and PORT_PLAIN (each 0 or 1), which
// only port/ reads. A program that uses teams also has SUB_GROUP_API and SUB_GROUP_SIZE. Any may have MOST_REGISTERS.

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

// A CPU runs the kernels with teams only to stand in for a GPU, and unrolling them multiplies its build time.
#if PORT_CPU && defined(SUB_GROUP_SIZE)
#define UNROLL _Pragma("nounroll")
#else
#define UNROLL _Pragma("unroll")
#endif
#define NO_UNROLL _Pragma("unroll 1")  // for rare loops, which would only lengthen the build

// For a loop whose unrolled body makes the vectors, or that is better without any. Clang would rather gather a lane
// from each of several rounds, at as little as a third of the speed.
#if PORT_CPU && defined(__clang__)
#define NO_VECTORIZE _Pragma("clang loop vectorize(disable) interleave(disable)")
#else
#define NO_VECTORIZE
#endif

// SKIP_THE_REST ends an unrolled loop, under a condition that stays true. UNROLL_PARTLY is for a loop of unknown
// length. Clang for other GPUs may refuse to unroll the first with a `break`, and the second at all.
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
// NVIDIA ignores a limit on registers in a kernel that names its group size.
#define KERNEL kernel
INLINE uint local_id(void) { return (uint)get_local_id(0) % GROUP_SIZE; }
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
INLINE uint local_id(void) { return (uint)get_local_id(0); }
#endif

// The same value, which the compiler takes for another. What follows from it is then worked out again, not kept in
// registers.
INLINE uint disguised(uint value) {
#if PORT_NVIDIA
    __asm__ volatile("" : "+r"(value));
#endif
    return value;
}

// The same for a pointer, which the compiler would otherwise keep as a base and an offset, to add at each use.
INLINE global void* disguised_pointer(global void* pointer) {
#if PORT_NVIDIA
    __asm__ volatile("" : "+l"(pointer));
#endif
    return pointer;
}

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
