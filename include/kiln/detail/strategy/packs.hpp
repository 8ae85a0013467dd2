// The host's side of kernels/group/pack.cl.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/runtime/program.hpp>

#include <cstddef>

namespace kiln::detail {

inline constexpr std::size_t pack_bytes = 16;

inline tile_shape shape_for_packs(const target& goal) {
    return {goal.group_size(goal.tuned.pack_tile.group_size), goal.tuned.pack_tile.items_per_thread};
}

/// Enough groups for every pack of a run.
inline std::size_t groups_for_packs(const program& built, std::size_t bytes) {
    return divide_up(bytes, pack_bytes * built.shape.size());
}

}  // namespace kiln::detail
