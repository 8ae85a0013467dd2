// The twins are the kernels of the two whole examples, written by hand with no bounds checks. Each is both OpenCL C and
// CUDA, so that the two peers do the same work. This file spells what differs between those languages.
//
// Prelude: IS_NVIDIA, for OpenCL.
#define GROUP_SIZE 256
#define ALIGNED __attribute__((aligned(16)))

#ifdef __CUDACC__

#define KERNEL __global__ __launch_bounds__(GROUP_SIZE)
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define INPUT(type) const type* __restrict__
#define OUTPUT(type) type* __restrict__

typedef unsigned char uchar;
typedef unsigned int uint;
typedef unsigned long long wide_word;

FUNCTION int own_index() { return blockIdx.x * GROUP_SIZE + threadIdx.x; }
FUNCTION int leading_zeros(wide_word word) { return __clzll(word); }
FUNCTION uint high_product(uint a, uint b) { return __umulhi(a, b); }
FUNCTION int add_one(int* place) { return atomicAdd(place, 1); }
FUNCTION void add_float(float* place, float value) { atomicAdd(place, value); }
FUNCTION void device_fence() { __threadfence(); }

#else

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL global
#define INPUT(type) global const type* restrict
#define OUTPUT(type) global type* restrict

typedef ulong wide_word;

FUNCTION int own_index(void) { return get_global_id(0); }
FUNCTION int leading_zeros(wide_word word) { return clz(word); }
FUNCTION uint high_product(uint a, uint b) { return mul_hi(a, b); }
FUNCTION int add_one(global int* place) { return atomic_inc(place); }

#if IS_NVIDIA
FUNCTION void add_float(global float* place, float value) {
    __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(place), "f"(value) : "memory");
}

FUNCTION void device_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }
#else
FUNCTION void add_float(global float* place, float value) {
    volatile global uint* const bits = (volatile global uint*)place;
    for (uint seen = *bits, old = ~seen; seen != old;) {
        old = seen;
        seen = atomic_cmpxchg(bits, old, as_uint(as_float(old) + value));
    }
}

#if defined(__x86_64__) || defined(__aarch64__)
FUNCTION void device_fence(void) { __sync_synchronize(); }
#else
FUNCTION void device_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
#endif
#endif

#endif

typedef struct {
    float x, y, z;
} Vec;
