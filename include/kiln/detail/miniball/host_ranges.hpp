// kiln::miniball for host ranges: on the calling thread, or on a device with as many sets at a time as it has room for.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/miniball/device_ranges.hpp>
#include <kiln/detail/miniball/host_solver.hpp>
#include <kiln/detail/miniball/types.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/runtime/staging.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace kiln::detail {

/// From this number of points on, a device overtakes the host, transfers included.
inline constexpr std::size_t least_points_for_device = 4096;

struct host_sets {
    std::size_t count;
    function_ref<std::uint64_t(std::size_t)> offset;  // It gives the start of each set, and the end of the last.
    bool are_equal;
};

/// The points that some sets need, and their offsets among those. An offset that leaves the batch leaves these too.
struct point_span {
    std::size_t first = 0, count = 0;
    std::vector<std::uint64_t> offsets;  // Equal sets have none.

    point_span() = default;

    point_span(const host_sets& sets, std::size_t first_set, std::size_t set_count, std::size_t all_points) {
        std::uint64_t low = sets.offset(first_set);
        std::uint64_t high = sets.offset(first_set + set_count);
        if (!sets.are_equal) {
            low = all_points;
            high = 0;
            for (std::size_t i = 0; i <= set_count; ++i) {
                const std::uint64_t offset = offsets.emplace_back(sets.offset(first_set + i));
                if (offset > all_points) continue;
                low = (std::min)(low, offset);
                high = (std::max)(high, offset);
            }
            low = (std::min)(low, high);
            for (std::uint64_t& offset : offsets) offset -= low;
        }
        first = static_cast<std::size_t>(low);
        count = static_cast<std::size_t>(high - low);
    }
};

/// Throws out_of_memory if a single set is too much.
template <std::size_t Dimension, class Ball, class Element>
std::vector<Ball> miniball_on_device(device_call& call, const Element* elements, std::size_t point_count,
                                     const host_sets& sets, miniball_variant variant) {
    using format = point_format<Dimension, Element>;
    constexpr std::size_t elements_per_point = format::is_flat ? Dimension : 1;
    std::vector<Ball> balls(sets.count);
    std::vector<std::size_t> first_points(sets.count);  // Each ball's support counts from its piece's first point.
    point_span points;
    const auto split = [&](std::size_t first, std::size_t size) {
        points = point_span(sets, first, size, point_count);
        std::fill_n(first_points.data() + first, size, points.first);
        return host_spans{detail::span_of(elements + points.first * elements_per_point,
                                          points.count * elements_per_point, host_access::read),
                          span_of(points.offsets.data(), points.offsets.size(), host_access::read),
                          detail::span_of(balls.data() + first, size, host_access::write)};
    };
    const auto solve = [&](std::size_t /*first*/, std::size_t size, const staged_spans& staged) {
        const trace offsets = sets.are_equal ? trace_multiples(points.count / size)
                                             : trace_offsets(buffer_range<std::uint64_t>{staged[1]});
        launch_miniball<Dimension, Ball>(call, buffer_range<Element>{staged[0]}, points.count, offsets, sets.are_equal,
                                         buffer_range<Ball>{staged[2]}, size, variant);
    };
    run_staged(call, {sets.count, 1, false}, split, solve);
    if constexpr (std::is_same_v<Ball, certified_ball<typename format::real, Dimension>>) {
        for (std::size_t i = 0; i < sets.count; ++i) {
            for (std::size_t j = 0; j < balls[i].support_count; ++j) balls[i].support[j] += first_points[i];
        }
    }
    return balls;
}

/// It has the members that miniball_of_device_ranges has.
template <std::size_t Dimension, class Points>
class miniball_of_host_ranges {
    using element = host_element<Points>;
    using format = point_format<Dimension, element>;
    using real = typename format::real;
    using plain_ball = ball<real, Dimension>;

public:
    miniball_of_host_ranges(const Points& first, const Points& last, miniball_variant variant, const execution& where)
        : points_{first},
          point_count_(format::count_points(detail::host_count("miniball", "coordinate range", first, last))),
          variant_(variant),
          where_(where) {
        begin_on_host("miniball", where);
    }

    template <class Balls>
    Balls in_sets_of(std::size_t size, Balls balls) const {
        const auto offset = [size](std::size_t i) { return std::uint64_t{i} * size; };
        return solve({count_sets(point_count_, size), offset, true}, balls);
    }

    template <class Offsets, class Balls>
    Balls between(const Offsets& first, const Offsets& last, Balls balls) const {
        const std::vector<std::uint64_t> offsets = detail::read_offsets("miniball", first, last);
        const auto offset = [&](std::size_t i) { return offsets[i]; };
        return solve({gaps_between(offsets.size()), offset, false}, balls);
    }

    template <class Balls>
    void of_all_into(Balls /*ball*/) const {
        static_assert(never<Balls>, "kiln::miniball: `into` needs a device range of points. Take the returned ball");
    }

    plain_ball of_all() const {
        plain_ball result{};
        const auto offset = [this](std::size_t i) { return std::uint64_t{i} * point_count_; };
        solve({1, offset, true}, &result);
        return result;
    }

private:
    struct point_reader {
        Points first;

        auto operator()(std::size_t i) const {
            std::array<real, Dimension + (format::row::has_radius ? 1 : 0)> result;
            if constexpr (format::row::has_radius) result.back() = at(i).radius;
            for (std::size_t axis = 0; axis < Dimension; ++axis) {
                if constexpr (format::is_flat) {
                    result[axis] = at(i * Dimension + axis);
                } else if constexpr (format::row::has_radius) {
                    result[axis] = at(i).center[axis];
                } else if constexpr (std::is_union_v<element>) {
                    result[axis] = at(i).s[axis];
                } else {
                    result[axis] = at(i)[axis];
                }
            }
            return result;
        }

        element at(std::size_t i) const { return *(first + static_cast<std::ptrdiff_t>(i)); }
    };

    template <class Balls>
    Balls solve(const host_sets& sets, Balls balls) const {
        using output = host_element<Balls>;
        check_ball_output<format::template gives<output>>();
        detail::check_room("miniball", "ball range", balls, sets.count);
        const auto on_host = [&](const auto& /*work*/) {
            for (std::size_t i = 0; i < sets.count; ++i, ++balls) {
                const auto found = host_ball_solver<real, Dimension, point_reader>::enclose(
                    points_, point_count_, sets.offset(i), sets.offset(i + 1));
                if constexpr (std::is_same_v<output, plain_ball>) {
                    *balls = plain_ball{found.center, found.radius};
                } else if constexpr (format::template gives<output>) {
                    *balls = found;
                }
            }
        };
        const auto on_device = [&](auto& call) {
            const auto found = detail::miniball_on_device<Dimension, output>(call, detail::address_of(points_.first),
                                                                             point_count_, sets, variant_);
            balls = std::copy(found.begin(), found.end(), balls);
        };
        if (point_count_ == 0) {  // The sets still get their balls.
            on_host(0);
        } else {
            detail::run_on_host_ranges<true, are_transferable<Points> && format::template gives<output>>(
                {"miniball", point_count_, least_points_for_device, 0, 10.0 * Dimension}, where_, on_host, on_device);
        }
        return balls;
    }

    point_reader points_;
    std::size_t point_count_;
    miniball_variant variant_;
    const execution& where_;
};

}  // namespace kiln::detail
