// The two variants have the same kernels and parameters, and differ in how much one group covers.
#pragma once

#include <kiln/detail/kernels/reverse.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/reverse/reverse.hpp>
#include <kiln/detail/reverse/tile.hpp>

namespace kiln::detail {

struct reverse_recipe {
    std::size_t element_bytes;

    recipe_key key() const { return {element_bytes}; }

    void describe_words(source& code) const {
        code.alias("word_t", raw_type(word_bytes(element_bytes)));
        code.define("ELEMENT_WORDS", word_count(element_bytes));
    }
};

struct reverse_global_recipe : reverse_recipe {
    static constexpr const char* name = "reverse_global";

    tile_shape describe(source& code, const target& target) const {
        describe_words(code);
        code.include(kernels::reverse_global);
        return shape_for_packs(target);
    }
};

struct reverse_local_tile_recipe : reverse_recipe {
    static constexpr const char* name = "reverse_local_tile";

    tile_shape describe(source& code, const target& target) const {
        const tile_shape shape = fit_reverse_tile(target);
        if (elements_in_tile(shape, element_bytes) == 0)
            target.lacks("the work-group size for local_tile. Use the global variant");
        describe_words(code);
        code.include(kernels::reverse_local_tile);
        return shape;
    }
};

/// Launches `kernel` on `count` elements of each side, with work-items for `spread` of them.
template <class... Sides>
void launch_reverse(device_call& call, reverse_variant variant, const char* kernel, std::size_t count,
                    std::size_t spread, const Sides&... sides) {
    const std::size_t bytes = (std::max)({sides.element_bytes...});
    const std::size_t words = word_count(bytes);
    const std::size_t largest_index = ((std::max)({sides.offset...}) + count) * words;
    const bool wants_tiles = variant == reverse_variant::automatic
                                 ? call.tuning().get<reverse_tuning>().uses_local_tile != 0
                                 : variant == reverse_variant::local_tile;
    const bool is_tiled = wants_tiles && elements_in_tile(fit_reverse_tile(call.target_for(largest_index)), bytes) != 0;

    program& built = is_tiled ? call.prepare(reverse_local_tile_recipe{{bytes}}, largest_index)
                              : call.prepare(reverse_global_recipe{{bytes}}, largest_index);
    const std::size_t groups =
        is_tiled ? divide_up(spread, elements_in_tile(built.shape, bytes)) : groups_for_packs(built, spread * bytes);
    call.launch(built, kernel, groups, position_of(sides).in_parts(words)..., index{count * words});
}

inline index_expr mirrored(const index_expr& i, const item_count& count) {
    const index_expr end = count.value();
    return end - next_index(i);
}

/// Swaps the first `count` elements of `front` with those of `back` that end at `back_end`, in mirrored order.
inline void swap_mirrored(device_call& call, const any_range& front, const any_range& back, const item_count& back_end,
                          const item_count& count) {
    run_each_index(call, count, [&](const index_expr& i) { swap_elements(front, i, back, mirrored(i, back_end)); });
}

KILN_DETAIL_DEFINE void run_reverse(device_call& call, reverse_variant variant, const any_range& data,
                                    const item_count& count) {
    const item_count half = count.map([](const auto& size) { return size / constant<2U>; });
    if (!data.plain || count.is_limited()) return swap_mirrored(call, data, data, count, half);
    if (half.most != 0) launch_reverse(call, variant, "reverse", count.most, half.most, *data.plain);
}

KILN_DETAIL_DEFINE void run_reverse_copy(device_call& call, reverse_variant variant, const any_range& input,
                                         const any_range& output, const item_count& count) {
    if (count.most == 0) return;
    if (input.plain && output.plain && !count.is_limited())
        return launch_reverse(call, variant, "reverse_copy", count.most, count.most, *input.plain, *output.plain);
    run_each_index(call, count, [&](const index_expr& i) {
        const symbol element = input.load(mirrored(i, count));
        trace::current().evaluate(element);
        output.store(i, element);
    });
}

KILN_DETAIL_DEFINE void reverse_host_span(device_call& call, const host_span& data) {
    const auto split = [&](std::size_t first, std::size_t size) {
        return host_spans{data.part(first, size), data.part(data.count - first - size, size)};
    };
    const piece_plan plan{data.count / 2, least_piece, true, 2 * data.element_bytes};
    run_staged(call, plan, split, [&](std::size_t /*first*/, std::size_t size, const staged_spans& staged) {
        swap_mirrored(call, plain_range(staged[0]), plain_range(staged[1]), size, size);
    });
}

}  // namespace kiln::detail
