/// \file
/// The smallest enclosing balls of sets of points. docs/miniball.md has the whole contract.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/miniball/device_ranges.hpp>
#include <kiln/detail/miniball/host_ranges.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/miniball_variant.hpp>
#include <kiln/on.hpp>

#include <cstddef>

namespace kiln {
namespace detail {

/// Returns the implementation for where the points lie. `Others` are the call's other iterators.
template <std::size_t Dimension, class... Others, class Points>
auto miniball_for(const Points& first, const Points& last, miniball_variant variant, const execution& where) {
    if constexpr (is_host_iterator<Points>) {
        static_assert(are_on_host<Others...>,
                      "kiln::miniball: pass either host ranges or device ranges, and not some of each");
        return miniball_of_host_ranges<Dimension, Points>(first, last, variant, where);
    } else {
        return miniball_of_device_ranges<Dimension, Points>(first, last, variant, where);
    }
}

}  // namespace detail

/// Finds the smallest enclosing ball of each set of points. Here every `points_per_ball` points in a row are a set. It
/// works in `float` or `double`, and in 1 to 16 dimensions.
///
///     kiln::vector<float> points{0, 0, 2, 0, 5, 1, 5, 7};
///     kiln::vector<kiln::ball<float, 2>> balls(2);
///     kiln::miniball<2>(points, 2, balls);
///     assert(std::abs(balls.at(0).radius - 1) < 1e-5F && std::abs(balls.at(1).radius - 3) < 1e-5F);
///
/// The input is flat coordinates (x, y, z, x, y, z, ...), or points: each a `std::array`, or a vector such as `float2_`
/// or `cl_float3`. In three dimensions a vector may have a fourth component, which is ignored. The output is a range of
/// kiln::ball or of kiln::certified_ball. The ranges are all on the device, or all on the host.
///
/// Every point lies inside its ball, in exact arithmetic. The radius exceeds the smallest by a factor of at most 1 +
/// (16 + Dimension) epsilon, plus the rounding of the centre, unless the status is `not_converged`. An empty set gets
/// the radius -1. A set with a NaN or an infinity gets a NaN centre and radius.
///
/// The input may also be a range of balls, of either type. The result then holds every point of each, again in exact
/// arithmetic, and a ball with a negative radius counts as empty.
///
/// \return The end of the balls that it wrote.
/// \cost It takes a few passes over each set of points, and some tens over a set of balls. Equal sets of up to some
/// hundred points take one launch and no scratch. Other batches take more launches, an index for each ball, and for
/// huge sets up to 2 MB and 6% of the points' size.
/// \shared_errors It also throws kiln::invalid_argument if the coordinates are not a whole number of points or of sets.
template <std::size_t Dimension, class Points, class Balls, detail::unless_container<Points> = 0>
Balls miniball(Points first, Points last, std::size_t points_per_ball, Balls balls_first, miniball_variant variant,
               const execution& where = {}) {
    return detail::miniball_for<Dimension, Balls>(first, last, variant, where).in_sets_of(points_per_ball, balls_first);
}

/// \overload
template <std::size_t Dimension, class Points, class Balls, detail::unless_container<Points> = 0>
Balls miniball(Points first, Points last, std::size_t points_per_ball, Balls balls_first, const execution& where = {}) {
    return kiln::miniball<Dimension>(first, last, points_per_ball, balls_first, miniball_variant::automatic, where);
}

/// Finds a ball for each set, where set `i` holds the points from `offsets[i]` up to `offsets[i + 1]`. So m balls take
/// m + 1 offsets, of any integer type. A set whose offsets decrease or leave the points gets a NaN centre and radius.
///
/// \return The end of the balls that it wrote.
template <std::size_t Dimension, class Points, class Offsets, class Balls, detail::unless_container<Points> = 0>
Balls miniball(Points first, Points last, Offsets offsets_first, Offsets offsets_last, Balls balls_first,
               miniball_variant variant, const execution& where = {}) {
    return detail::miniball_for<Dimension, Offsets, Balls>(first, last, variant, where)
        .between(offsets_first, offsets_last, balls_first);
}

/// \overload
template <std::size_t Dimension, class Points, class Offsets, class Balls, detail::unless_execution<Balls> = 0,
          detail::unless_container<Points> = 0>
Balls miniball(Points first, Points last, Offsets offsets_first, Offsets offsets_last, Balls balls_first,
               const execution& where = {}) {
    return kiln::miniball<Dimension>(first, last, offsets_first, offsets_last, balls_first, miniball_variant::automatic,
                                     where);
}

/// Finds the ball of all the points, and waits for it.
///
/// \return A kiln::ball.
template <std::size_t Dimension, class Points, detail::unless_container<Points> = 0>
auto miniball(Points first, Points last, const execution& where = {}) {
    return detail::miniball_for<Dimension>(first, last, miniball_variant::automatic, where).of_all();
}

/// Writes the ball of all the points, or the certified one, to where kiln::into says.
template <std::size_t Dimension, class Points, class Balls, detail::unless_container<Points> = 0>
void miniball(Points first, Points last, const execution_into<Balls>& where) {
    detail::miniball_for<Dimension>(first, last, miniball_variant::automatic, where.where).of_all_into(where.result);
}

KILN_DETAIL_BEGIN_FORWARDING
/// Takes a container in place of the iterators of each range.
template <std::size_t Dimension, class... Arguments, detail::if_container_leads<Arguments...> = 0>
auto miniball(Arguments&&... arguments) {
    const auto call = [](auto&&... each) { return kiln::miniball<Dimension>(each...); };
    return detail::call_with_iterators<detail::pack_roles("[][]i")>("miniball", call, arguments...);
}
KILN_DETAIL_END_FORWARDING

}  // namespace kiln
