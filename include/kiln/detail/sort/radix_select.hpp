// Finds the first elements of an order, or the one of some rank, without sorting the others.
//
// A radix select narrows down the bucket of keys in which a rank lies. Each level is a histogram of the bucket's next
// digit, and a scan of that. Once the bucket is small, the later levels have nothing to do, and it is sorted. The host
// waits for none of this. Short ranges, comparators and keys of more than 8 bytes take a whole sort instead.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/tuning.hpp>
#include <kiln/detail/sort/any_order.hpp>

#include <cstddef>

namespace kiln::detail {

struct radix_select_tuning {
    std::size_t digit_bits = 12;
    /// A bucket is small if it has no more keys than this, or than two digits have among evenly spread keys.
    std::size_t small_bucket = 4096;
    tile_shape sides_tile{256, 23};  // This is for 4-byte elements. Larger ones get fewer.

    explicit radix_select_tuning(tuning_store& /*store*/) {}
};

/// Returns scratch that begins with the indices of the first `wanted` elements of a stable sort, in that order.
device_memory find_first_indices(device_call& call, const any_range& elements, const item_count& count,
                                 const any_order& order, std::size_t wanted);

/// Moves the element of this rank to its place, with the lesser ones before it and the greater ones behind it. Scratch
/// is a copy of the elements.
void move_to_rank(device_call& call, const any_range& elements, const item_count& count, const any_order& order,
                  std::size_t rank);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/sort/radix_select.ipp>
#endif
