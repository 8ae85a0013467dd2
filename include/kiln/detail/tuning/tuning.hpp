// The constants that decide speed, never results: their defaults, what differs on some devices, and what a tuning file
// may make of them. They are wishes, which a strategy shrinks to the device's limits.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/profile.hpp>
#include <kiln/detail/tuning/field.hpp>
#include <kiln/detail/tuning/scopes.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace kiln::detail {

/// How a work-group's share of the data is laid out.
struct tile_shape {
    std::size_t group_size = 1;
    std::size_t items_per_thread = 1;

    std::size_t size() const { return group_size * items_per_thread; }
};

struct tuning {
    std::size_t map_group_size = 256;  // kernels whose work-items do not cooperate
    tile_shape pack_tile{256, 1};      // the same, for those that move 16-byte packs

    std::size_t reverse_uses_local_tile = 1;
    tile_shape reverse_tile{128, 2};  // in 16-byte packs

    tile_shape map_tile{256, 8};  // these five are for 4-byte values; larger ones get fewer
    tile_shape search_tile{256, 2};
    tile_shape reduce_tile{256, 15};
    tile_shape scan_tile{256, 15};
    tile_shape compact_tile{256, 24};
    std::size_t scan_registers = 256;  // as sort_keys_registers, for the single passes
    std::size_t look_back_pause = 0;   // in nanoseconds; NVIDIA's GPUs before sm_70 cannot
    std::size_t reduce_stripes_per_unit = 16;
    std::size_t scan_stripes_per_unit = 12;
    std::size_t items_per_total_byte = 64;  // at least, in a stripe, which keeps the totals under 2% of any input
    std::size_t cpu_least_stripe = std::size_t{1} << 15;   // less is not worth another core's time
    std::size_t find_first_window = std::size_t{1} << 23;  // as costly to read as the host is to ask

    std::size_t sort_ranks_hastily = 0;  // pays only where a local atomic serves its lanes in order
    tile_shape sort_single_tile{256, 16};
    std::size_t sort_merged_tiles = 8;  // the number aimed for, in an input of a few tiles
    std::size_t sort_most_merged_tiles = 8;
    tile_shape sort_keys{256, 24};
    tile_shape sort_pairs{256, 24};
    std::size_t sort_keys_registers = 256;  // limits for each work-item, which only NVIDIA's compiler takes
    std::size_t sort_pairs_registers = 256;
    std::size_t sort_stripes_per_unit = 12;
    std::size_t sort_key_bytes_per_count_byte = 10;  // at least, in a stripe, which bounds the scratch
    std::size_t sort_histogram_groups_per_unit = 6;

    std::size_t cpu_sort_alone_items = std::size_t{1} << 16;    // up to here one thread sorts it all
    std::size_t cpu_sort_rounds_items = std::size_t{1} << 18;   // with more for each thread, crowded buckets are shared
    std::size_t cpu_sort_bucket_bytes = std::size_t{64} << 10;  // the size aimed for
    std::size_t cpu_sort_cached_bytes = std::size_t{4} << 20;   // a larger bucket is split again
    std::size_t cpu_sort_desk_bytes = std::size_t{512} << 10;   // of scratch that stays in one core's cache
    std::size_t cpu_sort_max_bucket_bits = 10;

    tile_shape merge_tile{256, 17};  // for 4-byte items; larger ones get fewer
    tile_shape segment_tile{256, 17};
    std::size_t segment_groups_per_unit = 16;
    std::size_t cpu_merge_least_chunk = std::size_t{1} << 12;

    std::size_t miniball_group_size = 64;
    std::size_t miniball_register_bytes = 384;  // of points that one work-item holds
    std::size_t miniball_largest_crew = 32;
    std::size_t miniball_most_points_per_item = 256;  // a set with more for each of its crew is large
    std::size_t miniball_large_group_size = 256;
    std::size_t miniball_most_large_points = std::size_t{1} << 15;  // a set with more may be huge
    std::size_t miniball_groups_per_unit = 2;
    std::size_t miniball_least_chunks = 32;  // of a huge set
    std::size_t miniball_least_rounds = 5;
    std::size_t miniball_points_per_round = std::size_t{1} << 22;  // as costly to read as an idle round is to launch
    std::size_t cpu_miniball_lane_bytes = std::size_t{96} << 10;
};

/// Each scope changes only what differs from the wider ones.
KILN_DETAIL_COLD inline void tune_for_scope(tuning& tuned, const std::string& scope) {
    if (scope == "vendor nvidia") {
        tuned.map_tile = {256, 4};
        tuned.reduce_tile = tuned.scan_tile = {256, 31};
        tuned.reduce_stripes_per_unit = 32;
        tuned.compact_tile = {256, 36};
        tuned.scan_registers = 48;  // five groups on each multiprocessor
        tuned.sort_ranks_hastily = 1;
        tuned.sort_single_tile = {256, 24};
        tuned.sort_most_merged_tiles = 24;
        tuned.sort_keys = tuned.sort_pairs = {256, 38};
        tuned.sort_keys_registers = 64;  // four groups on each multiprocessor
        tuned.sort_pairs_registers = 128;
    } else if (scope == "architecture sm_90") {
        tuned.look_back_pause = 700;
    } else if (scope == "cpu") {
        tuned.pack_tile = {1, 4096};
        tuned.reverse_uses_local_tile = 0;
        tuned.map_tile = tuned.search_tile = {1, 16};
        tuned.reduce_tile = tuned.scan_tile = {1, 32};
        tuned.find_first_window = std::size_t{1} << 15;
        tuned.miniball_register_bytes = 0;  // the first-level cache does as well, with one build for all counts
        tuned.miniball_large_group_size = 1;
        tuned.miniball_points_per_round = std::size_t{1} << 14;
    }
}

/// The constants that a tuning file may set. Every combination within these ranges must work on every device.
/// The radix sorts stop at a work-item for each digit: pocl 3.1 aborts or sorts wrongly with larger groups.
inline constexpr std::array tuning_fields = {
    KILN_DETAIL_FIELD(map_group_size, powers_of_two(1, 1024), ""),
    KILN_DETAIL_FIELD(pack_tile.group_size, powers_of_two(1, 1024), "sequence"),
    KILN_DETAIL_FIELD(pack_tile.items_per_thread, powers_of_two(1, 4096), "sequence"),
    KILN_DETAIL_FIELD(reverse_uses_local_tile, numbers(0, 1), "reverse"),
    KILN_DETAIL_FIELD(reverse_tile.group_size, powers_of_two(16, 1024), "gpu reverse"),
    KILN_DETAIL_FIELD(reverse_tile.items_per_thread, powers_of_two(1, 16), "gpu reverse"),
    KILN_DETAIL_FIELD(map_tile.group_size, powers_of_two(1, 1024), "gpu transform"),
    KILN_DETAIL_FIELD(map_tile.items_per_thread, numbers(1, 32), "transform"),
    KILN_DETAIL_FIELD(search_tile.group_size, powers_of_two(1, 1024), ""),
    KILN_DETAIL_FIELD(search_tile.items_per_thread, powers_of_two(1, 32), ""),
    KILN_DETAIL_FIELD(reduce_tile.group_size, powers_of_two(1, 512), "gpu reduce"),
    KILN_DETAIL_FIELD(reduce_tile.items_per_thread, numbers(1, 32), "gpu reduce"),
    KILN_DETAIL_FIELD(reduce_stripes_per_unit, numbers(1, 64), "reduce"),
    KILN_DETAIL_FIELD(scan_tile.group_size, powers_of_two(1, 512), "gpu scan"),
    KILN_DETAIL_FIELD(scan_tile.items_per_thread, numbers(1, 32), "gpu scan"),
    KILN_DETAIL_FIELD(scan_registers, numbers(32, 256), ""),
    KILN_DETAIL_FIELD(compact_tile.group_size, powers_of_two(1, 512), ""),
    KILN_DETAIL_FIELD(compact_tile.items_per_thread, numbers(1, 48), ""),
    KILN_DETAIL_FIELD(scan_stripes_per_unit, numbers(1, 64), "gpu scan"),
    KILN_DETAIL_FIELD(cpu_least_stripe, powers_of_two(64, 1 << 24), ""),
    KILN_DETAIL_FIELD(find_first_window, powers_of_two(1, 1 << 30), ""),
    KILN_DETAIL_FIELD(sort_single_tile.group_size, powers_of_two(64, 256), "gpu small sort"),
    KILN_DETAIL_FIELD(sort_single_tile.items_per_thread, numbers(1, 32), "gpu small sort"),
    KILN_DETAIL_FIELD(sort_merged_tiles, powers_of_two(2, 64), ""),
    KILN_DETAIL_FIELD(sort_most_merged_tiles, numbers(1, 64), ""),
    KILN_DETAIL_FIELD(sort_ranks_hastily, numbers(0, 1), "gpu sort"),
    KILN_DETAIL_FIELD(sort_keys_registers, powers_of_two(64, 256), "gpu sort"),
    KILN_DETAIL_FIELD(sort_pairs_registers, powers_of_two(64, 256), "gpu sort_by_key"),
    KILN_DETAIL_FIELD(sort_keys.group_size, powers_of_two(64, 256), "gpu sort"),
    KILN_DETAIL_FIELD(sort_keys.items_per_thread, numbers(4, 48), "gpu sort"),
    KILN_DETAIL_FIELD(sort_pairs.group_size, powers_of_two(64, 256), "gpu sort_by_key"),
    KILN_DETAIL_FIELD(sort_pairs.items_per_thread, numbers(4, 48), "gpu sort_by_key"),
    KILN_DETAIL_FIELD(sort_stripes_per_unit, numbers(1, 64), "gpu sort"),
    KILN_DETAIL_FIELD(sort_histogram_groups_per_unit, numbers(1, 64), "gpu sort"),
    KILN_DETAIL_FIELD(cpu_sort_alone_items, powers_of_two(64, 1 << 22), "cpu small sort"),
    KILN_DETAIL_FIELD(cpu_sort_rounds_items, powers_of_two(1, 1 << 30), ""),
    KILN_DETAIL_FIELD(cpu_sort_bucket_bytes, powers_of_two(256, 1 << 24), "cpu sort"),
    KILN_DETAIL_FIELD(cpu_sort_cached_bytes, powers_of_two(256, 1 << 30), ""),
    KILN_DETAIL_FIELD(cpu_sort_desk_bytes, powers_of_two(64, 1 << 24), "cpu sort_by_key"),
    KILN_DETAIL_FIELD(cpu_sort_max_bucket_bits, numbers(2, 11), "cpu sort"),
    KILN_DETAIL_FIELD(merge_tile.group_size, powers_of_two(32, 512), "gpu sort_by_comparator"),
    KILN_DETAIL_FIELD(merge_tile.items_per_thread, numbers(1, 31), "gpu sort_by_comparator"),
    KILN_DETAIL_FIELD(segment_tile.group_size, powers_of_two(32, 512), "gpu segmented_sort"),
    KILN_DETAIL_FIELD(segment_tile.items_per_thread, numbers(1, 31), "gpu segmented_sort"),
    KILN_DETAIL_FIELD(segment_groups_per_unit, numbers(1, 64), ""),
    KILN_DETAIL_FIELD(cpu_merge_least_chunk, powers_of_two(1, 1 << 22), ""),
    KILN_DETAIL_FIELD(miniball_group_size, powers_of_two(1, 256), "gpu miniball"),
    KILN_DETAIL_FIELD(miniball_register_bytes, numbers(0, 768), ""),
};

/// What Kiln itself knows of a device, without the tuning file.
KILN_DETAIL_COLD inline tuning tuning_for(const profile& device) {
    tuning result;
    for (const std::string& scope : scopes_of(device)) tune_for_scope(result, scope);
    return result;
}

}  // namespace kiln::detail
