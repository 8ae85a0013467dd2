// Hands a segmented sort to its strategy, with the order as a comparison.
#pragma once

#include <kiln/detail/algorithm/sort_in_order.hpp>
#include <kiln/detail/strategy/segmented_sort.hpp>

namespace kiln::detail {

template <class Keys, class Values, class Offsets, class Order>
void sort_segments_in_order(argument_checker& check, const compute::command_queue& queue,
                            const counted_range<Keys>& keys, const Values& values,
                            const counted_range<Offsets>& offsets, const Order& order) {
    using element = typename Keys::value_type;
    const trace load([&](trace& record) {
        record.result = detail::node_of(detail::to_index(offsets.range.load(index_parameter(record))));
    });
    const auto less = [&](symbol a, symbol b) {
        if constexpr (is_ascending<Order, element> || is_descending<Order, element>) {
            const symbol first = detail::ordered_key(expr<element>(a), is_descending<Order, element>);
            return ordered_key_less(first, detail::ordered_key(expr<element>(b), is_descending<Order, element>),
                                    key_bytes<element>);
        } else if constexpr (is_key_order<Order>) {
            const symbol first = detail::ordered_key(detail::call_function(order.key, expr<element>(a)), false);
            const auto second = detail::call_function(order.key, expr<element>(b));
            return ordered_key_less(first, detail::ordered_key(second, false),
                                    key_bytes<std::decay_t<decltype(second)>>);
        } else {
            return detail::symbol_of(
                detail::convert<bool>(detail::call_function(order, expr<element>(a), expr<element>(b))));
        }
    };
    if constexpr (is_key_order<Order>) {
        check.calls<element>("key function's view", order.key);
    } else if constexpr (!is_ascending<Order, element> && !is_descending<Order, element>) {
        check.calls<element, element>("comparator's view", order);
    }
    call run(queue);
    sort_segments(run, {detail::erase_range(keys.range), detail::erase_values(values), keys.count},
                  {load, offsets.count == 0 ? 0 : offsets.count - 1}, less);
}

}  // namespace kiln::detail
