// The set operations on two sorted ranges of one type. Balanced path cuts the ranges into parts. One pass counts what
// each part keeps, and a second stores that. Scratch is three indices for each part, and a copy of each range that is
// not plain.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>

namespace kiln::detail {

/// What an operation keeps. Equal elements of the two ranges form pairs as far as they go, and the others are single.
/// These are the masks of kernels/set/path.cl.
enum set_operation : unsigned {
    keeps_singles_of_first = 2,
    keeps_singles_of_second = 4,
    keeps_first_of_pairs = 8,
};

struct set_job {
    const any_range& a;
    item_count a_count;
    const any_range& b;
    std::size_t b_count;
    binary_hook less;
    unsigned kept;

    /// The most that sorted ranges can give.
    std::size_t largest_result() const;
};

/// The result is the number of kept elements. An output of no bytes is left out, and otherwise takes no more than
/// `room`, whether the ranges are sorted or not.
void run_set_operation(device_call& call, const set_job& job, const any_range& output, std::size_t room,
                       const any_range& result);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/set/set.ipp>
#endif
