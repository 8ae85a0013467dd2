// Reverse in its two variants. Both have the same kernels and parameters, and differ in how much one group covers.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/codegen/types.hpp>
#include <kiln/detail/kernels/reverse/global.hpp>
#include <kiln/detail/kernels/reverse/local_tile.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/packs.hpp>
#include <kiln/reverse_variant.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

template <class Element>
void describe_words(source& code) {
    code.alias<typename Element::word>("word_t");
    code.define("ELEMENT_WORDS", Element::words);
}

template <class Element>
struct reverse_global_recipe {
    static constexpr const char* name = "reverse_global";

    tile_shape describe(source& code, const target& goal) const {
        describe_words<Element>(code);
        code.include(kernels::reverse_global);
        return {goal.group_size(goal.tuned.map_group_size), 1};
    }
};

template <class Element>
struct reverse_local_tile_recipe {
    static constexpr const char* name = "reverse_local_tile";

    /// Two tiles must fit local memory, each with a pack to spare.
    static tile_shape shape(const target& goal) {
        const std::size_t packs = goal.device.local_bytes / 2 / pack_bytes - 1;
        const std::size_t group_size = std::min(goal.group_size(goal.tuned.reverse_tile.group_size), packs);
        return {group_size, std::min(goal.tuned.reverse_tile.items_per_thread, packs / group_size)};
    }

    static std::size_t tile_elements(tile_shape tile) { return tile.size() * pack_bytes / Element::bytes; }

    tile_shape describe(source& code, const target& goal) const {
        if (tile_elements(shape(goal)) == 0) goal.lacks("the work-group size for local_tile. Use the global variant");
        describe_words<Element>(code);
        code.include(kernels::reverse_local_tile);
        return shape(goal);
    }
};

/// Launches `kernel` with enough groups for `elements`, the number that work-items are spread over.
template <class Element, class... Arguments>
void launch_reverse(call& run, reverse_variant variant, const char* kernel, std::size_t elements,
                    std::size_t largest_index, const Arguments&... arguments) {
    using tiled = reverse_local_tile_recipe<Element>;
    if (variant == reverse_variant::automatic) variant = run.tuned().reverse;
    if (variant == reverse_variant::local_tile &&
        tiled::tile_elements(tiled::shape(run.target_for(largest_index))) != 0) {
        program& built = run.prepare(tiled{}, largest_index);
        run.launch(built, kernel, divide_up(elements, tiled::tile_elements(built.shape)), arguments...);
    } else {
        program& built = run.prepare(reverse_global_recipe<Element>{}, largest_index);
        run.launch(built, kernel, groups_for_packs(built, elements * Element::bytes), arguments...);
    }
}

template <class Element>
void run_reverse(call& run, reverse_variant variant, position data, std::size_t count) {
    if (count < 2) return;
    launch_reverse<Element>(run, variant, "reverse", count / 2, (data.offset + count) * Element::words,
                            data.in_parts(Element::words), index{count * Element::words});
}

template <class Element>
void run_reverse_copy(call& run, reverse_variant variant, position input, position output, std::size_t count) {
    if (count == 0) return;
    launch_reverse<Element>(
        run, variant, "reverse_copy", count, (std::max(input.offset, output.offset) + count) * Element::words,
        input.in_parts(Element::words), output.in_parts(Element::words), index{count * Element::words});
}

}  // namespace kiln::detail
