// The constants of the search engine.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

namespace kiln::detail {

struct search_tuning {
    tile_shape tile{256, 2};  // A work-item runs its searches side by side. Values over 8 bytes get fewer.

    explicit search_tuning(tuning_store& store) {
        if (store.applies("cpu")) tile = {1, 16};
        store.read("search_tile", tile);
    }
};

}  // namespace kiln::detail
