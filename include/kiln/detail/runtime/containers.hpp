// Lets a container stand for its iterators in a public call, as in kiln::sort(v) or kiln::merge(a, b, out).
//
// After an algorithm's overloads, KILN_DETAIL_TAKES_CONTAINERS(name, roles) adds one more, for a call that begins with
// a container. It replaces each container by iterators, and calls the algorithm again. `roles` has a character for
// each leading parameter:
//
//     []     a range's begin and end
//     <|>    a range's begin, an iterator within it, and its end
//     n      the begin of a range that is as long as the first one
//     i      any other begin
//     .      no iterator
#pragma once

#include <kiln/detail/range/from_iterator.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/on.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// A built-in array is none, since it already stands for a pointer.
template <class T, class = void>
inline constexpr bool is_container = false;

template <class T>
inline constexpr bool is_container<T, std::void_t<decltype(std::declval<T&>().begin() == std::declval<T&>().end())>> =
    true;

/// Two containers of one type would otherwise be taken for the two ends of a range.
template <class T>
using unless_container = std::enable_if_t<!is_container<T>, int>;

template <class... Arguments>
using if_container_leads = std::enable_if_t<is_container<std::tuple_element_t<0, std::tuple<Arguments..., void>>>, int>;

/// Whether a container or an iterator is on the host.
template <class T>
constexpr bool lies_on_host() {
    if constexpr (is_container<T>) {
        return is_host_iterator<decltype(std::declval<T&>().begin())>;
    } else {
        return is_host_iterator<std::decay_t<T>>;
    }
}

template <class Container>
constexpr bool is_host_array() {
    if constexpr (lies_on_host<Container>()) {
        return is_contiguous<decltype(std::declval<Container&>().begin())>;
    } else {
        return false;
    }
}

/// C++17 takes no string as a template argument, so the roles are the bytes of a number.
constexpr std::uint64_t pack_roles(std::string_view roles) {
    std::uint64_t packed = 0;
    for (std::size_t i = 0; i < roles.size(); ++i) packed |= static_cast<std::uint64_t>(roles[i]) << 8 * i;
    return packed;
}

constexpr char role_at(std::uint64_t roles, std::size_t position) {
    const char role = position < 8 ? static_cast<char>(roles >> 8 * position & 255) : '\0';
    return role == '\0' ? '.' : role;
}

/// Beside a device range, a host container where a second range could begin is a value, such as a std::array to find.
template <char Role, class Argument, class First>
constexpr bool stands_for_iterators() {
    if constexpr (Role == '.' || !is_container<Argument>) {
        return false;
    } else {
        return Role != '[' || !lies_on_host<Argument>() || lies_on_host<First>();
    }
}

/// Under a limit, the room of a device container need only match a count that the host does not know.
template <class Argument>
bool sets_limit([[maybe_unused]] const Argument& argument) {
    if constexpr (std::is_same_v<Argument, execution>) {
        return argument.options() != nullptr && argument.options()->limit.has_value();
    } else if constexpr (has_into<Argument>) {
        return detail::sets_limit(argument.where);
    } else {
        return false;
    }
}

/// Unlike its iterator, a container tells how much room it has.
template <class Iterator, class Container>
void check_length(const char* algorithm, Iterator first, Iterator last, Container& container) {
    using category = typename std::iterator_traits<Iterator>::iterator_category;
    std::ptrdiff_t needed = 0;
    if constexpr (!is_host_iterator<Iterator>) {
        needed = detail::distance_between(first, last);
    } else if constexpr (std::is_base_of_v<std::forward_iterator_tag, category>) {
        needed = std::distance(first, last);
    }
    const std::ptrdiff_t length = std::distance(container.begin(), container.end());
    if (length >= needed) return;
    reject_call(algorithm, {"a container has ", decimal(static_cast<std::size_t>(length)), " elements, but needs ",
                            decimal(static_cast<std::size_t>(needed)), ". Resize it first"});
}

/// Walks through the arguments from the left. `done` holds what those so far have become.
template <std::uint64_t Roles, class Call>
struct container_expander {
    const char* algorithm;
    const Call& call;

    template <class... Done>
    decltype(auto) operator()(std::tuple<Done...> done) const {
        return std::apply(call, std::move(done));
    }

    // NOLINTBEGIN(misc-no-recursion): each level has its own type
    template <class... Done, class Next, class... Rest>
    decltype(auto) operator()(std::tuple<Done...> done, Next&& next, Rest&... rest) const {
        constexpr char role = role_at(Roles, sizeof...(Done));
        const auto with = [&](auto more) { return std::tuple_cat(done, more); };
        if constexpr (!stands_for_iterators<role, Next, std::tuple_element_t<0, std::tuple<Done..., Next>>>()) {
            return (*this)(with(std::tie(next)), rest...);
        } else if constexpr (role == '[') {
            return (*this)(with(std::tuple(next.begin(), next.end())), rest...);
        } else if constexpr (role == '<') {
            const auto around = [&](auto& middle, auto&... others) -> decltype(auto) {
                return (*this)(with(std::tuple(next.begin(), middle, next.end())), others...);
            };
            return around(rest...);
        } else if constexpr (role == 'i' && is_host_array<Next>()) {
            const known_room room(detail::address_of(next.begin()),
                                  static_cast<std::size_t>(next.end() - next.begin()));
            return (*this)(with(std::make_tuple(next.begin())), rest...);
        } else {
            if constexpr (role == 'n') {
                constexpr std::size_t end = role_at(Roles, 0) == '<' ? 2 : 1;
                if (lies_on_host<Next>() || !(detail::sets_limit(rest) || ...))
                    detail::check_length(algorithm, std::get<0>(done), std::get<end>(done), next);
            }
            return (*this)(with(std::make_tuple(next.begin())), rest...);
        }
    }
    // NOLINTEND(misc-no-recursion)
};

template <std::uint64_t Roles, class Call, class... Arguments>
decltype(auto) call_with_iterators(const char* algorithm, const Call& call, Arguments&... arguments) {
    return container_expander<Roles, Call>{algorithm, call}(std::tuple<>(), arguments...);
}

}  // namespace kiln::detail

// A literal, such as the 42 of shuffle(v, 42), is an int variable by the time that it is passed on as a seed or a
// count.
#if defined(__GNUC__)
#define KILN_DETAIL_BEGIN_FORWARDING \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")
#define KILN_DETAIL_END_FORWARDING _Pragma("GCC diagnostic pop")
#else
#define KILN_DETAIL_BEGIN_FORWARDING
#define KILN_DETAIL_END_FORWARDING
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define KILN_DETAIL_TAKES_CONTAINERS(name, roles)                                                 \
    KILN_DETAIL_BEGIN_FORWARDING                                                                  \
    template <class... Arguments, detail::if_container_leads<Arguments...> = 0>                   \
    auto name(Arguments&&... arguments) {                                                         \
        const auto call = [](auto&&... each) { return kiln::name(each...); };                     \
        return detail::call_with_iterators<detail::pack_roles(roles)>(#name, call, arguments...); \
    }                                                                                             \
    KILN_DETAIL_END_FORWARDING
// NOLINTEND(bugprone-macro-parentheses)
