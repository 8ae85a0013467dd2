// The constants of the reduce engine.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct reduce_tuning {
    tile_shape tile{256, 15};  // This is for 4-byte values. Larger ones get fewer.
    std::size_t chunks_per_unit = 16;
    /// Up to this many items, more chunks than run at once would cost more in their totals than they gain in balance.
    std::size_t most_short_items = 0;
    std::size_t short_chunks_per_unit = 2;
    /// A search for the host first reads this many elements, which takes about as long as sending it a result.
    std::size_t first_search_window = std::size_t{1} << 23;

    explicit reduce_tuning(tuning_store& store) {
        if (store.applies("vendor nvidia")) {
            tile = {512, 31};
            chunks_per_unit = 12;
            most_short_items = std::size_t{1} << 26;
        }
        if (store.applies("cpu")) {
            tile = {1, 32};
            first_search_window = std::size_t{1} << 15;
        }
        store.read("reduce_tile", tile);
        store.read("reduce_stripes_per_unit", chunks_per_unit);
        store.read("find_first_window", first_search_window);
    }

    std::size_t chunks_per_unit_for(std::size_t count) const {
        return count <= most_short_items ? (std::min)(short_chunks_per_unit, chunks_per_unit) : chunks_per_unit;
    }
};

}  // namespace kiln::detail
