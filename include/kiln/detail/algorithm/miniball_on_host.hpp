// kiln::miniball for host ranges, on the calling thread. It has the members that miniball_on_device has.
#pragma once

#include <kiln/detail/algorithm/miniball_types.hpp>
#include <kiln/detail/strategy/miniball/host.hpp>
#include <kiln/error.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <type_traits>

namespace kiln::detail {

/// What an output iterator takes. An inserter says so only through its container.
template <class Iterator, class = void>
struct written_by {
    using type = typename std::iterator_traits<Iterator>::value_type;
};

template <class Iterator>
struct written_by<Iterator, std::void_t<typename Iterator::container_type>> {
    using type = typename Iterator::container_type::value_type;
};

template <std::size_t Dimension, class Points>
class miniball_on_host {
    using element = std::remove_cv_t<typename std::iterator_traits<Points>::value_type>;
    using format = point_format<Dimension, element>;
    using real = typename format::real;
    using plain_ball = ball<real, Dimension>;

public:
    miniball_on_host(const Points& first, const Points& last)
        : points_{first}, point_count_(format::count_points(length_of("coordinate range", first, last))) {}

    template <class Balls>
    Balls in_sets_of(std::size_t size, Balls balls) const {
        const equal_sets sets = divide_into_sets(point_count_, size);
        for (std::size_t i = 0; i < sets.count; ++i) write(balls, i * size, (i + 1) * size);
        return balls;
    }

    template <class Offsets, class Balls>
    Balls between(Offsets offsets, const Offsets& last, Balls balls) const {
        static_assert(std::is_integral_v<number_t<typename std::iterator_traits<Offsets>::value_type>>,
                      "kiln: index with an integer, an enum or a KILN_STRONG_TYPE id");
        // A negative offset becomes one beyond any size.
        const auto offset = [&] { return static_cast<std::uint64_t>(detail::to_number(*offsets)); };
        for (std::size_t left = length_of("offset range", offsets, last); left > 1; --left) {
            const std::uint64_t first = offset();
            ++offsets;
            write(balls, first, offset());
        }
        return balls;
    }

    plain_ball of_all() const {
        plain_ball result{};
        plain_ball* output = &result;
        write(output, 0, point_count_);
        return result;
    }

private:
    struct point_reader {
        Points first;

        std::array<real, Dimension> operator()(std::size_t i) const {
            std::array<real, Dimension> result;
            if constexpr (format::is_flat) {
                for (std::size_t axis = 0; axis < Dimension; ++axis) result[axis] = at(i * Dimension + axis);
            } else {
                const element whole = at(i);
                std::memcpy(result.data(), &whole, sizeof(result));
            }
            return result;
        }

        element at(std::size_t i) const { return *(first + static_cast<std::ptrdiff_t>(i)); }
    };

    template <class Iterator>
    static std::size_t length_of(const char* role, const Iterator& first, const Iterator& last) {
        const auto length = std::distance(first, last);
        if (length < 0)
            throw invalid_argument(join({"kiln::miniball: the ", role, " is reversed: it ends before it begins"}));
        return static_cast<std::size_t>(length);
    }

    template <class Balls>
    void write(Balls& balls, std::uint64_t first, std::uint64_t end) const {
        using output = typename written_by<Balls>::type;
        check_ball_output<format::template gives<output>>();
        const auto found = host_ball_solver<real, Dimension, point_reader>::enclose(points_, point_count_, first, end);
        if constexpr (std::is_same_v<output, plain_ball>) {
            *balls = plain_ball{found.center, found.radius};
        } else if constexpr (format::template gives<output>) {
            *balls = found;
        }
        ++balls;
    }

    point_reader points_;
    std::size_t point_count_;
};

}  // namespace kiln::detail
