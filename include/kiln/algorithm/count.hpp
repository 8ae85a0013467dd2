/// \file
/// Counts of the elements that pass a test or equal a value.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln {

/// Counts the elements that pass a test.
///
///     kiln::vector<int> v{1, 2, 3};
///     assert(kiln::count_if(v, [](auto x) { return x % 2 != 0; }) == 2);
///
/// \return The count, as a `std::size_t`.
/// \cost It costs what kiln::reduce does.
/// \shared_errors
template <class Iterator, class Predicate, class Execution = execution>
auto count_if(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("count_if", where);
        return call.run(detail::host::effort::elementwise, KILN_DETAIL_VERSIONS(detail::host::count_if, count_if),
                        call.reads(first, last), detail::host::calls<detail::host_element<Iterator>>(predicate));
    } else {
        detail::result_call call("count_if", where);
        const auto input = call.reads("range", first, last);
        const detail::item_count count = call.limited(input.count);
        const auto matches = call.tests(predicate, input);
        return call.template counts<1>(
            input.count, [&](const detail::any_range& result) { detail::count_matches(call, count, matches, result); },
            [](const auto& found) { return static_cast<std::size_t>(found[0]); });
    }
}

/// Counts the elements that equal a value.
///
///     kiln::vector<int> v{7, 2, 7};
///     assert(kiln::count(v, 7) == 2);
///
/// \return The count, as a `std::size_t`.
/// \cost It costs what kiln::reduce does.
/// \shared_errors
template <class Iterator, class T, class Execution = execution>
auto count(Iterator first, Iterator last, const T& value, const Execution& where = {}) {
    return kiln::count_if(first, last, detail::equal_to_value<detail::any_element_of<Iterator>>(value), where);
}

KILN_DETAIL_TAKES_CONTAINERS(count_if, "[]")
KILN_DETAIL_TAKES_CONTAINERS(count, "[]")

}  // namespace kiln
