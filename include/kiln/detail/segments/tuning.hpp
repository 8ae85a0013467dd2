// The constants of the calls on segments.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct segments_tuning {
    tile_shape tile{256, 15};  // This is for a reduction of 4-byte values. Larger ones get fewer.
    std::size_t expand_groups_per_unit = 16;

    explicit segments_tuning(tuning_store& store) {
        if (store.applies("vendor nvidia")) tile = {256, 31};
    }
};

}  // namespace kiln::detail
