// Generated from kernels/scan/tile.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/reduce/tile.hpp>
#include <kiln/detail/kernels/scan/hooks.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file scan_tile{"scan/tile.cl", {&reduce_tile, &scan_hooks}, R"opencl(// The second half of a tile's scan on a GPU, after reduce/tile.cl has totalled it. Each work-item turns its row of
// values into prefixes. It then stores the items that it loaded, so neighbours write neighbouring places.
// includes reduce/tile.cl
// includes scan/hooks.cl

// `before` is the total before the tile.
INLINE void store_tile(local tile_storage* storage, scan_hooks hooks, stripe tile, const item_t* items, total_t before,
                       group_totals totals) {
    total_t running = join(hooks.combine, before, totals.lower);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const value_t next = own_row(storage)[k];
        if (row_has(tile, k)) own_row(storage)[k] = advance(hooks, &running, next);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint k = 0; k < ITEMS_PER_THREAD; ++k) {
        const uint place = k * GROUP_SIZE + local_id();
        const value_t prefix = storage->values[place];
        if (place < size_of_tile(tile) && kiln_is_stored(hooks.is_stored, items[k])) {
            kiln_store(hooks.store, item_index(tile.first, k), items[k], prefix);
        }
    }
}
)opencl"};

}  // namespace kiln::detail::kernels
