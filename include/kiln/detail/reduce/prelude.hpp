// The prelude of the kernels that total values, which the scans share.
#pragma once

#include <kiln/detail/group/sub_group.hpp>
#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/runtime/recipe.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

inline bool can_look_back(const device_profile& device) {
    return device.groups_may_wait && device.kind != device_kind::cpu;
}

/// Whether work-groups can hand each other totals of this size. Larger ones would cost more than a second launch.
inline bool can_chain(const device_profile& device, std::size_t value_bytes) {
    return can_look_back(device) && value_bytes <= 16;
}

/// Writes what kernels/reduce/chunk.cl asks for.
inline void describe_values(source& code, const target& target, const trace& load, const trace& combine, bool commutes,
                            tile_shape shape, std::size_t logical_width) {
    const std::size_t value_bytes = combine.result_type().bytes;
    write_function(code, "load", load);
    write_function(code, "combine", combine);
    code.alias("item_t", load.result_type());
    code.alias("value_t", combine.result_type());
    code.alias("flag_t", raw_type(word_bytes(value_bytes)));
    code.define("COMMUTES", commutes ? 1 : 0);
    code.define("VALUE_BYTES", value_bytes);
    if (shape.group_size != 1) target.protect_barriers(code);
    describe_sub_groups(code, sub_groups_for(target, shape.group_size, logical_width));
}

/// Does the same for the shape nearest to the wish that fits local memory, and returns that. The values go through
/// local memory only if the program `transposes` them.
inline tile_shape describe_totals(source& code, const target& target, const trace& load, const trace& combine,
                                  bool commutes, tile_shape wish, std::size_t logical_width, bool transposes) {
    const std::size_t value_bytes = combine.result_type().bytes;
    tile_shape shape = scale_tile(target, wish, (std::max)(value_bytes, load.result_type().bytes / 2));
    if (shape.group_size != 1) shape.items_per_thread |= 1;
    shape = fit_tile(target, shape, transposes ? value_bytes : 0, scan_bytes_each(target, value_bytes, logical_width));
    code.define("TRANSPOSES", transposes ? 1 : 0);
    describe_values(code, target, load, combine, commutes, shape, logical_width);
    return shape;
}

}  // namespace kiln::detail
