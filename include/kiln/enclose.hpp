/// \file
/// The smallest ball around some points, from inside a lambda.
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

/// Finds the smallest ball around some points, from inside a lambda.
///
///     kiln::vector<float> radius(1);
///     const auto point = [](auto k) { return kiln::make<std::array<float, 2>>(kiln::cast<float>(k), 0.0F); };
///     kiln::generate(radius, [point] { return kiln::enclose<2>(kiln::var<int>(5), point).radius; });
///     assert(std::abs(radius.front() - 2) < 1e-5F);
///
/// `points(k)` gives point k, for a `std::uint32_t` k from 0 up to `count`. A point is a `std::array`, a vector type or
/// a KILN_STRUCT, whose first `Dimension` fields are all `float` or all `double`. A count of zero or less is an empty
/// set, and a count must be below 2^32.
///
/// \return A kiln::certified_ball, which keeps the contract of kiln::miniball.
/// \cost One work-item makes a few passes over the points, and calls the function for each point in each pass. For sets
/// of more than some hundred points, kiln::miniball is faster.
/// \errors It throws kiln::invalid_argument if the function changes anything outside itself.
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
