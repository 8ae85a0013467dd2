/// \file
/// Searches for a pattern, or for a run of one value.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/search/subsequence.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln {
namespace detail {

template <class Text, class Pattern, class Predicate, class Execution>
auto search_pattern(const char* algorithm, bool wants_last, Text first, Text last, Pattern pattern_first,
                    Pattern pattern_last, const Predicate& predicate, const Execution& where) {
    if constexpr (are_on_host<Text, Pattern>) {
        const auto host_version = [&](auto... given) {
            return wants_last ? std::find_end(given...) : std::search(given...);
        };
        const auto device_version = [&](const auto&... given) {
            return detail::search_pattern(algorithm, wants_last, given...);
        };
        host::call call(algorithm, where);
        return call.run(host::effort::none, host_version, device_version, call.reads(first, last),
                        call.reads(pattern_first, pattern_last),
                        host::calls<host_element<Text>, host_element<Pattern>>(predicate));
    } else {
        result_call call(algorithm, where);
        const auto text = call.reads("range", first, last);
        const auto pattern = call.reads("pattern", pattern_first, pattern_last);
        const auto holds =
            call.template function<bool, element_of<Text>, element_of<Pattern>>("predicate's view", predicate);
        const auto are_equal = [&](const index_expr& i, const index_expr& j) {
            const symbol own = text.load(i);
            return holds(own, pattern.load(j));
        };
        const item_count count = call.limited(text.count);
        return call.position(first, count.most, [&](const any_range& result) {
            if (pattern.count == 0) return store_count(call, result, wants_last ? count : 0);
            if (pattern.count > count.most) return store_count(call, result, count);
            find_pattern(call, {count, pattern.count, are_equal, wants_last}, result);
        });
    }
}

}  // namespace detail

/// Finds the first place where a pattern occurs in a range.
///
///     kiln::vector<int> v{5, 1, 2, 1, 2}, pattern{1, 2};
///     assert(kiln::search(v, pattern) == v.begin() + 1);
///
/// \return The place where the pattern begins, or `last`.
/// \cost Each place is compared with the pattern until they differ. At worst that takes the product of the two lengths,
/// as in the standard library. Scratch is that of kiln::reduce.
/// \shared_errors
template <class Text, class Pattern, class Predicate, class Execution = execution,
          detail::unless_execution<Predicate> = 0, detail::unless_container<Text> = 0>
auto search(Text first, Text last, Pattern pattern_first, Pattern pattern_last, Predicate are_equal,
            const Execution& where = {}) {
    return detail::search_pattern("search", false, first, last, pattern_first, pattern_last, are_equal, where);
}

/// \overload
template <class Text, class Pattern, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<Text> = 0>
auto search(Text first, Text last, Pattern pattern_first, Pattern pattern_last, const Execution& where = {}) {
    return kiln::search(first, last, pattern_first, pattern_last, detail::equality(), where);
}

/// Finds the last place where a pattern occurs in a range.
///
///     kiln::vector<int> v{5, 1, 2, 1, 2}, pattern{1, 2};
///     assert(kiln::find_end(v, pattern) == v.begin() + 3);
///
/// \return The place where the pattern begins, or `last`.
/// \cost It costs what kiln::search does.
/// \shared_errors
template <class Text, class Pattern, class Predicate, class Execution = execution,
          detail::unless_execution<Predicate> = 0, detail::unless_container<Text> = 0>
auto find_end(Text first, Text last, Pattern pattern_first, Pattern pattern_last, Predicate are_equal,
              const Execution& where = {}) {
    return detail::search_pattern("find_end", true, first, last, pattern_first, pattern_last, are_equal, where);
}

/// \overload
template <class Text, class Pattern, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<Text> = 0>
auto find_end(Text first, Text last, Pattern pattern_first, Pattern pattern_last, const Execution& where = {}) {
    return kiln::find_end(first, last, pattern_first, pattern_last, detail::equality(), where);
}

/// Finds the first run of `length` elements that equal a value. A predicate gets `(element, value)`.
///
///     kiln::vector<int> v{7, 1, 7, 7};
///     assert(kiln::search_n(v, 2, 7) == v.begin() + 2);
///
/// \return The place where the run begins, or `last`.
/// \cost It costs what kiln::reduce does.
/// \shared_errors
template <class Iterator, class Count, class T, class Predicate, class Execution = execution,
          detail::unless_execution<Predicate> = 0>
auto search_n(Iterator first, Iterator last, Count length, const T& value, Predicate are_equal,
              const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        auto wanted = detail::to_comparable<detail::host_element<Iterator>>(value);
        detail::host::call call("search_n", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::search_n, search_n),
                        call.reads(first, last), detail::host::passes(length), detail::host::passes(wanted),
                        detail::host::calls<detail::host_element<Iterator>, decltype(wanted)>(are_equal));
    } else {
        using element = detail::element_of<Iterator>;
        detail::result_call call("search_n", where);
        const auto input = call.reads("range", first, last);
        auto wanted = detail::to_comparable<element>(value);
        const auto holds = call.template function<bool, element, decltype(wanted)>("predicate's view", are_equal);
        const auto matches = [&](const detail::index_expr& i) {
            const detail::symbol own = input.load(i);
            return holds(own, detail::symbol_of(detail::lift(wanted)));
        };
        const detail::item_count count = call.limited(input.count);
        return call.position(first, count.most, [&](const detail::any_range& result) {
            if (length <= 0) return detail::store_count(call, result, 0);
            detail::find_run(call, count, matches, static_cast<std::size_t>(length), result);
        });
    }
}

/// \overload
template <class Iterator, class Count, class T, class Execution = execution, detail::if_execution<Execution> = 0>
auto search_n(Iterator first, Iterator last, Count length, const T& value, const Execution& where = {}) {
    return kiln::search_n(first, last, length, value, detail::equality(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(search, "[][]")
KILN_DETAIL_TAKES_CONTAINERS(find_end, "[][]")
KILN_DETAIL_TAKES_CONTAINERS(search_n, "[]")

}  // namespace kiln
