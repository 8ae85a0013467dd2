// kiln::count and kiln::count_if. They return a std::size_t, unless kiln::into keeps it on the device.
//
// Cost: that of kiln::reduce.
// Throws kiln::invalid_argument for a bad range, and kiln::out_of_memory.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln {

template <class Iterator, class Predicate, class Execution = execution>
auto count_if(Iterator first, Iterator last, Predicate predicate, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        const auto host_version = [](auto... given) { return static_cast<std::size_t>(std::count_if(given...)); };
        detail::host::call call("count_if", where);
        return call.run(detail::host::effort::elementwise, host_version, KILN_DETAIL_OVERLOADS(kiln::count_if),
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

template <class Iterator, class T, class Execution = execution>
auto count(Iterator first, Iterator last, const T& value, const Execution& where = {}) {
    return kiln::count_if(first, last, detail::equal_to_value<detail::any_element_of<Iterator>>(value), where);
}

KILN_DETAIL_TAKES_CONTAINERS(count_if, "[]")
KILN_DETAIL_TAKES_CONTAINERS(count, "[]")

}  // namespace kiln
