// The host's side of kernels/group/stripe.cl.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/attributes.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// The wish is for 4-byte values. Larger ones get as many bytes for each work-item.
inline tile_shape scale_tile(const target& goal, tile_shape wish, std::size_t value_bytes) {
    return {goal.device.kind == device_kind::cpu ? 1 : goal.group_size(wish.group_size),
            std::max<std::size_t>(wish.items_per_thread * 4 / std::max<std::size_t>(value_bytes, 4), 1)};
}

/// Shrinks a tile until local memory holds its items, and `other_bytes` for each work-item. An odd row stays odd.
inline tile_shape fit_tile(const target& goal, tile_shape shape, std::size_t item_bytes, std::size_t other_bytes) {
    const auto fits = [&] {
        return shape.size() * item_bytes + shape.group_size * other_bytes + 64 <= goal.device.local_bytes;
    };
    while (!fits() && shape.items_per_thread > 2) shape.items_per_thread -= 2;
    while (!fits() && shape.group_size > 1) shape.group_size /= 2;
    if (!fits()) goal.lacks("the local memory for values of this size");
    return shape;
}

struct stripe_layout {
    std::size_t size, count;
};

/// Cuts `count` indices into stripes of whole tiles, at most `per_unit` for each compute unit. Each leaves
/// `total_bytes` in scratch.
KILN_DETAIL_SHARED inline stripe_layout cut_stripes(const call& run, const program& built, std::size_t count,
                                                    std::size_t per_unit, std::size_t total_bytes) {
    const std::size_t least = run.device().kind == device_kind::cpu ? run.tuned().cpu_least_stripe
                                                                    : run.tuned().items_per_total_byte * total_bytes;
    const std::size_t share = std::max(divide_up(count, run.device().compute_units * per_unit), least);
    const std::size_t size = divide_up(share, built.shape.size()) * built.shape.size();
    return {size, divide_up(count, size)};
}

/// For work in which a stripe leaves nothing behind. A GPU then does best with a group for each tile.
inline stripe_layout cut_independent_stripes(const call& run, const program& built, std::size_t count) {
    constexpr std::size_t per_core = 16;  // enough to make up for a core that is slowed down
    if (run.device().kind == device_kind::cpu) return cut_stripes(run, built, count, per_core, 0);
    return {built.shape.size(), divide_up(count, built.shape.size())};
}

}  // namespace kiln::detail
