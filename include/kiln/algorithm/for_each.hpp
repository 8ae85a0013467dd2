// kiln::for_each calls a function with each element of a device range, in no order. A lambda that takes `auto&` can
// change the element, as can `_1 = ...`. A function of Boost.Compute's runs for its side effects, such as a closure's
// writes.
//
// Cost: one launch. No scratch.
// Throws kiln::invalid_argument for a bad range, or if a lambda changes elements that it also reads through a view.
#pragma once

#include <kiln/detail/range/visit.hpp>
#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/strategy/map.hpp>

#include <cstddef>

namespace kiln {

/// Returns the function.
template <class Iterator, class Function>
Function for_each(Iterator first, Iterator last, Function function, detail::optional_queue queue = {}) {
    using element = detail::expr<detail::element_of<Iterator>>;
    constexpr std::size_t bytes = sizeof(detail::element_of<Iterator>);
    bool changes = false;
    detail::memory_list views;
    views.role = "function's view";
    detail::trace(
        [&](detail::trace& record) {
            element any(record.parameter(detail::raw_type(bytes)));
            changes = detail::visit_element(function, any);
        },
        &views);

    detail::checked_call the("for_each", queue);
    if (changes && !detail::range_of<Iterator>::is_writable)
        the.reject({"the function changes elements of a range that cannot be written"});
    const auto data = changes ? the.writes("range", first, last) : the.reads("range", first, last);
    for (const detail::memory_use& use : views.uses) the.touches(use);
    const auto visit = [&](const detail::index_expr& i, detail::symbol loaded) {
        element own(loaded);
        detail::visit_element(function, own);
        if constexpr (detail::range_of<Iterator>::is_writable) {
            if (changes) data.range.store(i, own);
        }
    };
    const auto load = [&](const detail::index_expr& i) { return data.load(i); };
    detail::run_map(the.run, data.count, bytes, load, visit);
    return function;
}

}  // namespace kiln
