// Tells whether an iterator is on the host.
//
// One that is a device iterator, or is built on one, is not. It then either becomes a device range or is refused, in
// from_iterator.hpp. Taking it for a host iterator would read each element on a fresh queue, before earlier work ends.
#pragma once

#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/iterator.hpp>

#include <boost/compute/type_traits/is_device_iterator.hpp>

#include <iterator>
#include <type_traits>
#include <utility>

namespace boost::compute::detail {
template <class T>
class buffer_value;
}

namespace kiln::detail {

/// Whether a type is a device iterator or what dereferencing one gives, or has one among its template arguments.
template <class T>
inline constexpr bool mentions_device = compute::is_device_iterator<T>::value;

template <template <class...> class Template, class... Arguments>
inline constexpr bool mentions_device<Template<Arguments...>> =
    compute::is_device_iterator<Template<Arguments...>>::value || (mentions_device<std::decay_t<Arguments>> || ...);

template <class Range>
inline constexpr bool mentions_device<range_iterator<Range>> = true;

template <class T>
inline constexpr bool mentions_device<compute::detail::buffer_value<T>> = true;

template <class Iterator, class = void>
inline constexpr bool yields_device_values = false;

template <class Iterator>
inline constexpr bool yields_device_values<Iterator, std::void_t<typename std::iterator_traits<Iterator>::reference>> =
    mentions_device<std::decay_t<typename std::iterator_traits<Iterator>::reference>>;

/// A host container may hold device iterators as its elements. Its own iterator mentions them, but is on the host.
template <class Iterator, class = void>
inline constexpr bool holds_device_iterators = false;

template <class Iterator>
inline constexpr bool
    holds_device_iterators<Iterator, std::void_t<typename std::iterator_traits<Iterator>::reference>> =
        std::is_lvalue_reference_v<typename std::iterator_traits<Iterator>::reference>&& yields_device_values<Iterator>;

template <class Iterator, class = void>
struct base_of {
    using type = Iterator;
};

template <class Iterator>
struct base_of<Iterator, std::void_t<decltype(std::declval<const Iterator&>().base())>> {
    using type = std::decay_t<decltype(std::declval<const Iterator&>().base())>;
};

template <class Iterator>
constexpr bool reaches_device() {
    using base = typename base_of<Iterator>::type;
    if constexpr (mentions_device<Iterator> || yields_device_values<Iterator>) {
        return !holds_device_iterators<Iterator>;
    } else if constexpr (std::is_same_v<base, Iterator>) {
        return false;
    } else {
        return reaches_device<base>();
    }
}

template <class Iterator>
inline constexpr bool is_host_iterator = !reaches_device<Iterator>();

/// Whether a call is one on host ranges. If only some are, it is taken for one on device ranges, which refuses them.
template <class... Iterators>
inline constexpr bool are_on_host = (is_host_iterator<Iterators> && ...);

}  // namespace kiln::detail
