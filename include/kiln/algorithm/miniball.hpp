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
#include <kiln/detail/adapter/buffer_span.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/strategy/miniball.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace kiln {
namespace detail {

/// The checks that both forms of kiln::miniball share.
template <std::size_t Dimension, class Coordinates, class Balls>
class miniball_arguments {
public:
    using real = element_of<Coordinates>;
    static_assert(Dimension >= 1 && Dimension <= 16, "kiln::miniball: choose a dimension from 1 to 16");
    static_assert(std::is_same_v<real, float> || std::is_same_v<real, double>,
                  "kiln::miniball: give the coordinates as float or double");
    static_assert(std::is_same_v<element_of<Balls>, ball<real, Dimension>>,
                  "kiln::miniball: make the output a range of kiln::ball<T, Dimension>, with the coordinates' T");

    miniball_arguments(Coordinates first, Coordinates last, const compute::command_queue& queue)
        : check("miniball", queue), coordinates_(check.range("coordinate", first, last)) {
        if (coordinates_.count % Dimension != 0) {
            check.reject({std::to_string(coordinates_.count), " coordinates are not a whole number of points in ",
                          std::to_string(Dimension), " dimensions"});
        }
    }

    std::size_t point_count() const { return coordinates_.count / Dimension; }

    miniball_batch<real, Dimension> batch(Balls first, std::size_t count, const buffer_span& offsets = {}) const {
        const buffer_span balls = check.range("ball", first, count);
        check.writable("ball", balls);
        check.disjoint("ball", balls, "coordinate", coordinates_);
        check.disjoint("ball", balls, "offset", offsets);
        return {coordinates_.first, point_count(), balls.first, count};
    }

    const argument_checker check;

private:
    buffer_span coordinates_;
};

}  // namespace detail

/// A ball for every `points_per_ball` points in a row. Returns the end of the balls written.
template <std::size_t Dimension, class Coordinates, class Balls>
Balls miniball(Coordinates first, Coordinates last, std::size_t points_per_ball, Balls balls_first,
               detail::optional_queue queue = {}) {
    const detail::miniball_arguments<Dimension, Coordinates, Balls> arguments(first, last, queue.get());
    if (points_per_ball == 0 || arguments.point_count() % points_per_ball != 0) {
        arguments.check.reject({std::to_string(arguments.point_count()), " points do not divide into sets of ",
                                std::to_string(points_per_ball), ". Pass offsets for sets of unequal size"});
    }
    const std::size_t count = arguments.point_count() / points_per_ball;
    const auto batch = arguments.batch(balls_first, count);

    detail::call run(queue.get());
    batch.run_with_fixed_count(run, points_per_ball);
    return balls_first + static_cast<std::ptrdiff_t>(count);
}

/// Ball i holds the points from offsets[i] up to offsets[i + 1], so m balls take m + 1 offsets, of any integer type.
/// Returns the end of the balls written.
template <std::size_t Dimension, class Coordinates, class Offsets, class Balls, detail::unless_queue<Balls> = 0>
Balls miniball(Coordinates first, Coordinates last, Offsets offsets_first, Offsets offsets_last, Balls balls_first,
               detail::optional_queue queue = {}) {
    using offset = detail::number_t<detail::element_of<Offsets>>;
    static_assert(std::is_integral_v<offset>, "kiln::miniball: give the offsets as integers");
    const detail::miniball_arguments<Dimension, Coordinates, Balls> arguments(first, last, queue.get());
    const auto offsets = arguments.check.range("offset", offsets_first, offsets_last);
    const std::size_t count = offsets.count == 0 ? 0 : offsets.count - 1;
    const auto batch = arguments.batch(balls_first, count, offsets);

    detail::call run(queue.get());
    batch.template run_with_offsets<offset>(run, offsets.first);
    return balls_first + static_cast<std::ptrdiff_t>(count);
}

}  // namespace kiln
