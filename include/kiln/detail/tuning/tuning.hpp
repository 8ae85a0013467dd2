// The constants that decide speed, never results. A kind of device starts from the defaults and overrides what differs.
// These are wishes: a strategy shrinks them to the device's limits.
#pragma once

#include <kiln/detail/device/profile.hpp>
#include <kiln/reverse_variant.hpp>

#include <cstddef>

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

    reverse_variant reverse = reverse_variant::local_tile;
    tile_shape reverse_tile{128, 2};  // in 16-byte packs

    tile_shape sort_single_tile{256, 16};
    tile_shape sort_keys{256, 24};
    tile_shape sort_pairs{256, 24};
    std::size_t sort_stripes_per_unit = 12;
    std::size_t sort_histogram_groups_per_unit = 6;

    std::size_t cpu_sort_alone_items = std::size_t{1} << 15;    // up to here one thread sorts it all
    std::size_t cpu_sort_bucket_bytes = std::size_t{64} << 10;  // the size aimed for
    std::size_t cpu_sort_cached_bytes = std::size_t{1} << 20;   // a larger bucket is split again
    std::size_t cpu_sort_max_bucket_bits = 10;

    tile_shape merge_tile{256, 17};  // for 4-byte items; larger ones get fewer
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

inline tuning tuning_for(const profile& device) {
    tuning result;
    switch (device.kind) {
        case device_kind::gpu:
            break;
        case device_kind::nvidia:
            result.sort_keys = result.sort_pairs = {256, 30};
            break;
        case device_kind::cpu:
            result.pack_tile = {1, 4096};
            result.reverse = reverse_variant::global;
            result.miniball_register_bytes = 0;  // the first-level cache does as well, with one build for all counts
            result.miniball_large_group_size = 1;
            result.miniball_points_per_round = std::size_t{1} << 14;
            break;
    }
    return result;
}

}  // namespace kiln::detail
