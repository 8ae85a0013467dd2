// The constants of the radix sorts for GPUs.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct gpu_sort_tuning {
    /// Ranking keys by a bare local atomic pays only where that serves a sub-group's lanes in their order.
    std::size_t ranks_by_atomics = 1;
    std::size_t logical_width = 32;  // This is for a device without sub-groups.
    std::size_t most_local_bytes = 64 << 10;

    // These are for a few tiles.
    tile_shape single_tile{256, 16};
    std::size_t merged_tiles = 8;  // An input aims for this many.
    std::size_t most_merged_tiles = 8;

    // These are for the sort by splitters, which uses the wide tile while that leaves the device with room.
    tile_shape splitter_tile{256, 36};
    tile_shape wide_splitter_tile{512, 16};
    std::size_t samples_per_bucket = 24;  // About one bucket in 25,000 then overflows.
    std::size_t most_splitter_keys = std::size_t{13} << 17;

    // These are for the sort from the top and for one sweep.
    tile_shape keys_tile{256, 38};
    tile_shape pairs_tile{256, 38};
    std::size_t chunks_per_unit = 3;  // A unit holds this many groups of a split.
    std::size_t data_bytes_per_table_byte = 40;
    std::size_t most_levels = 31;
    std::size_t histogram_groups_per_unit = 6;
    std::size_t most_swept_keys = SIZE_MAX;  // One sweep takes keys of 3 or 4 bytes up to these counts.
    std::size_t most_swept_pairs = std::size_t{5} << 20;
    std::size_t most_short_swept_keys = std::size_t{1} << 25;  // Up to here, a fallback gets more registers.
    std::size_t most_quick_build_keys = std::size_t{1} << 25;  // Up to here, a slow stand-in loses under 10 ms.

    // These are 0 or 1, and count only on a device whose work-groups may wait for each other.
    std::size_t joins_steps = 1;  // Levels that are seldom needed share a launch, and so do the passes of a fallback.
    std::size_t puts_off_long_builds = 1;

    // These limit each work-item's registers on NVIDIA. The first two are for one sweep.
    std::size_t keys_registers = 64;
    std::size_t pairs_registers = 128;
    std::size_t split_registers = 80;

    explicit gpu_sort_tuning(tuning_store& store) {
        if (store.applies("vendor nvidia")) {
            single_tile = {512, 10};
            most_merged_tiles = 24;
        }
        if (store.applies("vendor amd")) most_local_bytes = 32 << 10;  // A unit then holds at least two groups.
        if (store.applies("vendor intel")) {                           // More items would spill.
            single_tile = keys_tile = {256, 8};
            splitter_tile = wide_splitter_tile = pairs_tile = {256, 6};
        }
        store.read("sort_local_bytes", most_local_bytes);
        store.read("sort_ranks_hastily", ranks_by_atomics);
        store.read("sort_single_tile", single_tile);
        store.read("sort_merged_tiles", merged_tiles);
        store.read("sort_most_merged_tiles", most_merged_tiles);
        store.read("sort_splitter_tile", splitter_tile);
        store.read("sort_keys", keys_tile);
        store.read("sort_pairs", pairs_tile);
        store.read("sort_keys_registers", keys_registers);
        store.read("sort_pairs_registers", pairs_registers);
        store.read("sort_histogram_groups_per_unit", histogram_groups_per_unit);
        store.read("sort_stripes_per_unit", chunks_per_unit);
    }

    bool joins_steps_on(const device_profile& device) const { return device.groups_may_wait && joins_steps != 0; }
};

}  // namespace kiln::detail
