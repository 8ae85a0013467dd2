// kiln::enclose: the smallest ball around some points, from inside a lambda.
//
//     const auto ball = kiln::enclose<3>(count, [&](auto k) { return points[first + k]; });
//
// The function gives point k, for a std::uint32_t k from 0 up to `count`. A point is a std::array, a vector type or a
// KILN_STRUCT, whose first `Dimension` fields are all float or all double. The result is a kiln::certified_ball, which
// keeps kiln::miniball's contract. A count of zero or less is an empty set, and a count must be below 2^32.
//
// Cost: one work-item makes a few passes over the points, and calls the function for each point in each pass. For sets
// of more than some hundred points, kiln::miniball is faster.
// Throws kiln::invalid_argument if the function changes anything outside itself.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/miniball/enclose.hpp>
#include <kiln/detail/miniball/host_solver.hpp>
#include <kiln/detail/miniball/types.hpp>
#include <kiln/functional.hpp>
#include <kiln/statements.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

template <class Point, std::size_t... Axis>
auto coordinates_of(const Point& point, std::index_sequence<Axis...> /*axes*/) {
    using real = field_t<0, plain_t<Point>>;
    static_assert((std::is_same_v<field_t<Axis, plain_t<Point>>, real> && ...),
                  "kiln::enclose: give all coordinates the same type");
    return detail::compose<std::array<real, sizeof...(Axis)>>(detail::get_field<Axis>(point)...);
}

}  // namespace detail

template <std::size_t Dimension, class Count, class Points>
auto enclose(const Count& count, const Points& points) {
    using point = detail::plain_t<decltype(points(std::declval<var<std::uint32_t>>()))>;
    static_assert(std::is_integral_v<detail::plain_t<Count>>, "kiln::enclose: give the count as an integer");
    if constexpr (detail::fields_of<point>::count < Dimension) {
        static_assert(detail::never<Points>,
                      "kiln::enclose: return a point with as many coordinates as the dimension, such as "
                      "kiln::make<std::array<float, 2>>(x, y)");
        return var<certified_ball<float, Dimension>>();
    } else {
        using real = detail::field_t<0, point>;
        using ball = certified_ball<real, Dimension>;
        detail::check_ball_space<real, Dimension>();
        const auto size = detail::convert<std::uint32_t>((kiln::max)(detail::lift(count), constant<0>));
        const auto coordinates = [&](var<std::uint32_t> k) {
            return detail::coordinates_of(points(std::move(k)), std::make_index_sequence<Dimension>{});
        };
        if (detail::trace* const record = detail::recording_trace) {
            const auto traced = [&](detail::symbol k) { return detail::symbol_of(coordinates(var<std::uint32_t>(k))); };
            return var<ball>(detail::record_enclose(*record, {detail::type_of<real>(), Dimension},
                                                    detail::node_of(size), traced, detail::variable_type<ball>));
        }
        const auto natively = [&](std::size_t k) { return detail::native(coordinates(static_cast<std::uint32_t>(k))); };
        const std::uint32_t end = detail::native(size);
        return detail::from_native(
            detail::host_ball_solver<real, Dimension, decltype(natively)>::enclose(natively, end, 0, end));
    }
}

}  // namespace kiln
