// One block of Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011).
// The counter's low half is `block` and its high half is `stream`. include/kiln/random.hpp has the same for the host.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

INLINE uint4 kiln_philox(ulong seed, ulong stream, ulong block) {
    uint4 words = (uint4)((uint)block, (uint)(block >> 32), (uint)stream, (uint)(stream >> 32));
    uint low_key = (uint)seed, high_key = (uint)(seed >> 32);
    UNROLL
    for (int done = 0; done < 10; ++done) {
        words = (uint4)(mul_hi(words.z, 0xcd9e8d57U) ^ words.y ^ low_key, words.z * 0xcd9e8d57U,
                        mul_hi(words.x, 0xd2511f53U) ^ words.w ^ high_key, words.x * 0xd2511f53U);
        low_key += 0x9e3779b9U;
        high_key += 0xbb67ae85U;
    }
    return words;
}
