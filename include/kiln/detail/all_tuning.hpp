// Every algorithm's tuning constants, for the programs that list them all. No algorithm includes this.
#pragma once

#include <kiln/detail/group/pack.hpp>
#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/map/tuning.hpp>
#include <kiln/detail/merge/tile.hpp>
#include <kiln/detail/miniball/tuning.hpp>
#include <kiln/detail/reduce/tuning.hpp>
#include <kiln/detail/reverse/tile.hpp>
#include <kiln/detail/scan/tuning.hpp>
#include <kiln/detail/search/tuning.hpp>
#include <kiln/detail/segmented_sort/tile.hpp>
#include <kiln/detail/sort/cpu_tuning.hpp>
#include <kiln/detail/sort/tuning.hpp>

namespace kiln::detail {

/// Afterwards, the store's fields hold the values in force.
inline void read_all_constants(tuning_store& store) {
    store.get<chunk_tuning>();
    store.get<pack_tuning>();
    store.get<map_tuning>();
    store.get<reduce_tuning>();
    store.get<scan_tuning>();
    store.get<search_tuning>();
    store.get<merge_tuning>();
    store.get<gpu_sort_tuning>();
    store.get<cpu_sort_tuning>();
    store.get<segmented_sort_tuning>();
    store.get<reverse_tuning>();
    store.get<miniball_tuning>();
}

}  // namespace kiln::detail
