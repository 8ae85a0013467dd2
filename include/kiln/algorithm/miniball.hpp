// kiln::miniball: the smallest enclosing ball of each of many point sets, in float or double and 1 to 16 dimensions.
// Coordinates are flat (x, y, z, x, y, z, ...), and the output is a range of kiln::ball<T, Dimension>.
//
// Every point lies inside its ball, in exact arithmetic. An empty set gets the radius -1. A set with a NaN or an
// infinity gets a NaN centre and radius, and so does one whose offsets decrease or leave the coordinates.
//
// Cost: one launch with a work-item for each ball, which passes over its points a few times. No scratch.
// Throws kiln::invalid_argument for a bad range, if the output overlaps an input, or if the coordinates are not a whole
// number of points or sets; and kiln::unsupported for double on a device without it.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/adapter/argument_checker.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/algorithm/miniball_arguments.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace kiln {

/// A ball for every `points_per_ball` points in a row. Returns the end of the balls written.
template <std::size_t Dimension, class Coordinates, class Balls>
Balls miniball(Coordinates first, Coordinates last, std::size_t points_per_ball, Balls balls_first,
               detail::optional_queue queue = {}) {
    detail::miniball_arguments<Dimension, Coordinates> arguments(first, last, queue.get());
    if (points_per_ball == 0 || arguments.point_count() % points_per_ball != 0) {
        arguments.check.reject({std::to_string(arguments.point_count()), " points do not divide into sets of ",
                                std::to_string(points_per_ball), ". Pass offsets for sets of unequal size"});
    }
    return arguments.solve(balls_first, arguments.point_count() / points_per_ball, points_per_ball);
}

/// Ball i holds the points from offsets[i] up to offsets[i + 1], so m balls take m + 1 offsets, of any integer type.
/// Returns the end of the balls written.
template <std::size_t Dimension, class Coordinates, class Offsets, class Balls, detail::unless_queue<Balls> = 0>
Balls miniball(Coordinates first, Coordinates last, Offsets offsets_first, Offsets offsets_last, Balls balls_first,
               detail::optional_queue queue = {}) {
    detail::miniball_arguments<Dimension, Coordinates> arguments(first, last, queue.get());
    const auto offsets = arguments.check.reads("offset range", offsets_first, offsets_last);
    const detail::trace load([&](detail::trace& record) {
        record.result = detail::node_of(detail::to_index(offsets.range.load(detail::index_parameter(record))));
    });
    return arguments.solve(balls_first, offsets.count == 0 ? 0 : offsets.count - 1, load);
}

}  // namespace kiln
