// The constants of the set operations, on a GPU.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct set_tuning {
    tile_shape tile{128, 23};  // This is for 4-byte items. Larger ones get fewer.
    std::size_t parts_ahead = 128;

    explicit set_tuning(tuning_store& /*store*/) {}
};

}  // namespace kiln::detail
