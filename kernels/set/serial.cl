// The set operations with a work-item for each part, which suits CPUs, and items too large for a tile. A core cannot
// predict which items are kept, so its steps have no branch, and take far longer than a copy. Each part is therefore
// walked once, into scratch with room for stride + 1 items, and copied from there when its position is known.
//
// Prelude: HAS_OUTPUT, which is 0 if the items are only counted; the function `store`, of a position and an item; and
// what set/path.cl asks for.
#include "set/path.cl"

#define STAGE_PARAMETERS global index_t *positions, global index_t *sizes, global item_t *staged

KERNEL void stage_parts(PART_PARAMETERS, STAGE_PARAMETERS) {
    BIND(less);
    BIND_RANGES;
    if ((ulong)global_id() * stride >= (ulong)ranges.a_size + b_size) return;
    const two_ranges own = part_between(ranges, cuts + global_id(), stride + 1);
    global item_t* kept = staged + (HAS_OUTPUT ? global_id() * ((size_t)stride + 1) : 0);
    size_t i = 0, j = 0, listed = 0;
    while (i < own.a_size && j < own.b_size) {
        const item_t x = own.a[i], y = own.b[j];
        const bool takes_a = !kiln_less(less, y, x), takes_b = !kiln_less(less, x, y) | !takes_a;
        if (HAS_OUTPUT) kept[listed] = takes_a ? x : y;
        listed += kept_steps >> (takes_a * TAKES_A + takes_b * TAKES_B) & 1;
        i += takes_a;
        j += takes_b;
    }

    const bool is_a_left = i < own.a_size;
    global const item_t* rest = is_a_left ? own.a + i : own.b + j;
    const size_t left = (kept_steps >> (is_a_left ? TAKES_A : TAKES_B) & 1) * (own.a_size - i + own.b_size - j);
    for (size_t k = 0; HAS_OUTPUT && k < left; ++k) kept[listed + k] = rest[k];
    positions[global_id()] = sizes[global_id()] = (index_t)(listed + left);
}

KERNEL void store_parts(PARAMETERS(store), COUNT_PARAMETERS, index_t b_size, index_t stride, STAGE_PARAMETERS) {
    BIND(store);
    BIND_COUNT;
    if ((ulong)global_id() * stride >= (ulong)count + b_size) return;
    global const item_t* kept = staged + global_id() * ((size_t)stride + 1);
    const ulong position = positions[global_id()], size = sizes[global_id()];
    for (ulong k = 0; k < size; ++k) kiln_store(store, position + k, kept[k]);
}
