// The constants and the tile of the reverse through local memory.
#pragma once

#include <kiln/detail/group/pack.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/tuning.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct reverse_tuning {
    std::size_t uses_local_tile = 1;
    tile_shape tile{128, 2};  // Its items are 16-byte packs.

    explicit reverse_tuning(tuning_store& store) {
        if (store.applies("cpu")) uses_local_tile = 0;
        store.read("reverse_uses_local_tile", uses_local_tile);
        store.read("reverse_tile", tile);
    }
};

/// Two tiles must fit local memory, each with a pack to spare.
inline tile_shape fit_reverse_tile(const target& target) {
    const tile_shape wish = target.tuning.get<reverse_tuning>().tile;
    const std::size_t packs = target.device.local_bytes / 2 / pack_bytes - 1;
    const std::size_t group_size = (std::min)(target.group_size(wish.group_size), packs);
    return {group_size, (std::min)(wish.items_per_thread, packs / group_size)};
}

inline std::size_t elements_in_tile(tile_shape tile, std::size_t element_bytes) {
    return tile.size() * pack_bytes / element_bytes;
}

}  // namespace kiln::detail
