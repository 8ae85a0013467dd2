// kiln::miniball for device ranges: checks them, traces them, and hands the traces on as a job.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/miniball/job.hpp>
#include <kiln/detail/miniball/types.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/checked_call.hpp>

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
void launch_miniball(device_call& call, const Points& points, std::size_t point_count, const trace& offsets,
                     bool has_equal_sets, const Balls& balls, std::size_t count, miniball_variant variant) {
    using element = typename Points::value_type;
    // This keeps the type of its result, unlike trace_load, since that tells coordinates from whole points.
    const trace load([&](trace& record) {
        const index_expr i = index_parameter(record);
        // The kernels count on there being a point 0.
        record.result = detail::node_of(point_count == 0 ? literal<element>(0) : points.load(i));
    });
    const trace store =
        trace_store([&](const index_expr& i, symbol found) { balls.store(i, expr<Ball>(found)); }, sizeof(Ball));
    const device_type real = type_of<typename point_format<Dimension, element>::real>();
    run_miniball(call, {{real, Dimension}, load, offsets, store, sizeof(Ball), point_count, count, has_equal_sets},
                 variant);
}

template <std::size_t Dimension, class Points>
class miniball_of_device_ranges {
    using element = element_of<Points>;
    using format = point_format<Dimension, element>;
    using plain_ball = ball<typename format::real, Dimension>;

public:
    miniball_of_device_ranges(const Points& first, const Points& last, miniball_variant variant, const execution& where)
        : call_("miniball", where),
          variant_(variant),
          points_(call_.reads("coordinate range", first, last)),
          point_count_(format::count_points(points_.count)) {}

    template <class Balls>
    Balls in_sets_of(std::size_t size, Balls balls_first) {
        return solve(trace_multiples(size), true, balls_first, count_sets(point_count_, size));
    }

    template <class Offsets, class Balls>
    Balls between(const Offsets& first, const Offsets& last, Balls balls_first) {
        const auto offsets = call_.reads("offset range", first, last);
        return solve(trace_offsets(offsets.range), false, balls_first, gaps_between(offsets.count));
    }

    template <class Balls>
    void of_all_into(Balls ball) {
        solve(trace_multiples(point_count_), true, ball, 1);
    }

    plain_ball of_all() {
        return detail::await_values<plain_ball, 1>(call_, [&](const any_range& result) {
            launch_miniball<Dimension, plain_ball>(call_, points_.range, point_count_, trace_multiples(point_count_),
                                                   true, buffer_range<plain_ball>{*result.plain}, 1, variant_);
        })[0];
    }

private:
    template <class Balls>
    Balls solve(const trace& offsets, bool has_equal_sets, Balls first, std::size_t count) {
        using output =
            std::conditional_t<std::is_same_v<range_of<Balls>, discard_range>, plain_ball, element_of<Balls>>;
        check_ball_output<format::template gives<output>>();
        const auto balls = call_.writes("ball range", first, count);
        launch_miniball<Dimension, output>(call_, points_.range, point_count_, offsets, has_equal_sets, balls.range,
                                           count, variant_);
        return detail::advanced(first, count);
    }

    checked_call call_;
    miniball_variant variant_;
    counted_range<range_of<Points>> points_;
    std::size_t point_count_;
};

}  // namespace kiln::detail
