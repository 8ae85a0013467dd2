// kiln::miniball: the smallest enclosing ball of each of many point sets, in float or double and 1 to 16 dimensions.
//
// The input is flat coordinates (x, y, z, x, y, z, ...), or points: std::array, or vectors such as float2_ and
// cl_float3. The output is a range of kiln::ball<T, Dimension>, or of kiln::certified_ball<T, Dimension>. The ranges
// are all on the device, or all on the host. Those go to a device if they are many, and the call waits for it.
//
// Every point lies inside its ball, in exact arithmetic. The radius exceeds the smallest by a factor of at most
// 1 + (16 + Dimension) epsilon, plus the rounding of the centre, unless the status is not_converged. An empty set gets
// the radius -1. A set with a NaN or an infinity gets a NaN centre and radius, and so does one whose offsets decrease
// or leave the points.
//
// The input may also be a range of balls, of either type. The result then holds every point of each, again in exact
// arithmetic, and a ball with a negative radius counts as empty. That takes some tens of passes over each set.
//
// Cost: a few passes over each set. Equal sets of up to some hundred points take one launch and no scratch. Other
// batches take more launches, an index for each ball, and for huge sets up to 2 MB and 6% of the points' size.
// Throws kiln::invalid_argument for a bad range, if a device output overlaps an input, or if the coordinates are not a
// whole number of points or sets; and kiln::unsupported for double on a device without it.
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

/// A ball for every `points_per_ball` points in a row. Returns the end of the balls written.
template <std::size_t Dimension, class Points, class Balls, detail::unless_container<Points> = 0>
Balls miniball(Points first, Points last, std::size_t points_per_ball, Balls balls_first, miniball_variant variant,
               const execution& where = {}) {
    return detail::miniball_for<Dimension, Balls>(first, last, variant, where).in_sets_of(points_per_ball, balls_first);
}

template <std::size_t Dimension, class Points, class Balls, detail::unless_container<Points> = 0>
Balls miniball(Points first, Points last, std::size_t points_per_ball, Balls balls_first, const execution& where = {}) {
    return kiln::miniball<Dimension>(first, last, points_per_ball, balls_first, miniball_variant::automatic, where);
}

/// Ball i holds the points from offsets[i] up to offsets[i + 1], so m balls take m + 1 offsets, of any integer type.
/// Returns the end of the balls written.
template <std::size_t Dimension, class Points, class Offsets, class Balls, detail::unless_container<Points> = 0>
Balls miniball(Points first, Points last, Offsets offsets_first, Offsets offsets_last, Balls balls_first,
               miniball_variant variant, const execution& where = {}) {
    return detail::miniball_for<Dimension, Offsets, Balls>(first, last, variant, where)
        .between(offsets_first, offsets_last, balls_first);
}

template <std::size_t Dimension, class Points, class Offsets, class Balls, detail::unless_execution<Balls> = 0,
          detail::unless_container<Points> = 0>
Balls miniball(Points first, Points last, Offsets offsets_first, Offsets offsets_last, Balls balls_first,
               const execution& where = {}) {
    return kiln::miniball<Dimension>(first, last, offsets_first, offsets_last, balls_first, miniball_variant::automatic,
                                     where);
}

/// The kiln::ball<T, Dimension> of all the points. Waits for it.
template <std::size_t Dimension, class Points, detail::unless_container<Points> = 0>
auto miniball(Points first, Points last, const execution& where = {}) {
    return detail::miniball_for<Dimension>(first, last, miniball_variant::automatic, where).of_all();
}

/// Leaves that ball, or the certified one, on the device.
template <std::size_t Dimension, class Points, class Balls, detail::unless_container<Points> = 0>
void miniball(Points first, Points last, const execution_into<Balls>& where) {
    detail::miniball_for<Dimension>(first, last, miniball_variant::automatic, where.where).of_all_into(where.result);
}

/// This is what KILN_DETAIL_TAKES_CONTAINERS would add, but for the dimension.
template <std::size_t Dimension, class... Arguments, detail::if_container_leads<Arguments...> = 0>
auto miniball(Arguments&&... arguments) {
    const auto call = [](auto&&... each) { return kiln::miniball<Dimension>(each...); };
    return detail::call_with_iterators<detail::pack_roles("[][]i")>("miniball", call, arguments...);
}

}  // namespace kiln
