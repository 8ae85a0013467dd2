// The constants of the histogram engine, on a GPU.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct histogram_tuning {
    tile_shape tile{256, 16};  // This is for 4-byte items. Larger ones get fewer.
    std::size_t groups_per_unit = 4;
    std::size_t table_bytes = std::size_t{32} << 10;
    std::size_t most_copies = 32;  // Local memory has this many banks.

    explicit histogram_tuning(tuning_store& store) {
        if (store.applies("vendor nvidia")) tile = {512, 16};
    }
};

}  // namespace kiln::detail
