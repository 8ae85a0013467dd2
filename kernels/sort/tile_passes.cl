// Estimates how many radix passes sort/tile_sort.cl needs to leave few ties. Two are enough for keys that are spread
// evenly, but floats and Morton codes crowd into a few of the values of their top bits.
//
// Some of the keys are probes. Each exchanges a tag with a slot of a hash table, and so meets the last that came there.
// A key's top bits decide the slot and the high half of the tag, and all its bits the low half. The table is never
// cleared, but lies where the keys will be staged, so that no later sort of them finds it. A salt keeps other old tags
// from matching, and a wrong estimate only costs time.
//
// Prelude: what sort/tile.cl asks for.
#include "group/extremes.cl"
#include "sort/tile.cl"

#define ROUNDS_PER_PROBE 5
#define PROBED_ROUNDS ((ITEMS_PER_THREAD + ROUNDS_PER_PROBE - 1) / ROUNDS_PER_PROBE)

// Long keys often come in short runs that share a high word, as a mesh's edges do, and those are cheap to sort. So
// their probes form several classes by lane, and meet only their own.
#define CLASSES (KEY_DIGITS > 4 ? 8 : 1)
#define RARE (CLASSES > 1 ? 100 : 20)  // Ties are rare if they are one in so many probes.

INLINE uint hash_of(bits_t bits) { return ((uint)bits ^ (uint)((ulong)bits >> 32) * 0x85ebca77) * 0x9e3779b1; }

// How many probes met another that differs only below `shift`, and how many met an equal one.
typedef struct {
    uint ties, equals;
} meetings;

// This is also a barrier.
INLINE meetings count_meetings(local tile_storage* storage, group_votes* votes, CAPTURES(key) key, share own,
                               const sort_key_t* keys, bits_t least, uint shift) {
    const uint salt = (CLASSES * shift + own.first % CLASSES + hash_of(least)) * 0x2c1b3c6d;
    const uint slots = own.size * (uint)sizeof(sort_key_t) / 4;
    uint counts = 0;
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; i += ROUNDS_PER_PROBE) {
        const bits_t bits = kiln_key(key, keys[i]) - least;
        const uint top = hash_of(bits >> shift) + salt, tag = top << 16 | hash_of(bits) >> 16;
        if (!is_held(own, i)) continue;
        const uint difference = tag ^ atomic_xchg(&storage->staged.tags[mul_hi(top, slots)], tag);
        counts += difference == 0 ? 1 << 16 : difference <= 0xffff;
    }
    counts = group_add(votes, counts);
    return (meetings){counts & 0xffff, counts >> 16};
}

// Returns no more than `most`.
INLINE uint estimate_passes(local tile_storage* storage, group_votes* votes, CAPTURES(key) key, share own,
                            const sort_key_t* keys, extremes range, uint most) {
    const uint width = bit_width(range.greatest - range.least);
    const uint probes = own.size * PROBED_ROUNDS / ITEMS_PER_THREAD;
    uint passes = FIRST_PASSES;
    NO_UNROLL
    for (uint before = 0; passes < most && 8 * passes < width && probes >= 32; ++passes) {
        const meetings met = count_meetings(storage, votes, key, own, keys, range.least, width - 8 * passes);
        // A single key among the copies of a frequent one defeats the insertion sort, and the probes would miss it.
        const bool has_other_keys = met.ties != 0 || met.equals < probes - probes / 8;
        const bool may_hide_ties = passes < 2 * FIRST_PASSES && met.equals > probes / 16 && has_other_keys;
        // An insertion sort beats one more pass if the ties are rare, and several if they come in small groups.
        if (!may_hide_ties && met.ties <= probes / (passes == FIRST_PASSES ? RARE : 64)) break;
        if (KEY_DIGITS <= 4) return KEY_DIGITS;  // The last pass costs less than another estimate and its ties.
        const bool has_small_groups = passes == FIRST_PASSES + 1 && 4 * met.ties > 3 * before && before <= probes / 6;
        if (!may_hide_ties && has_small_groups) return FIRST_PASSES;
        before = met.ties;
    }
    return passes;
}
