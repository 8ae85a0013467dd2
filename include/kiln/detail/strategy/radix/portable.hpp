// Radix sort with three launches for each digit, for any GPU.
// Scratch: a copy of the data, and a table whose size follows the device, not the input.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/job.hpp>
#include <kiln/detail/strategy/radix/tile.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct portable_radix_recipe : radix_format {
    static constexpr const char* name = "sort_portable";

    tile_shape describe(source& code, const target& goal) const {
        code.include(kernels::sort_portable);
        return describe_pass_tile(code, goal, *this);
    }
};

inline void sort_portable(call& run, const radix_job& job) {
    program& built = run.prepare(portable_radix_recipe{job.format}, job.largest_index());
    const std::size_t tiles = divide_up(job.count, built.shape.size());
    const std::size_t most_stripes = run.device().compute_units * run.tuned().sort_stripes_per_unit;
    const std::size_t rows = radix + job.format.key.digits;
    const std::size_t least_bytes = run.tuned().sort_key_bytes_per_count_byte * rows * built.index_bytes;
    const std::size_t shortest = divide_up(least_bytes, built.shape.size() * job.format.key.bytes);
    const std::size_t longest = (std::size_t{1} << 31) / built.shape.size();  // digits are counted in 32 bits
    const std::size_t stripe_tiles = std::clamp(divide_up(tiles, most_stripes), shortest, longest);
    const std::size_t stripes = divide_up(tiles, stripe_tiles);
    const job_arguments arguments = job.with_spare(job.borrow_copy(run));
    cl_mem table = run.scratch(rows * (stripes + 1) * built.index_bytes);

    for (cl_uint digit = 0; digit < job.pass_count(); ++digit) {
        if (digit < job.format.key.used_digits) {
            run.launch(built, "count_digits", stripes, arguments, index{stripe_tiles}, digit, table);
            run.launch(built, "sum_rows", digit == 0 ? rows : radix, table, static_cast<cl_uint>(stripes));
        }
        run.launch(built, "move_keys", stripes, arguments, index{stripe_tiles}, digit, table);
    }
}

}  // namespace kiln::detail
