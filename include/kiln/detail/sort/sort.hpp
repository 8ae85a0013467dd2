// Picks the method for a sort of device ranges by its kind of order, and a slower one if memory is short.
#pragma once

#include <kiln/bit_range.hpp>
#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/ordered_key.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/order.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/sort/job.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// An order of Elements, as the device sees it. Knowing that the ranges ArePlain only saves compile time.
template <class Element, class Order, bool ArePlain>
class device_order {
public:
    /// The order's views are checked when it is first traced, which is before any data changes.
    device_order(const Order& order, argument_checker& check) : order_(order), check_(check) {}

    void sort(device_call& call, const sort_job& job) const {
        const auto sort_part = [&](const sort_job& part) { sort_at_once(call, part); };
        sort_as_memory_allows(call, job, sort_part, [this](symbol a, symbol b) { return less(a, b); });
    }

    /// Throws out_of_memory unless there is scratch for the whole job.
    void sort_at_once(device_call& call, const sort_job& job) const {
        if constexpr (is_by_key) {
            if (can_sort_by_digits(call)) return sort_by_digits(call, job);
        }
        merge_sort_ranges(call, job, [this](symbol a, symbol b) { return less(a, b); });
    }

    symbol less(symbol a, symbol b) const {
        if constexpr (is_by_key) {
            const symbol first = ordered(a);
            return ordered_key_less(first, ordered(b), bytes_of_key());
        } else {
            const auto result = check_.calls("comparator's view", order_, expr<Element>(a), expr<Element>(b));
            return detail::symbol_of(detail::convert<bool>(result));
        }
    }

private:
    static constexpr bool is_by_key = is_natural<Order, Element> || is_key_order<Order>;
    static constexpr bool is_by_bits = std::is_same_v<Order, key_order<bit_range>>;

    void sort_by_digits(device_call& call, const sort_job& job) const {
        const auto key = [this](symbol item) { return ordered(item); };
        if constexpr (ArePlain && ((is_natural<Order, Element> && is_number<Element>) || is_by_bits)) {
            radix_sort(call, plain_key(key), *job.keys.plain, job.values.plain.value_or(device_memory{}), job.count);
        } else {
            radix_sort_ranges(call, job, bytes_of_key(), key);
        }
    }

    radix_key plain_key(unary_hook key) const {
        constexpr key_kind kind = is_by_bits                                    ? key_kind::derived
                                  : std::is_floating_point_v<number_t<Element>> ? key_kind::floating
                                                                                : key_kind::integer;
        radix_key result(sizeof(Element), sizeof(Element), key, kind);
        if constexpr (is_by_bits)
            result.used_digits = std::clamp<std::size_t>(divide_up(order_.key.size(), 8), 1, result.digits);
        return result;
    }

    auto key_of(symbol item) const {
        if constexpr (is_key_order<Order>) {
            return check_.calls("key function's view", order_.key, expr<Element>(item));
        } else {
            return expr<Element>(item);
        }
    }

    static constexpr std::size_t bytes_of_key() {
        return checked_key_bytes<Order, decltype(std::declval<device_order>().key_of({}))>();
    }

    symbol ordered(symbol item) const { return detail::ordered_key(key_of(item), is_descending<Order, Element>); }

    const Order& order_;
    argument_checker& check_;
};

/// `values` is one range or none.
template <class Order, class Keys, class... Values>
void sort_device_ranges(checked_call& call, const Order& order, const item_count& count,
                        const counted_range<Keys>& keys, const counted_range<Values>&... values) {
    constexpr bool are_plain = (is_plain<Keys> && ... && is_plain<Values>);
    const sort_job job{detail::erase_range(keys.range), any_range(detail::erase_range(values.range)...), count};
    device_order<typename Keys::value_type, Order, are_plain>(order, call).sort(call, job);
}

}  // namespace kiln::detail
