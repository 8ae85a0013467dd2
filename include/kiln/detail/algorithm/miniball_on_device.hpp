// kiln::miniball for device ranges: checks them, traces them, and hands the traces to the strategies.
#pragma once

#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/algorithm/miniball_types.hpp>
#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/miniball.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kiln::detail {

inline trace trace_multiples(std::uint64_t step) {
    return trace_index([&](const index_expr& i) { return symbol_of(i * step); });
}

template <class Range>
trace trace_offsets(const Range& offsets) {
    return trace_index([&](const index_expr& i) { return detail::symbol_of(detail::to_index(offsets.load(i))); });
}

template <std::size_t Dimension, class Ball, class Points, class Balls>
void launch_miniball(call& run, const Points& points, std::size_t point_count, const trace& offsets,
                     bool has_equal_sets, const Balls& balls, std::size_t count, miniball_variant variant) {
    using element = typename Points::value_type;
    // Not trace_load: the type of its result tells coordinates from whole points.
    const trace load([&](trace& record) {
        const index_expr i = index_parameter(record);
        // The kernels count on a point 0.
        record.result = detail::node_of(point_count == 0 ? literal<element>(0) : points.load(i));
    });
    const trace store =
        trace_store([&](const index_expr& i, symbol found) { balls.store(i, expr<Ball>(found)); }, sizeof(Ball));
    const device_type real = type_of<typename point_format<Dimension, element>::real>();
    run_miniball(run, {{real, Dimension}, load, offsets, store, sizeof(Ball), point_count, count, has_equal_sets},
                 variant);
}

template <std::size_t Dimension, class Points>
class miniball_on_device {
    using element = element_of<Points>;
    using format = point_format<Dimension, element>;
    using real = typename format::real;
    using plain_ball = ball<real, Dimension>;

public:
    miniball_on_device(const Points& first, const Points& last, miniball_variant variant, optional_queue queue)
        : the_("miniball", queue),
          variant_(variant),
          points_(the_.reads("coordinate range", first, last)),
          point_count_(format::count_points(points_.count)) {}

    template <class Balls>
    Balls in_sets_of(std::size_t size, Balls balls_first) {
        return solve(trace_multiples(size), true, balls_first, count_sets(point_count_, size));
    }

    template <class Offsets, class Balls>
    Balls between(const Offsets& first, const Offsets& last, Balls balls_first) {
        const auto offsets = the_.reads("offset range", first, last);
        return solve(trace_offsets(offsets.range), false, balls_first, gaps_between(offsets.count));
    }

    plain_ball of_all() {
        cl_mem buffer = the_.run.scratch(sizeof(plain_ball));
        const buffer_range<plain_ball> output{{buffer, nullptr, 0, sizeof(plain_ball)}};
        launch_miniball<Dimension, plain_ball>(the_.run, points_.range, point_count_, trace_multiples(point_count_),
                                               true, output, 1, variant_);
        plain_ball result{};
        the_.run.read(buffer, &result, sizeof(result));
        return result;
    }

private:
    template <class Balls>
    Balls solve(const trace& offsets, bool has_equal_sets, Balls first, std::size_t count) {
        using output =
            std::conditional_t<std::is_same_v<range_of<Balls>, discard_range>, plain_ball, element_of<Balls>>;
        check_ball_output<format::template gives<output>>();
        const auto balls = the_.writes("ball range", first, count);
        launch_miniball<Dimension, output>(the_.run, points_.range, point_count_, offsets, has_equal_sets, balls.range,
                                           count, variant_);
        return detail::advanced(first, count);
    }

    checked_call the_;
    miniball_variant variant_;
    counted_range<range_of<Points>> points_;
    std::size_t point_count_;
};

}  // namespace kiln::detail
