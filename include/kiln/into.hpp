// A call that returns a count, a place or a value waits for the device. With kiln::into in the place of its queue, it
// returns nothing and only enqueues, and the result goes to device memory:
//
//     kiln::copy_if(v.begin(), v.end(), kept.begin(), is_alive, kiln::into(size.begin(), queue));
//
// An iterator becomes its distance from the start of its range, and true and false become 1 and 0.
#pragma once

#include <kiln/detail/range/queue.hpp>

#include <type_traits>

namespace kiln {
namespace detail {

template <class Iterator>
struct destination {
    Iterator result;
    optional_queue queue;
};

template <class T>
inline constexpr bool is_destination = false;

template <class Iterator>
inline constexpr bool is_destination<destination<Iterator>> = true;

/// Whether a T can be the last argument of a call that has a result.
template <class T>
inline constexpr bool is_ending = is_destination<T> || std::is_convertible_v<const T&, optional_queue>;

template <class T>
using if_ending = std::enable_if_t<is_ending<T>, int>;

template <class T>
using unless_ending = std::enable_if_t<!is_ending<T>, int>;

}  // namespace detail

/// The result refers to the queue.
template <class Iterator>
detail::destination<Iterator> into(const Iterator& result, detail::optional_queue queue = {}) {
    return {result, queue};
}

}  // namespace kiln
