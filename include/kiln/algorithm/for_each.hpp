/// \file
/// A function that is called with each element.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/visit.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln {

/// Calls a function with each element of a range, in no order. A lambda that takes `auto&` can change the element, as
/// can the placeholder expressions `_1 = ...` and `get<1>(_1) = ...`. A function of Boost.Compute's runs for its side
/// effects, such as a closure's writes.
///
///     kiln::vector<int> v{1, 2, 3};
///     kiln::for_each(v, [](auto& x) { x *= 10; });
///     assert((v.to_host() == std::vector{10, 20, 30}));
///
/// \return The function.
/// \cost It takes one launch and no scratch.
/// \shared_errors It also throws kiln::invalid_argument if the function changes elements that cannot be written, or
/// that it also reads through a view.
template <class Iterator, class Function>
Function for_each(Iterator first, Iterator last, Function function, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        constexpr bool is_const = std::is_const_v<std::remove_reference_t<decltype(*first)>>;
        const auto host_version = [](auto from, auto to, const auto& visit) { std::for_each(from, to, visit); };
        detail::host::call call("for_each", where);
        call.run(detail::host::effort::elementwise, host_version, KILN_DETAIL_OVERLOADS(kiln::for_each),
                 call.updates(first, last, is_const ? detail::host_access::read : detail::host_access::update),
                 detail::host::visits<detail::host_element<Iterator>>(function));
        return function;
    } else {
        using element = detail::expr<detail::element_of<Iterator>>;
        constexpr std::size_t bytes = sizeof(detail::element_of<Iterator>);
        detail::memory_list views;
        views.role = "function's view";
        const bool changes = detail::changed_arguments<detail::element_of<Iterator>>(
            [&](element& any) { detail::call_for_effects(function, any, [] {}); }, &views)[0];

        detail::checked_call call("for_each", where);
        if (changes && !detail::range_of<Iterator>::is_writable)
            call.reject({"the function changes elements of a range that cannot be written"});
        const auto data = changes ? call.writes("range", first, last) : call.reads("range", first, last);
        for (const detail::memory_use& use : views.uses) call.touches(use);
        const auto visit = [&](const detail::index_expr& i, detail::symbol loaded) {
            element own(loaded);
            detail::call_for_effects(function, own, [&] {
                if constexpr (detail::range_of<Iterator>::is_writable) {
                    if (changes) data.range.store(i, own);
                }
            });
        };
        const auto load = [&](const detail::index_expr& i) { return data.load(i); };
        detail::run_map(call, call.limited(data.count), bytes, load, visit);
        return function;
    }
}

KILN_DETAIL_TAKES_CONTAINERS(for_each, "[]")

}  // namespace kiln
