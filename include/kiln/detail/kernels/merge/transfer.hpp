// Generated from kernels/merge/transfer.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/merge/tile.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file merge_transfer{"merge/transfer.cl", {&merge_tile}, R"opencl(// Brings the two runs of a tile from global into local memory, and the merged tile back.
//
// Prelude: what merge/tile.cl asks for.
// includes merge/tile.cl

// A tile's input: `a_size` items at `a`, then those at `b`.
typedef struct {
    global const item_t *a, *b;
    uint a_size, size;
} tile_input;

INLINE item_t input_item(tile_input input, uint place) {
    return *(place < input.a_size ? input.a + place : input.b + (place - input.a_size));
}

INLINE void load_tile(local tile_storage* storage, tile_input input) {
    item_t fetched[ITEMS_PER_THREAD];
    UNROLL
    for (uint i = 0; i < ITEMS_PER_THREAD; ++i) {
        fetched[i] = input_item(input, min(i * GROUP_SIZE + local_id(), input.size - 1));
    }
    stage_fetched(storage, fetched);
}

INLINE void store_tile(local const tile_storage* storage, tile_input input, global item_t* output) {
    if (storage->is_broken) {
        for (uint i = local_id(); i < input.size; i += GROUP_SIZE) output[i] = input_item(input, i);
    } else if (input.size == TILE_SIZE) {
        UNROLL
        for (uint i = 0; i < TILE_SIZE; i += GROUP_SIZE) (output + local_id())[i] = storage->items[i + local_id()];
    } else {
        for (uint i = local_id(); i < input.size; i += GROUP_SIZE) output[i] = storage->items[i];
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
