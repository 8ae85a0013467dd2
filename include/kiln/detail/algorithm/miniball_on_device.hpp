// kiln::miniball for device ranges: checks them, traces them, and hands the traces to the strategies.
#pragma once

#include <kiln/detail/adapter/argument_checker.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/algorithm/miniball_types.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/miniball.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kiln::detail {

template <std::size_t Dimension, class Points>
class miniball_on_device {
    using element = element_of<Points>;
    using format = point_format<Dimension, element>;
    using real = typename format::real;
    using plain_ball = ball<real, Dimension>;

public:
    miniball_on_device(const Points& first, const Points& last, miniball_variant variant, optional_queue queue)
        : queue_(queue.get()),
          variant_(variant),
          check_("miniball", queue_),
          points_(check_.reads("coordinate range", first, last)),
          point_count_(format::count_points(points_.count)) {}

    template <class Balls>
    Balls in_sets_of(std::size_t size, Balls balls_first) {
        const equal_sets sets = divide_into_sets(point_count_, size);
        return solve(trace_multiples(sets.size), true, balls_first, sets.count);
    }

    template <class Offsets, class Balls>
    Balls between(const Offsets& first, const Offsets& last, Balls balls_first) {
        const auto offsets = check_.reads("offset range", first, last);
        const trace load([&](trace& record) {
            record.result = detail::node_of(detail::to_index(offsets.range.load(index_parameter(record))));
        });
        return solve(load, false, balls_first, offsets.count == 0 ? 0 : offsets.count - 1);
    }

    plain_ball of_all() {
        call run(queue_);
        cl_mem buffer = run.scratch(sizeof(plain_ball));
        const buffer_range<plain_ball> output{{buffer, nullptr, 0, sizeof(plain_ball)}};
        launch<plain_ball>(run, trace_multiples(point_count_), true, output, 1);
        plain_ball result{};
        run.read(buffer, &result, sizeof(result));
        return result;
    }

private:
    static trace trace_multiples(std::uint64_t step) {
        return trace([&](trace& record) { record.result = detail::node_of(index_parameter(record) * step); });
    }

    template <class Balls>
    Balls solve(const trace& offsets, bool has_equal_sets, Balls first, std::size_t count) {
        using output =
            std::conditional_t<std::is_same_v<range_of<Balls>, discard_range>, plain_ball, element_of<Balls>>;
        check_ball_output<format::template gives<output>>();
        const auto balls = check_.writes("ball range", first, count);
        call run(queue_);
        launch<output>(run, offsets, has_equal_sets, balls.range, count);
        return first + static_cast<std::ptrdiff_t>(count);
    }

    template <class Ball, class Range>
    void launch(call& run, const trace& offsets, bool has_equal_sets, const Range& balls, std::size_t count) const {
        const trace load([&](trace& record) {
            const index_expr i = index_parameter(record);
            // The kernels count on a point 0.
            record.result = detail::node_of(point_count_ == 0 ? literal<element>(0) : points_.range.load(i));
        });
        const trace store([&](trace& record) {
            const index_expr i = index_parameter(record);
            balls.store(i, expr<Ball>(record.parameter(raw_type(sizeof(Ball)))));
        });
        run_miniball(
            run,
            {{type_of<real>(), Dimension}, load, offsets, store, sizeof(Ball), point_count_, count, has_equal_sets},
            variant_);
    }

    const compute::command_queue& queue_;
    miniball_variant variant_;
    argument_checker check_;
    counted_range<range_of<Points>> points_;
    std::size_t point_count_;
};

}  // namespace kiln::detail
