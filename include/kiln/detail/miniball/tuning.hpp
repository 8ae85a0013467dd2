// The constants of Miniball.
#pragma once

#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

struct miniball_tuning {
    std::size_t group_size = 64;
    std::size_t register_bytes = 384;  // One work-item holds this many bytes of points.
    std::size_t largest_partition = 32;
    std::size_t most_points_per_item = 256;  // A set with more for each work-item of its partition is large.
    std::size_t large_group_size = 256;
    std::size_t most_large_points = std::size_t{1} << 15;  // A set with more may be huge.
    std::size_t groups_per_unit = 2;
    std::size_t least_chunks = 32;  // A huge set is cut into at least this many.
    std::size_t least_rounds = 5;
    /// Reading this many points takes about as long as launching a round that has nothing to do.
    std::size_t points_per_round = std::size_t{1} << 22;
    std::size_t cpu_lane_bytes = std::size_t{96} << 10;

    explicit miniball_tuning(tuning_store& store) {
        if (store.applies("cpu")) {
            register_bytes = 0;  // The first-level cache does as well, with one build for all counts.
            large_group_size = 1;
            points_per_round = std::size_t{1} << 14;
        }
        if (store.applies("vendor intel")) register_bytes = 96;  // More would spill.
        store.read("miniball_group_size", group_size);
        store.read("miniball_register_bytes", register_bytes);
    }
};

}  // namespace kiln::detail
