/// \file
/// Products and lengths of vectors, for device values and plain ones alike. A vector is a `std::array`, one of
/// Boost.Compute's vector types, or a KILN_STRUCT of numbers. Sums run from the first component to the last and are not
/// fused, so a device rounds them as the host does.
///
///     const std::array<float, 3> u{3, 0, 0}, v{0, 4, 0};
///     assert(kiln::dot(u, v) == 0 && kiln::length(kiln::cross(u, v)) == 12);
#pragma once

#include <kiln/functional.hpp>

#include <cstddef>
#include <utility>

namespace kiln {
namespace detail {

template <class T>
inline constexpr std::size_t dimension_of = fields_of<plain_t<T>>::count;

template <class A, class B, std::size_t... Axis>
auto sum_of_products(const A& a, const B& b, std::index_sequence<Axis...> /*axes*/) {
    return (... + (detail::get_field<Axis>(a) * detail::get_field<Axis>(b)));
}

}  // namespace detail

/// Returns the sum of the products of the components.
template <class A, class B>
auto dot(const A& a, const B& b) {
    if constexpr (detail::dimension_of<A> != 0 && detail::dimension_of<A> == detail::dimension_of<B>) {
        return detail::sum_of_products(a, b, std::make_index_sequence<detail::dimension_of<A>>{});
    } else {
        static_assert(detail::never<A>, "kiln::dot: pass two arrays, vectors or KILN_STRUCTs of as many numbers");
        return 0.0F;
    }
}

/// The square root of dot(vector, vector), which overflows where that does.
template <class T>
auto length(const T& vector) {
    return kiln::sqrt(kiln::dot(vector, vector));
}

/// Returns the cross product, in the type of `a`. As in OpenCL C, a fourth component is ignored, and is zero in the
/// result.
template <class A, class B>
auto cross(const A& a, const B& b) {
    constexpr std::size_t dimension = detail::dimension_of<A>;
    if constexpr ((dimension == 3 || dimension == 4) && dimension == detail::dimension_of<B>) {
        using detail::get_field;
        const auto x = get_field<1>(a) * get_field<2>(b) - get_field<2>(a) * get_field<1>(b);
        const auto y = get_field<2>(a) * get_field<0>(b) - get_field<0>(a) * get_field<2>(b);
        const auto z = get_field<0>(a) * get_field<1>(b) - get_field<1>(a) * get_field<0>(b);
        if constexpr (dimension == 3) {
            return kiln::make<detail::plain_t<A>>(x, y, z);
        } else {
            return kiln::make<detail::plain_t<A>>(x, y, z, constant<0>);
        }
    } else {
        static_assert(detail::never<A>, "kiln::cross: pass two vectors of three or four numbers");
        return a;
    }
}

}  // namespace kiln
