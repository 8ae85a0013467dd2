#pragma once

#include <kiln/detail/group/pack.hpp>
#include <kiln/detail/kernels/sequence.hpp>
#include <kiln/detail/sequence/sequence.hpp>

#include <algorithm>

namespace kiln::detail {

/// Wrapping arithmetic gives the same bits for signed and unsigned integers, so they share a program.
struct sequence_recipe {
    static constexpr const char* name = "sequence";

    std::size_t element_bytes;
    bool is_floating;

    recipe_key key() const { return {element_bytes, is_floating}; }
    std::size_t number_bytes() const { return std::max<std::size_t>(element_bytes, 4); }

    tile_shape describe(source& code, const target& target) const {
        const auto family = is_floating ? device_type::kind::floating : device_type::kind::raw;
        code.alias("word_t", {family, element_bytes});
        code.alias("number_t", {family, number_bytes()});
        code.include(kernels::sequence_sequence);
        return shape_for_packs(target);
    }
};

KILN_DETAIL_DEFINE void run_sequence(device_call& call, const device_memory& data, std::size_t count, bool is_floating,
                                     const void* init, const void* step) {
    if (count == 0) return;
    const sequence_recipe recipe{data.element_bytes, is_floating};
    program& built = call.prepare(recipe, data.offset + count);
    call.launch(built, "sequence", groups_for_packs(built, count * data.element_bytes), position_of(data), index{count},
                raw_argument{init, recipe.number_bytes()}, raw_argument{step, recipe.number_bytes()});
}

}  // namespace kiln::detail
