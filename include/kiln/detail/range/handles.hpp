// Takes OpenCL's objects in any of three forms: raw handles, Boost.Compute's classes, and those of opencl.hpp. The last
// are known by their member cl_type, so Kiln need not include that header.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>

#include <type_traits>

namespace kiln::detail {

template <class T, class = void>
struct handle_traits {
    using type = T;
    static T get(T raw) { return raw; }
};

template <class T>
struct handle_traits<T, std::void_t<typename T::cl_type>> {
    using type = typename T::cl_type;
    static type get(const T& wrapper) { return wrapper(); }
};

/// Whether a T is a raw Handle, or opencl.hpp's wrapper of one.
template <class T, class Handle>
inline constexpr bool is_handle = std::is_same_v<typename handle_traits<std::decay_t<T>>::type, Handle>;

template <class T>
auto handle_of(const T& object) {
    return handle_traits<T>::get(object);
}

template <class T, class = void>
inline constexpr bool is_future = false;

template <class T>
inline constexpr bool is_future<T, std::void_t<decltype(std::declval<const T&>().get_event())>> = true;

/// Adds an event, a future, or a list of those. Null events have nothing to wait for.
template <class Events>
void add_events(compute::wait_list& list, const Events& events) {
    if constexpr (std::is_base_of_v<compute::event, Events>) {
        if (events.get() != nullptr) list.insert(static_cast<const compute::event&>(events));
    } else if constexpr (is_handle<Events, cl_event>) {
        if (cl_event raw = detail::handle_of(events)) list.insert(compute::event(raw));
    } else if constexpr (is_future<Events>) {
        detail::add_events(list, events.get_event());
    } else {
        for (const auto& each : events) detail::add_events(list, each);
    }
}

}  // namespace kiln::detail
