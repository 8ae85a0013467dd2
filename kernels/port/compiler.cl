// Asks each compiler in its own way for inlining, unrolling and a fixed work-group size, and numbers the work-items.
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
