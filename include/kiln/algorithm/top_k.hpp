/// \file
/// The first elements of a sort, and the element of one rank, without a whole sort.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/middle.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/sort/radix_select.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

template <class Call, class Count>
std::size_t wanted_count(const Call& check, Count k, std::size_t count) {
    static_assert(std::is_integral_v<Count>, "kiln::top_k: give k as an integer");
    if constexpr (std::is_signed_v<Count>) {
        if (k < 0) check.reject({"k is negative"});
    }
    return (std::min)(static_cast<std::size_t>(k), count);
}

/// Copies from `records`, which has an element for each key.
inline void copy_first(device_call& call, const any_range& keys, const item_count& count, const any_order& order,
                       std::size_t wanted, const any_range& records, const any_range& output) {
    if (wanted == 0) return;
    const device_memory indices = find_first_indices(call, keys, count, order, wanted);
    const auto load = [&](const index_expr& i) {
        return records.load(read_index(load_bytes(indices, i), indices.element_bytes));
    };
    run_map(call, count.part(0, wanted), load, output);
}

}  // namespace detail

/// Writes the first `k` elements of a stable sort, in that order, and leaves the range as it is. It writes all if there
/// are fewer, and takes any order that kiln::sort does.
///
///     kiln::vector<int> scores{5, 9, 1, 7}, best(2);
///     kiln::top_k(scores, 2, best, std::greater<>());
///     assert((best.to_host() == std::vector{9, 7}));
///
/// \return The end of the output.
/// \cost A radix select reads the range once for each 12 bits of the key that it needs, and a short sort follows.
/// Scratch is in proportion to `k`. The call takes a whole sort instead for a comparator, a key of more than 8 bytes,
/// 2^32 elements or more, or a `k` from about a quarter of the range.
/// \shared_errors It also throws kiln::invalid_argument for a negative `k`.
template <class Input, class Count, class Output, class Order, detail::unless_execution<Order> = 0>
Output top_k(Input first, Input last, Count k, Output result, Order order, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        detail::host::call call("top_k", where);
        const auto input = call.reads(first, last);
        const std::size_t wanted = detail::wanted_count(call, k, input.count);
        const auto host_version = [&](auto from, auto /*last*/, std::size_t size, auto output, const auto& less) {
            return detail::host::copy_at(detail::host::first_indices(from, input.count, size, less), from, output);
        };
        return call.run(wanted > input.count / 64 ? detail::host::effort::sorting : detail::host::effort::light,
                        host_version, KILN_DETAIL_OVERLOADS(kiln::top_k), input, detail::host::passes(wanted),
                        call.writes<detail::host_element<Input>>(result, wanted),
                        detail::host::orders<detail::host_element<Input>>(order));
    } else {
        using element = detail::element_of<Input>;
        detail::checked_call call("top_k", where);
        const auto input = call.reads("input range", first, last);
        const auto output = call.writes("output range", result, detail::wanted_count(call, k, input.count));
        const detail::any_range keys = detail::erase_input(input.range);
        detail::copy_first(call, keys, call.limited(input.count), detail::erase_order<element>(call, order),
                           output.count, keys, detail::erase_output<element>(output.range));
        return detail::advanced(result, output.count);
    }
}

/// \overload
template <class Input, class Count, class Output>
Output top_k(Input first, Input last, Count k, Output result, const execution& where = {}) {
    return kiln::top_k(first, last, k, result, std::less<>(), where);
}

/// Writes the first `k` keys as kiln::top_k does, and the value that goes with each.
///
///     kiln::vector<int> scores{5, 9, 1, 7}, players{10, 20, 30, 40}, best(2), winners(2);
///     kiln::top_k_by_key(scores, players, 2, best, winners, std::greater<>());
///     assert((best.to_host() == std::vector{9, 7} && winners.to_host() == std::vector{20, 40}));
///
/// \return A pair of the ends of both outputs.
/// \cost It costs what kiln::top_k does.
/// \shared_errors It also throws kiln::invalid_argument for a negative `k`.
template <class Keys, class Values, class Count, class KeyOutput, class ValueOutput, class Order,
          detail::unless_execution<Order> = 0, detail::unless_container<Keys> = 0>
auto top_k_by_key(Keys keys_first, Keys keys_last, Values values_first, Count k, KeyOutput keys_result,
                  ValueOutput values_result, Order order, const execution& where = {}) {
    if constexpr (detail::are_on_host<Keys, Values, KeyOutput, ValueOutput>) {
        using key = detail::host_element<Keys>;
        detail::host::call call("top_k_by_key", where);
        const auto keys = call.reads(keys_first, keys_last);
        const auto values = call.reads(values_first, keys.count);
        const std::size_t wanted = detail::wanted_count(call, k, keys.count);
        const auto host_version = [&](auto from, auto /*last*/, auto value, std::size_t size, auto best_keys,
                                      auto best_values, const auto& less) {
            const auto indices = detail::host::first_indices(from, keys.count, size, less);
            return std::pair(detail::host::copy_at(indices, from, best_keys),
                             detail::host::copy_at(indices, value, best_values));
        };
        return call.run(wanted > keys.count / 64 ? detail::host::effort::sorting : detail::host::effort::light,
                        host_version, KILN_DETAIL_OVERLOADS(kiln::top_k_by_key), keys, values,
                        detail::host::passes(wanted), call.writes<key>(keys_result, wanted),
                        call.writes<detail::host_element<Values>>(values_result, wanted),
                        detail::host::orders<key>(order));
    } else {
        using key = detail::element_of<Keys>;
        detail::checked_call call("top_k_by_key", where);
        const auto keys = call.reads("key range", keys_first, keys_last);
        const detail::item_count count = call.limited(keys.count, values_first);
        const auto values = call.reads("value range", values_first, count.most);
        const auto best_keys = call.writes("key output", keys_result, detail::wanted_count(call, k, keys.count));
        const auto best_values = call.writes("value output", values_result, best_keys.count);
        const detail::any_range from_keys = detail::erase_input(keys.range);
        detail::copy_first(call, from_keys, count, detail::erase_order<key>(call, order), best_keys.count,
                           detail::side_by_side(from_keys, detail::erase_input(values.range)),
                           detail::side_by_side(detail::erase_output<key>(best_keys.range),
                                                detail::erase_output<detail::element_of<Values>>(best_values.range)));
        return std::pair(detail::advanced(keys_result, best_keys.count),
                         detail::advanced(values_result, best_keys.count));
    }
}

/// \overload
template <class Keys, class Values, class Count, class KeyOutput, class ValueOutput, detail::unless_container<Keys> = 0>
auto top_k_by_key(Keys keys_first, Keys keys_last, Values values_first, Count k, KeyOutput keys_result,
                  ValueOutput values_result, const execution& where = {}) {
    return kiln::top_k_by_key(keys_first, keys_last, values_first, k, keys_result, values_result, std::less<>(), where);
}

/// Puts the element at `nth` that a sort would, with no greater one before it and no lesser one behind. On a device,
/// those equal to it lie next to it. On a GPU, the order within each side varies from run to run, unless the call is
/// `reproducible()`. It takes any order that kiln::sort does.
///
///     kiln::vector<int> v{5, 9, 1, 7, 3};
///     kiln::nth_element(v, v.begin() + 2);
///     assert(v.at(2) == 5);
///
/// \cost It finds the rank by the radix select of kiln::top_k, and takes scratch for a copy of the range. It takes a
/// whole sort instead for a comparator, a key of more than 8 bytes, or 2^32 elements or more.
/// \shared_errors It also throws kiln::invalid_argument if `nth` lies outside the range.
template <class Iterator, class Order, detail::unless_execution<Order> = 0>
void nth_element(Iterator first, Iterator nth, Iterator last, Order order, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("nth_element", where);
        return call.run(detail::host::effort::none, KILN_DETAIL_VERSIONS(std::nth_element, nth_element),
                        call.around(detail::host_access::update, first, nth, last),
                        detail::host::orders<detail::host_element<Iterator>>(order));
    } else {
        detail::checked_call call("nth_element", where);
        const auto data = call.writes("range", first, last);
        const std::size_t rank = detail::index_within(call, first, nth, data.count);
        const detail::any_order by = detail::erase_order<detail::element_of<Iterator>>(call, order);
        const auto if_it_has_nth = [nth_index = std::uint64_t{rank}](const auto& size) {
            return kiln::select(nth_index < size, size, 0U);
        };
        detail::move_to_rank(call, detail::erase_range(data.range), call.limited(data.count).map(if_it_has_nth), by,
                             rank);
    }
}

/// \overload
template <class Iterator>
void nth_element(Iterator first, Iterator nth, Iterator last, const execution& where = {}) {
    kiln::nth_element(first, nth, last, std::less<>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(top_k, "[].i")
KILN_DETAIL_TAKES_CONTAINERS(top_k_by_key, "[]n.ii")
KILN_DETAIL_TAKES_CONTAINERS(nth_element, "<|>")

}  // namespace kiln
