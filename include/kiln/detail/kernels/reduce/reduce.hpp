// Generated from kernels/reduce/reduce.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
#include <kiln/detail/kernels/reduce/stripe.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file reduce_reduce{"reduce/reduce.cl", {&reduce_stripe}, R"opencl(// Reduces a range in two launches, or in one if it is a single stripe.
//
// Prelude: the function `finish`, of the total, and what reduce/stripe.cl asks for.
// includes reduce/stripe.cl

KERNEL void reduce_stripes(PARAMETERS(load), PARAMETERS(combine), PARAMETERS(finish), index_t count,
                           index_t stripe_size, global value_t* totals) {
    BIND(load);
    BIND(combine);
    BIND(finish);
    local tile_storage storage;
    const value_t total = total_stripe(&storage, load, combine, own_stripe(stripe_size, count));
    if (local_id() != 0) return;
    if (group_count() == 1) {
        kiln_finish(finish, total);
    } else {
        totals[group_id()] = total;
    }
}

KERNEL void reduce_totals(PARAMETERS(combine), PARAMETERS(finish), uint stripes, global const value_t* totals) {
    BIND(combine);
    BIND(finish);
    local tile_storage storage;
    const total_t total = total_of_stripes(&storage, combine, totals, stripes);
    if (local_id() == 0) kiln_finish(finish, total.value);
}
)opencl"};

}  // namespace kiln::detail::kernels
