// The constants and the tile of the segmented sort on a GPU.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/merge/tile.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct segmented_sort_tuning {
    tile_shape tile{256, 17};  // This is for 4-byte items. Larger ones get fewer.
    std::size_t groups_per_unit = 16;

    explicit segmented_sort_tuning(tuning_store& store) {
        store.read("segment_tile", tile);
        store.read("segment_groups_per_unit", groups_per_unit);
    }
};

/// Its group size is a power of two.
inline tile_shape fit_segment_tile(const target& target, std::size_t item_bytes) {
    tile_shape wish = target.tuning.get<segmented_sort_tuning>().tile;
    wish.group_size = power_of_two_within(target.group_size(wish.group_size));
    return fit_merge_tile(target, wish, item_bytes, 2 * target.index_bytes);
}

/// A short segment gets 1, 2, 4, ... work-items, up to a whole group. Returns how many such classes there are.
inline std::size_t size_classes(tile_shape shape) {
    std::size_t classes = 1;
    while ((std::size_t{1} << classes) <= shape.group_size) ++classes;
    return classes;
}

}  // namespace kiln::detail
