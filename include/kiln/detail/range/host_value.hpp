// Converts single values on their way between the host and a device.
#pragma once

#include <kiln/detail/language/types.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/functional.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// Converts a user's value to an element. The host does it, so a `double` needs no fp64 to become a float.
template <class Element, class T>
Element to_element(const T& value) {
    if constexpr (is_number<Element> && is_number<T>) {
        return kiln::cast<Element>(value);
    } else {
        return static_cast<Element>(value);
    }
}

template <class Element, class T>
constexpr bool compares_as();

template <class Element, class T, std::size_t... Number>
constexpr bool parts_compare_as(std::index_sequence<Number...> /*numbers*/) {
    return (compares_as<part_t<Number, Element>, part_t<Number, T>>() && ...);
}

/// Whether C++ itself would convert a T to an Element to compare the two, part by part for pairs and tuples.
template <class Element, class T>
constexpr bool compares_as() {
    if constexpr (is_number<Element> && is_number<T>) {
        return std::is_same_v<std::common_type_t<number_t<Element>, number_t<T>>, number_t<Element>>;
    } else if constexpr (parts_of<T>::count != 0 && parts_of<T>::count == parts_of<Element>::count) {
        return parts_compare_as<Element, T>(std::make_index_sequence<parts_of<T>::count>{});
    } else {
        return true;
    }
}

/// Prepares a user's value to be compared with elements. Numbers keep their own type, as they do on the host, and so
/// does a pair or tuple that an Element might not hold.
template <class Element, class T>
auto to_comparable(const T& value) {
    constexpr bool keeps_type = is_number<T> && !(is_wide_integer<Element> && std::is_integral_v<T>);
    if constexpr (!keeps_type && std::is_convertible_v<const T&, Element> && compares_as<Element, T>()) {
        return static_cast<Element>(value);
    } else {
        return value;
    }
}

/// Prepares a device's value for a host iterator. Kiln converts to numbers, and leaves all else to the assignment.
template <class Output, class T>
auto to_host_element(const T& value) {
    return detail::to_element<std::conditional_t<is_number<host_element<Output>>, host_element<Output>, T>>(value);
}

}  // namespace kiln::detail
