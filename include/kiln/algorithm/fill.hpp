/// \file
/// The calls that set elements to one value.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <algorithm>

namespace kiln {

/// Sets each element of a range to a value. The value is converted to the element type.
///
///     kiln::vector<int> v(3);
///     kiln::fill(v, 7);
///     assert((v.to_host() == std::vector{7, 7, 7}));
///
/// \cost It takes one launch and no scratch.
/// \shared_errors
template <class Iterator, class T>
void fill(Iterator first, Iterator last, const T& value, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("fill", where);
        call.run(detail::host::effort::elementwise, KILN_DETAIL_VERSIONS(std::fill, fill),
                 call.updates(first, last, detail::host_access::write),
                 detail::host::passes(detail::to_element<detail::host_element<Iterator>>(value)));
    } else {
        using element = detail::element_of<Iterator>;
        detail::checked_call call("fill", where);
        const auto data = call.writes("range", first, last);
        const auto constant = [&](const detail::index_expr& /*i*/) {
            return detail::symbol_of(detail::lift(detail::to_element<element>(value)));
        };
        detail::run_map(call, call.limited(data.count), constant, detail::erase_output<element>(data.range));
    }
}

/// Sets each element that equals `old_value` to `new_value`. That is converted to the element type.
///
///     kiln::vector<int> v{1, 0, 2};
///     kiln::replace(v, 0, 9);
///     assert((v.to_host() == std::vector{1, 9, 2}));
///
/// \cost It takes one launch and no scratch.
/// \shared_errors
template <class Iterator, class Old, class New>
void replace(Iterator first, Iterator last, const Old& old_value, const New& new_value, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        using element = detail::host_element<Iterator>;
        const auto host_version = [](auto from, auto to, const auto& old, const element& fresh) {
            std::replace_if(
                from, to, [&](const element& each) { return detail::host::are_equal(each, old); }, fresh);
        };
        detail::host::call call("replace", where);
        call.run(detail::host::effort::elementwise, host_version, KILN_DETAIL_OVERLOADS(kiln::replace),
                 call.updates<detail::host::has_device_equality<element>>(first, last),
                 detail::host::passes(detail::to_comparable<element>(old_value)),
                 detail::host::passes(detail::to_element<element>(new_value)));
    } else {
        using element = detail::element_of<Iterator>;
        detail::checked_call call("replace", where);
        const auto data = call.writes("range", first, last);
        const auto old = detail::to_comparable<element>(old_value);
        const auto fresh = detail::to_element<element>(new_value);
        const auto replaced = [&](const detail::index_expr& i) {
            const auto found = data.range.load(i);
            const auto is_old = detail::equality()(found, old);
            return detail::symbol_of(detail::choose(is_old, detail::lift(fresh), found));
        };
        detail::run_map(call, call.limited(data.count), replaced, detail::erase_output<element>(data.range));
    }
}

KILN_DETAIL_TAKES_CONTAINERS(fill, "[]")
KILN_DETAIL_TAKES_CONTAINERS(replace, "[]")

}  // namespace kiln
