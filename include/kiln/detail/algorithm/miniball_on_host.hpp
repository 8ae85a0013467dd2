// kiln::miniball for host ranges, on the calling thread or through a device. It has the members that miniball_on_device
// has.
#pragma once

#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/algorithm/choose_place.hpp>
#include <kiln/detail/algorithm/miniball_in_pieces.hpp>
#include <kiln/detail/algorithm/miniball_types.hpp>
#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/strategy/miniball/host.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <vector>

namespace kiln::detail {

/// The number of points from which a device overtakes the host, transfers included.
inline constexpr std::size_t least_points_for_device = 4096;

/// What an output iterator takes. An inserter says so only through its container.
template <class Iterator, class = void>
struct written_by {
    using type = host_element<Iterator>;
};

template <class Iterator>
struct written_by<Iterator, std::void_t<typename Iterator::container_type>> {
    using type = typename Iterator::container_type::value_type;
};

template <std::size_t Dimension, class Points>
class miniball_on_host {
    using element = std::remove_cv_t<host_element<Points>>;
    using format = point_format<Dimension, element>;
    using real = typename format::real;
    using plain_ball = ball<real, Dimension>;

public:
    miniball_on_host(const Points& first, const Points& last, miniball_variant variant, optional_queue queue)
        : points_{first},
          point_count_(format::count_points(checked_count("miniball", "coordinate range", std::distance(first, last)))),
          variant_(variant),
          queue_(queue) {}

    template <class Balls>
    Balls in_sets_of(std::size_t size, Balls balls) const {
        const auto offset = [size](std::size_t i) { return std::uint64_t{i} * size; };
        return solve({count_sets(point_count_, size), offset, true}, balls);
    }

    template <class Offsets, class Balls>
    Balls between(const Offsets& first, const Offsets& last, Balls balls) const {
        static_assert(std::is_integral_v<number_t<host_element<Offsets>>>,
                      "kiln: index with an integer, an enum or a KILN_STRONG_TYPE id");
        const std::vector<std::uint64_t> offsets = detail::read_offsets("miniball", first, last);
        const auto offset = [&](std::size_t i) { return offsets[i]; };
        return solve({gaps_between(offsets.size()), offset, false}, balls);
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

        std::array<real, Dimension> operator()(std::size_t i) const {
            std::array<real, Dimension> result;
            for (std::size_t axis = 0; axis < Dimension; ++axis) {
                if constexpr (format::is_flat) {
                    result[axis] = at(i * Dimension + axis);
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
        using output = typename written_by<Balls>::type;
        check_ball_output<format::template gives<output>>();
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
        const auto on_device = [&](auto& run) {
            const auto found = detail::miniball_in_pieces<Dimension, output>(run, detail::address_of(points_.first),
                                                                             point_count_, sets, variant_);
            balls = std::copy(found.begin(), found.end(), balls);
        };
        if (point_count_ == 0) {  // the sets still get their balls
            on_host(0);
        } else {
            detail::run_in_best_place<true, are_transferable<Points> && format::template gives<output>>(
                {"miniball", point_count_, least_points_for_device}, queue_, on_host, on_device);
        }
        return balls;
    }

    point_reader points_;
    std::size_t point_count_;
    miniball_variant variant_;
    optional_queue queue_;
};

}  // namespace kiln::detail
