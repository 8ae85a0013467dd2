// The passes over one set of host points that is too large for the device, which sees it a piece at a time.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/miniball/solver.hpp>
#include <kiln/detail/runtime/staging.hpp>

#include <cstddef>

namespace kiln::detail {

/// `points` has `reals_each` reals from one point to the next. Of equally far points, this finds the first.
farthest_found find_farthest_in_pieces(device_call& call, ball_space space, const host_span& points,
                                       std::size_t reals_each, const farthest_query& query);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/miniball/in_pieces.ipp>
#endif
