// A batch of point sets with its types erased, so that the kernels' plans are compiled once.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/miniball/solver.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/miniball_variant.hpp>

#include <algorithm>
#include <cstddef>
#include <string>

namespace kiln::detail {

struct miniball_job {
    ball_space space;
    const trace& points;   // It turns an index into one coordinate, or into raw bytes that start with a point.
    const trace& offsets;  // It turns an index into a 64-bit number.
    const trace& balls;    // It takes an index and `ball_bytes` raw bytes.
    std::size_t ball_bytes;
    std::size_t point_count;
    item_count ball_count;
    bool has_equal_sets;

    std::size_t mean_set_size() const { return divide_up(point_count, ball_count.most); }
    std::size_t largest_possible_set() const { return has_equal_sets ? mean_set_size() : point_count; }
    std::size_t largest_index() const { return (std::max)(point_count, ball_count.most); }
};

void run_miniball(device_call& call, const miniball_job& job, miniball_variant variant);

/// Returns the solver as text for a user's own program, with a function of this name.
std::string miniball_function_text(device_call& call, ball_space space, const std::string& name);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/miniball/batch.ipp>
#include <kiln/detail/miniball/function.ipp>
#endif
