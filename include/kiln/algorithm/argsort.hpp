/// \file
/// The indices that would sort a range.
#pragma once

#include <kiln/detail/host/sorts.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/number_output.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/sort/any_order.hpp>

#include <cstdint>
#include <functional>

namespace kiln {

/// Writes the indices that would sort a range stably, and leaves the range as it is. It takes any order that kiln::sort
/// does.
///
///     kiln::vector<int> depths{30, 10, 20}, order(3);
///     kiln::argsort(depths, order);
///     assert((order.to_host() == std::vector{1, 2, 0}));
///
/// \return The end of the indices.
/// \cost It costs at most what kiln::sort_by_key does on a copy of the keys.
/// \shared_errors It also throws kiln::invalid_argument if the type of the indices is too small.
template <class Input, class Output, class Order, detail::unless_execution<Order> = 0,
          detail::unless_container<Input> = 0>
Output argsort(Input first, Input last, Output indices_first, Order order, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        detail::host::call call("argsort", where);
        const auto input = call.reads(first, last);
        detail::host::check_position<Output>(call, detail::gaps_between(input.count));
        return call.run(detail::host::effort::sorting, KILN_DETAIL_VERSIONS(detail::host::argsort, argsort), input,
                        call.writes<std::size_t>(indices_first, input.count),
                        detail::host::orders<detail::host_element<Input>>(order));
    } else {
        detail::checked_call call("argsort", where);
        const auto input = call.reads("input range", first, last);
        const detail::item_count count = call.limited(input.count, indices_first);
        const auto output = call.writes("index range", indices_first, count.most);
        const detail::any_order by = detail::erase_order<detail::element_of<Input>>(call, order);
        constexpr std::uint64_t most = detail::largest_position<detail::range_of<Output>>();
        if (detail::gaps_between(count.most) > most) call.reject_position("index range", most);
        const detail::any_range indices = call.index_bytes(count.most) == 4
                                              ? detail::erase_number_output<std::uint32_t>(output.range)
                                              : detail::erase_number_output<std::uint64_t>(output.range);
        const detail::device_memory sorted =
            indices.plain ? *indices.plain : call.scratch_elements(count.most, indices.bytes);
        detail::sort_indices(call, detail::erase_input(input.range), count, by, sorted);
        if (!indices.plain) detail::copy_range(call, detail::plain_range(sorted), indices, count);
        return detail::advanced(indices_first, count.most);
    }
}

/// \overload
template <class Input, class Output, detail::unless_container<Input> = 0>
Output argsort(Input first, Input last, Output indices_first, const execution& where = {}) {
    return kiln::argsort(first, last, indices_first, std::less<>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(argsort, "[]n")

}  // namespace kiln
