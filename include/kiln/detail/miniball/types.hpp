// The elements that kiln::miniball takes and gives, and the checks that hold for host and device ranges alike.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <cstddef>
#include <type_traits>

namespace kiln::detail {

/// The row of coordinates in an element: a std::array, a vector type, or the centre of a ball.
template <class Element>
struct coordinate_row : elements_of<Element> {
    static constexpr bool has_radius = false;
};

template <class T, std::size_t Dimension>
struct coordinate_row<ball<T, Dimension>> : elements_of<std::array<T, Dimension>> {
    static constexpr bool has_radius = true;
};

template <class T, std::size_t Dimension>
struct coordinate_row<certified_ball<T, Dimension>> : coordinate_row<ball<T, Dimension>> {};

template <class Element, class = void>
struct coordinate_of {
    using type = Element;
};

template <class Element>
struct coordinate_of<Element, std::void_t<typename coordinate_row<Element>::type>> {
    using type = typename coordinate_row<Element>::type;
};

template <class Real, std::size_t Dimension>
constexpr void check_ball_space() {
    static_assert(Dimension >= 1 && Dimension <= 16, "kiln::miniball: choose a dimension from 1 to 16");
    static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                  "kiln::miniball: give the coordinates as float or double");
}

/// An input range of `Element`: single coordinates, whole points, or balls.
template <std::size_t Dimension, class Element>
struct point_format {
    using real = typename coordinate_of<Element>::type;
    using row = coordinate_row<Element>;
    static constexpr bool is_flat = row::count == 0;

    template <class Ball>
    static constexpr bool gives =
        std::is_same_v<Ball, ball<real, Dimension>> || std::is_same_v<Ball, certified_ball<real, Dimension>>;

    static std::size_t count_points(std::size_t elements) {
        check_ball_space<real, Dimension>();
        static_assert(is_flat || row::count == Dimension || (lanes<Element> == 4 && Dimension == 3),
                      "kiln::miniball: give each point as many coordinates as the dimension");
        if (!is_flat) return elements;
        if (elements % Dimension != 0) {
            throw invalid_argument(
                join({"kiln::miniball: ", decimal(elements), " coordinates are not a whole number of points in ",
                      decimal(Dimension), " dimensions"}));
        }
        return elements / Dimension;
    }
};

template <bool IsBall>
constexpr void check_ball_output() {
    static_assert(IsBall,
                  "kiln::miniball: make the output a range of kiln::ball<T, Dimension> or kiln::certified_ball<T, "
                  "Dimension>, with the coordinates' T");
}

inline std::size_t count_sets(std::size_t point_count, std::size_t size) {
    if (size == 0 || point_count % size != 0) {
        throw invalid_argument(join({"kiln::miniball: ", decimal(point_count), " points do not divide into sets of ",
                                     decimal(size), ". Pass offsets for sets of unequal size"}));
    }
    return point_count / size;
}

}  // namespace kiln::detail
