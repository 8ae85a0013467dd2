// The shape of the kernels that move 16-byte packs, as kernels/group/pack.cl lays them out.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/tuning.hpp>

#include <cstddef>

namespace kiln::detail {

inline constexpr std::size_t pack_bytes = 16;

struct pack_tuning {
    tile_shape tile{256, 1};

    explicit pack_tuning(tuning_store& store) {
        if (store.applies("cpu")) tile = {1, 4096};
        store.read("pack_tile", tile);
    }
};

inline tile_shape shape_for_packs(const target& target) {
    const tile_shape wish = target.tuning.get<pack_tuning>().tile;
    return {target.group_size(wish.group_size), wish.items_per_thread};
}

/// Returns enough groups for every pack of so many bytes.
inline std::size_t groups_for_packs(const program& built, std::size_t bytes) {
    return divide_up(bytes, pack_bytes * built.shape.size());
}

}  // namespace kiln::detail
