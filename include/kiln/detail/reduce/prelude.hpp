// The prelude of the kernels that total values, which the scans share.
#pragma once

#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/runtime/recipe.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// Writes what kernels/group/total.cl asks for.
inline void describe_operator(source& code, const trace& combine) {
    write_function(code, "combine", combine);
    code.alias("value_t", combine.result_type());
    code.alias("flag_t", raw_type(word_bytes(combine.result_type().bytes)));
}

/// Writes what kernels/reduce/chunk.cl asks for, and returns the shape nearest to the wish that fits local memory.
inline tile_shape describe_totals(source& code, const target& target, const trace& load, const trace& combine,
                                  bool commutes, tile_shape wish) {
    write_function(code, "load", load);
    code.alias("item_t", load.result_type());
    describe_operator(code, combine);
    const std::size_t value_bytes = combine.result_type().bytes;
    code.define("COMMUTES", commutes ? 1 : 0);
    code.define("VALUE_BYTES", value_bytes);

    tile_shape shape = scale_tile(target, wish, (std::max)(value_bytes, load.result_type().bytes / 2));
    if (shape.group_size != 1) shape.items_per_thread |= 1;
    shape = fit_tile(target, shape, value_bytes, 2 * value_bytes);
    if (shape.group_size != 1) target.protect_barriers(code);
    return shape;
}

}  // namespace kiln::detail
