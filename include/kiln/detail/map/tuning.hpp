// The constants of the map engine.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct map_tuning {
    tile_shape tile{256, 8};                  // This is for 4-byte values. Larger ones get fewer.
    std::size_t each_index_group_size = 256;  // This is for the kernels that take one index in each work-item.

    explicit map_tuning(tuning_store& store) {
        if (store.applies("vendor nvidia")) tile = {256, 4};
        if (store.applies("cpu")) tile = {1, 16};
        store.read("map_tile", tile);
        store.read("map_group_size", each_index_group_size);
    }
};

}  // namespace kiln::detail
