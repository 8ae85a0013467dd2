// kiln::miniball for host ranges: on the calling thread, or on a device with as many sets at a time as it has room for.
// For a set that exceeds the device, the host pivots, and the device makes the passes over the points in pieces.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/miniball/device_ranges.hpp>
#include <kiln/detail/miniball/host_solver.hpp>
#include <kiln/detail/miniball/in_pieces.hpp>
#include <kiln/detail/miniball/types.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/runtime/staging.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <type_traits>
#include <vector>

namespace kiln::detail {

/// From this number of points on, a device overtakes the host, transfers included.
inline constexpr std::size_t least_points_for_device = 4096;

struct host_sets {
    std::size_t count;
    function_ref<std::uint64_t(std::size_t)> offset;  // It gives the start of each set, and the end of the last.
    bool are_equal;

    /// A CPU device gains early only where its vector lanes take a small set each.
    std::size_t least_points_for_cpu(std::size_t points) const {
        return count >= 32 && points / count <= 512 ? 0 : 1 << 16;
    }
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

template <class Ball, class Real, std::size_t Dimension>
Ball as_ball(const certified_ball<Real, Dimension>& found) {
    if constexpr (std::is_same_v<Ball, ball<Real, Dimension>>) {
        return {found.center, found.radius};
    } else {
        return found;
    }
}

/// A set that is too much for the device gets the ball that solve_alone(its number) returns. But if the host may take
/// over, this throws out_of_memory.
template <std::size_t Dimension, class Ball, class Element>
std::vector<Ball> miniball_on_device(device_call& call, const Element* elements, std::size_t point_count,
                                     const host_sets& sets, miniball_variant variant,
                                     function_ref<Ball(std::size_t)> solve_alone) {
    using format = point_format<Dimension, Element>;
    constexpr std::size_t elements_per_point = format::is_flat ? Dimension : 1;
    std::vector<Ball> balls(sets.count);
    std::vector<std::size_t> first_points(sets.count);  // Each ball's support counts from its piece's first point.
    std::map<std::size_t, point_span> pieces;           // They are found by their first sets.
    std::size_t done = 0, first = 0;
    const auto split = [&](std::size_t offset, std::size_t size) {
        first = done + offset;
        const point_span& points = pieces[first] = point_span(sets, first, size, point_count);
        std::fill_n(first_points.data() + first, size, points.first);
        return host_spans{detail::span_of(elements + points.first * elements_per_point,
                                          points.count * elements_per_point, host_access::read),
                          span_of(points.offsets.data(), points.offsets.size(), host_access::read),
                          detail::span_of(balls.data() + first, size, host_access::write)};
    };
    const auto solve = [&](std::size_t offset, std::size_t size, const staged_spans& staged) {
        const point_span& points = pieces.at(done + offset);
        const trace offsets = sets.are_equal ? trace_multiples(points.count / size)
                                             : trace_offsets(buffer_range<std::uint64_t>{staged[1]});
        launch_miniball<Dimension, Ball>(call, buffer_range<Element>{staged[0]}, points.count, offsets, sets.are_equal,
                                         buffer_range<Ball>{staged[2]}, size, variant);
    };
    for (; done < sets.count; done = first + 1) {
        const std::size_t bytes_each = point_count / sets.count * elements_per_point * sizeof(Element) + sizeof(Ball);
        pieces.clear();
        try {
            run_staged(call, {sets.count - done, 1, false, bytes_each}, split, solve);
            break;
        } catch (const out_of_memory&) {
            if (thread_terms.may_fall_back) throw;
            balls[first] = solve_alone(first);
            first_points[first] = 0;
        }
    }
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

    using solver = host_ball_solver<real, Dimension, point_reader>;

    certified_ball<real, Dimension> solve_in_pieces(device_call& call, std::uint64_t first, std::uint64_t end) const {
        constexpr std::size_t point_bytes = sizeof(element) * (format::is_flat ? Dimension : 1);
        constexpr std::size_t reals_each = point_bytes / sizeof(real);
        const host_span all{detail::address_of(points_.first), point_count_ * reals_each, sizeof(real)};
        const auto on_device = [&](const farthest_query& query) {
            const host_span set = all.part(static_cast<std::size_t>(first) * reals_each,
                                           static_cast<std::size_t>(end - first) * reals_each);
            return find_farthest_in_pieces(call, {type_of<real>(), Dimension, format::row::has_radius}, set, reals_each,
                                           query);
        };
        const farthest_finder finder = on_device;
        certified_ball<real, Dimension> found = solver::enclose(points_, point_count_, first, end, &finder);
        if (sizeof(real) == 4 && !call.device().has_float_denormals && found.radius >= 0) {
            // The host's solver does not allow for what such a device flushes to zero, as kernels/miniball/solve.cl
            // does.
            constexpr real slack = (std::numeric_limits<real>::min)() * 2 * (Dimension + 1);
            found.radius += slack;
            found.lower_bound = (std::max)(found.lower_bound - slack, real{0});
        }
        return found;
    }

    template <class Balls>
    Balls solve(const host_sets& sets, Balls balls) const {
        using output = host_element<Balls>;
        check_ball_output<format::template gives<output>>();
        detail::check_room("miniball", "ball range", balls, sets.count);
        const auto on_host = [&](const auto& /*work*/) {
            for (std::size_t i = 0; i < sets.count; ++i, ++balls) {
                if constexpr (format::template gives<output>)
                    *balls = detail::as_ball<output>(
                        solver::enclose(points_, point_count_, sets.offset(i), sets.offset(i + 1)));
            }
        };
        const auto on_device = [&](auto& call) {
            const auto alone = [&](std::size_t i) {
                return detail::as_ball<output>(solve_in_pieces(call, sets.offset(i), sets.offset(i + 1)));
            };
            const auto found = detail::miniball_on_device<Dimension, output>(call, detail::address_of(points_.first),
                                                                             point_count_, sets, variant_, alone);
            balls = std::copy(found.begin(), found.end(), balls);
        };
        if (point_count_ == 0) {  // The sets still get their balls.
            on_host(0);
        } else {
            detail::run_on_host_ranges<true, are_transferable<Points> && format::template gives<output>>(
                {"miniball", point_count_, least_points_for_device, sets.least_points_for_cpu(point_count_),
                 10.0 * Dimension},
                where_, on_host, on_device);
        }
        return balls;
    }

    point_reader points_;
    std::size_t point_count_;
    miniball_variant variant_;
    const execution& where_;
};

}  // namespace kiln::detail
