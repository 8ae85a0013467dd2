// Fits tiles to a device, and cuts a range into the chunks of kernels/group/chunk.cl.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/tuning.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct chunk_tuning {
    /// A GPU's chunk has at least this many items for each byte of its total, which keeps the totals under 2%.
    std::size_t items_per_total_byte = 64;
    std::size_t cpu_least_items = std::size_t{1} << 15;  // Fewer are not worth another core's time.

    explicit chunk_tuning(tuning_store& store) { store.read("cpu_least_stripe", cpu_least_items); }
};

/// The wish is for 4-byte values. With larger ones, each work-item gets as many bytes.
inline tile_shape scale_tile(const target& target, tile_shape wish, std::size_t value_bytes) {
    return {target.device.kind == device_kind::cpu ? 1 : target.group_size(wish.group_size),
            std::max<std::size_t>(wish.items_per_thread * 4 / std::max<std::size_t>(value_bytes, 4), 1)};
}

/// Shrinks a tile until local memory holds its items, and `other_bytes` for each work-item. An odd number of items for
/// each work-item stays odd, since that avoids bank conflicts.
inline tile_shape fit_tile(const target& target, tile_shape shape, std::size_t item_bytes, std::size_t other_bytes) {
    const auto fits = [&] {
        return shape.size() * item_bytes + shape.group_size * other_bytes + 64 <= target.device.local_bytes;
    };
    while (!fits() && item_bytes != 0 && shape.items_per_thread > 2) shape.items_per_thread -= 2;
    while (!fits() && shape.group_size > 1) shape.group_size /= 2;
    if (!fits()) target.lacks("the local memory for values of this size");
    return shape;
}

/// As a kernel's argument, this is CHUNK_PARAMETERS in kernels/group/chunk.cl.
struct chunk_layout {
    item_count items;
    std::size_t size, count;

    void for_each_argument(argument_setter& set) const {
        set(items);
        set(index{items.is_limited() ? count : size});
    }
};

/// Cuts the items into chunks of whole tiles, at most `per_unit` for each compute unit. Each chunk leaves `total_bytes`
/// in scratch.
KILN_DETAIL_NOINLINE inline chunk_layout cut_chunks(const device_call& call, const program& built,
                                                    const item_count& items, std::size_t per_unit,
                                                    std::size_t total_bytes) {
    const auto& tuned = call.tuning().get<chunk_tuning>();
    const std::size_t least =
        call.device().kind == device_kind::cpu ? tuned.cpu_least_items : tuned.items_per_total_byte * total_bytes;
    const std::size_t share = (std::max)(divide_up(items.most, call.device().compute_units * per_unit), least);
    const std::size_t size = divide_up(share, built.shape.size()) * built.shape.size();
    return {items, size, divide_up(items.most, size)};
}

/// Cuts work in which a chunk leaves nothing behind. A GPU then does best with a group for each tile, unless there is a
/// limit that might leave most of those idle.
inline chunk_layout cut_independent_chunks(const device_call& call, const program& built, const item_count& items) {
    constexpr std::size_t per_core = 16;  // These are enough to make up for a core that is slowed down.
    constexpr std::size_t per_gpu_unit = 24;
    if (call.device().kind == device_kind::cpu) return cut_chunks(call, built, items, per_core, 0);
    if (items.is_limited()) return cut_chunks(call, built, items, per_gpu_unit, 0);
    return {items, built.shape.size(), divide_up(items.most, built.shape.size())};
}

}  // namespace kiln::detail
