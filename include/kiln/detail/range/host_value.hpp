// Converts single values on their way between the host and a device.
#pragma once

#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/functional.hpp>

#include <type_traits>

namespace kiln::detail {

/// A user's value as an element. The host converts it, so a `double` needs no fp64 to become a float.
template <class Element, class T>
Element to_element(const T& value) {
    if constexpr (is_number<Element> && is_number<T>) {
        return kiln::cast<Element>(value);
    } else {
        return static_cast<Element>(value);
    }
}

/// A user's value to compare with elements. Numbers keep their own type, as they do on the host.
template <class Element, class T>
auto to_comparable(const T& value) {
    if constexpr (!is_number<T> && std::is_convertible_v<const T&, Element>) {
        return static_cast<Element>(value);
    } else {
        return value;
    }
}

/// A device's value for a host iterator to take. Kiln converts to numbers, and leaves all else to the assignment.
template <class Output, class T>
auto to_host_element(const T& value) {
    return detail::to_element<std::conditional_t<is_number<host_element<Output>>, host_element<Output>, T>>(value);
}

}  // namespace kiln::detail
