// Workarounds for the faults and habits of particular drivers. Each comment names the driver and what goes wrong
// without the workaround. None of them changes a result on a driver that does not need it.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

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
