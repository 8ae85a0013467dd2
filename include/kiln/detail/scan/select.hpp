// Keeps the elements that pass a test, in their order. Each `result` is the number that pass.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>

namespace kiln::detail {

struct selection {
    /// This is 1 if the test looks at the element before too, and otherwise 0. The first element then passes untested,
    /// which leaves the others no edge to check for.
    std::size_t lead;
    binary_hook keeps;  // It takes the element `lead` before, and the element itself.
};

/// Returns how many of `count` elements are kept.
std::size_t await_kept(device_call& call, const any_range& input, const item_count& count, const selection& test);

void select_into(device_call& call, const any_range& input, const item_count& count, const selection& test,
                 const any_range& output, const any_range& result);

/// Unless the device selects in a single pass, this reads from a copy, of as much as there is memory for.
void select_in_place(device_call& call, const any_range& data, const item_count& count, const selection& test,
                     const any_range& result);

/// Moves the elements that pass before the others. Scratch is a copy of the data. With less memory, it partitions
/// pieces, and rotates the front of each into place.
void partition_range(device_call& call, const any_range& data, const item_count& count, unary_hook passes,
                     const any_range& result);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/scan/select.ipp>
#endif
