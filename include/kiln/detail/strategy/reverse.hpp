// Reverse of plain buffers, in two variants. Both have the same kernels and parameters, and differ in how much one
// group covers.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/kernels/reverse.hpp>
#include <kiln/detail/kernels/reverse.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/packs.hpp>
#include <kiln/reverse_variant.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct reverse_recipe {
    std::size_t element_bytes;

    std::size_t variant() const { return element_bytes; }

    void describe_words(source& code) const {
        code.alias("word_t", raw_type(word_bytes(element_bytes)));
        code.define("ELEMENT_WORDS", word_count(element_bytes));
    }
};

struct reverse_global_recipe : reverse_recipe {
    static constexpr const char* name = "reverse_global";

    tile_shape describe(source& code, const target& goal) const {
        describe_words(code);
        code.include(kernels::reverse_global);
        return shape_for_packs(goal);
    }
};

struct reverse_local_tile_recipe : reverse_recipe {
    static constexpr const char* name = "reverse_local_tile";

    /// Two tiles must fit local memory, each with a pack to spare.
    static tile_shape shape(const target& goal) {
        const std::size_t packs = goal.device.local_bytes / 2 / pack_bytes - 1;
        const std::size_t group_size = std::min(goal.group_size(goal.tuned.reverse_tile.group_size), packs);
        return {group_size, std::min(goal.tuned.reverse_tile.items_per_thread, packs / group_size)};
    }

    std::size_t tile_elements(tile_shape tile) const { return tile.size() * pack_bytes / element_bytes; }

    tile_shape describe(source& code, const target& goal) const {
        if (tile_elements(shape(goal)) == 0) goal.lacks("the work-group size for local_tile. Use the global variant");
        describe_words(code);
        code.include(kernels::reverse_local_tile);
        return shape(goal);
    }
};

/// Launches `kernel` on `count` elements of each side, with work-items for `spread` of them.
template <class... Sides>
void launch_reverse(call& run, reverse_variant variant, const char* kernel, std::size_t count, std::size_t spread,
                    const Sides&... sides) {
    const std::size_t bytes = std::max({sides.element_bytes...});
    const std::size_t words = word_count(bytes);
    const std::size_t largest_index = (std::max({sides.offset...}) + count) * words;
    const reverse_local_tile_recipe tiled{{bytes}};
    const bool wants_tiles = variant == reverse_variant::automatic ? run.tuned().reverse_uses_local_tile != 0
                                                                   : variant == reverse_variant::local_tile;
    const bool is_tiled =
        wants_tiles && tiled.tile_elements(reverse_local_tile_recipe::shape(run.target_for(largest_index))) != 0;

    program& built =
        is_tiled ? run.prepare(tiled, largest_index) : run.prepare(reverse_global_recipe{{bytes}}, largest_index);
    const std::size_t groups =
        is_tiled ? divide_up(spread, tiled.tile_elements(built.shape)) : groups_for_packs(built, spread * bytes);
    run.launch(built, kernel, groups, position_of(sides).in_parts(words)..., index{count * words});
}

inline void run_reverse(call& run, reverse_variant variant, const device_memory& data, std::size_t count) {
    if (count >= 2) launch_reverse(run, variant, "reverse", count, count / 2, data);
}

inline void run_reverse_copy(call& run, reverse_variant variant, const device_memory& input,
                             const device_memory& output, std::size_t count) {
    if (count != 0) launch_reverse(run, variant, "reverse_copy", count, count, input, output);
}

}  // namespace kiln::detail
