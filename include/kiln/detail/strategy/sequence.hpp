#pragma once

#include <kiln/detail/language/types.hpp>
#include <kiln/detail/kernels/sequence.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/packs.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kiln::detail {

/// Word is a floating or an unsigned type.
template <class Word>
struct sequence_recipe {
    static constexpr const char* name = "sequence";
    using number = std::conditional_t<sizeof(Word) < 4, std::uint32_t, Word>;

    tile_shape describe(source& code, const target& goal) const {
        code.alias("word_t", type_of<Word>());
        code.alias("number_t", type_of<number>());
        code.include(kernels::sequence_sequence);
        return shape_for_packs(goal);
    }
};

template <class Number>
void run_sequence(call& run, position data, std::size_t count, Number init, Number step) {
    // Wrapping arithmetic gives the same bits for signed and unsigned integers.
    using recipe = sequence_recipe<std::conditional_t<std::is_integral_v<Number>, unsigned_of<sizeof(Number)>, Number>>;
    using number = typename recipe::number;
    if (count == 0) return;
    program& built = run.prepare(recipe{}, data.offset + count);
    run.launch(built, "sequence", groups_for_packs(built, count * sizeof(Number)), data, index{count},
               static_cast<number>(init), static_cast<number>(step));
}

}  // namespace kiln::detail
