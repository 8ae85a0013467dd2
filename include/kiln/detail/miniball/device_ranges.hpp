// kiln::miniball for device ranges: checks them, traces them, and hands the traces on as a job.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/miniball/job.hpp>
#include <kiln/detail/miniball/types.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/checked_call.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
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
                     bool has_equal_sets, const Balls& balls, const item_count& count, miniball_variant variant,
                     std::optional<function_ref<void(const index_expr&)>> check_set = {}) {
    using element = typename Points::value_type;
    // This keeps the type of its result, unlike trace_load, since that tells coordinates from whole points.
    const trace load([&](trace& record) {
        const index_expr i = index_parameter(record);
        // The kernels count on there being a point 0.
        record.result = detail::node_of(point_count == 0 ? literal<element>(0) : points.load(i));
    });
    const trace store = trace_store(
        [&](const index_expr& i, symbol found) {
            balls.store(i, expr<Ball>(found));
            if (check_set) (*check_set)(i);
        },
        sizeof(Ball));
    const ball_space space{type_of<typename point_format<Dimension, element>::real>(), Dimension,
                           coordinate_row<element>::has_radius};
    run_miniball(call, {space, load, offsets, store, sizeof(Ball), point_count, count, has_equal_sets}, variant);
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
          point_count_(format::count_points(points_.count)),
          live_points_(call_.limited(points_.count).map([](const auto& count) {
              return count / constant<elements_per_point>;
          })) {}

    /// Under a limit, only the sets that are whole get a ball.
    template <class Balls>
    Balls in_sets_of(std::size_t size, Balls balls_first) {
        count_sets(point_count_, size);
        const std::uint64_t divisor = size;
        const item_count sets = live_points_.map([divisor](const auto& points) { return points / divisor; });
        launch<Balls>(checked_balls(balls_first, sets.most), trace_multiples(size), true, sets);
        return detail::advanced(balls_first, sets.most);
    }

    template <class Offsets, class Balls>
    Balls between(const Offsets& first, const Offsets& last, Balls balls_first) {
        const auto offsets = call_.reads("offset range", first, last);
        const std::size_t sets = gaps_between(offsets.count);
        const auto balls = checked_balls(balls_first, sets);
        const auto offset = [&](const index_expr& i) {
            return live_points_.checked_offset(detail::to_index(offsets.range.load(i)));
        };
        const auto check_set = [&](const index_expr& set) {
            const index_expr start = offset(set), end = offset(next_index(set)), points = live_points_.value();
            call_.expect(start <= end && end <= points, "the offsets of set {} decrease or leave the {} points", set,
                         points);
        };
        launch<Balls>(balls, trace_index([&](const index_expr& i) { return symbol_of(offset(i)); }), false, sets,
                      check_set);
        return detail::advanced(balls_first, sets);
    }

    template <class Balls>
    void of_all_into(Balls ball) {
        const auto balls = checked_balls(ball, 1);
        launch<Balls>(balls, trace_whole(), !live_points_.is_limited(), 1);
    }

    plain_ball of_all() {
        return detail::await_values<plain_ball, 1>(call_, [&](const any_range& result) {
            launch_miniball<Dimension, plain_ball>(call_, points_.range, point_count_, trace_whole(),
                                                   !live_points_.is_limited(), buffer_range<plain_ball>{*result.plain},
                                                   1, variant_);
        })[0];
    }

private:
    static constexpr std::uint64_t elements_per_point = format::is_flat ? Dimension : 1;

    template <class Balls>
    using output = std::conditional_t<std::is_same_v<range_of<Balls>, discard_range>, plain_ball, element_of<Balls>>;

    template <class Balls>
    auto checked_balls(Balls first, std::size_t count) {
        check_ball_output<format::template gives<output<Balls>>>();
        return call_.writes("ball range", first, count).range;
    }

    trace trace_whole() const {
        return trace_index([&](const index_expr& i) { return symbol_of(i * live_points_.value()); });
    }

    template <class Balls>
    void launch(const range_of<Balls>& balls, const trace& offsets, bool has_equal_sets, const item_count& count,
                std::optional<function_ref<void(const index_expr&)>> check_set = {}) {
        launch_miniball<Dimension, output<Balls>>(call_, points_.range, point_count_, offsets, has_equal_sets, balls,
                                                  count, variant_, check_set);
    }

    checked_call call_;
    miniball_variant variant_;
    counted_range<range_of<Points>> points_;
    std::size_t point_count_;
    item_count live_points_;
};

}  // namespace kiln::detail
