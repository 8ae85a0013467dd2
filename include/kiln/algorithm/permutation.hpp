/// \file
/// Steps from one permutation to the next, and the test for a permutation.
#pragma once

#include <kiln/algorithm/find.hpp>
#include <kiln/detail/host/sorts.hpp>
#include <kiln/detail/reduce/first_match.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/sort/any_order.hpp>
#include <kiln/statements.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace kiln {
namespace detail {

/// The tail is the longest end of the range that does not rise. The element before it changes places with the last one
/// in it that is greater, and the tail is then reversed. The result tells whether there was such an element.
inline void step_permutation(device_call& call, bool may_wait, const any_range& data, const item_count& count,
                             binary_hook less, const any_range& result) {
    const item_count all_gaps = count.after(1);
    const any_range tail = plain_range(call.scratch_elements(1, sizeof(std::uint64_t)));
    const auto is_less = [&](const index_expr& i, const index_expr& j) {
        const symbol first = data.load(i);
        return expr<bool>(less(first, data.load(j)));
    };
    const auto rises = [&](const index_expr& gap) {
        const index_expr later = all_gaps.value() - gap;
        return symbol_of(is_less(later - constant<1U>, later));
    };
    const item_count most_gaps = at_first_match(call, may_wait, all_gaps, rises, [&](const index_expr& gaps) {
        const index_expr last = all_gaps.value(), first = last - gaps;
        kiln::if_(gaps < last, [&] {
            index_expr low = first, high = last;
            kiln::while_([&] { return low < high; },
                         [&] {
                             const index_expr middle = high - (high - low) / constant<2U>;
                             kiln::if_(
                                 is_less(first - constant<1U>, middle), [&] { low = middle; },
                                 [&] { high = middle - constant<1U>; });
                         });
            swap_elements(data, first - constant<1U>, data, low);
        });
        tail.store(first_index(), symbol_of(first));
        result.store(first_index(), symbol_of(gaps < last));
    });
    const item_count most_swaps = most_gaps.map([](const auto& gaps) { return (gaps + 1U) >> 1U; });
    run_each_index(call, most_swaps, [&](const index_expr& i) {
        const index_expr front = index_expr(tail.load(first_index())) + i, back = all_gaps.value() - i;
        kiln::if_(front < back, [&] { swap_elements(data, front, data, back); });
    });
}

template <class Iterator, class Order, class Execution>
auto permute_once(const char* algorithm, bool goes_back, Iterator first, Iterator last, const Order& order,
                  const Execution& where) {
    if constexpr (are_on_host<Iterator>) {
        const auto host_version = [&](auto... given) {
            return goes_back ? std::prev_permutation(given...) : std::next_permutation(given...);
        };
        const auto device_version = [&](const auto&... given) {
            return detail::permute_once(algorithm, goes_back, given...);
        };
        host::call call(algorithm, where);
        return call.run(host::effort::none, host_version, device_version, call.updates(first, last),
                        host::orders<host_element<Iterator>>(order));
    } else {
        result_call call(algorithm, where);
        const auto data = call.writes("range", first, last);
        const auto less = call.template order<element_of<Iterator>, element_of<Iterator>>(order);
        const auto precedes = [&](symbol a, symbol b) { return goes_back ? less(b, a) : less(a, b); };
        const item_count count = call.limited(data.count);
        call.refuse_with(any_driver_fault, "the next or the previous permutation");
        const auto work = [&](const any_range& result) {
            step_permutation(call, !has_into<Execution>, detail::erase_range(data.range), count, precedes, result);
        };
        return call.template values<bool, 1>(work, [](const auto& found) { return found[0]; });
    }
}

/// A vector type has no order, but an array of its lanes does.
template <class T>
auto sortable_as() {
    if constexpr (lanes<T> != 0) {
        return type_holder<std::array<typename elements_of<T>::type, lanes<T>>>{};
    } else {
        return type_holder<T>{};
    }
}

/// `end` is the second range's end, or nullptr if that is as long as the first.
template <class First, class Second, class End, class Execution>
auto have_same_elements(First first, First last, Second second, End end, const Execution& where) {
    using item = std::common_type_t<any_element_of<First>, any_element_of<Second>>;
    using key = typename decltype(detail::sortable_as<item>())::type;
    if constexpr (are_on_host<First, Second>) {
        host::call call("is_permutation", where);
        const auto a = call.reads<key_bytes<key> != 0>(first, last);
        const auto b = call.reads_second(second, end, a.count);
        const auto host_version = [&](auto from, auto /*last*/, auto other, auto... /*end*/) {
            return a.count == b.count && host::is_permutation<item, key>(from, other, a.count);
        };
        return call.run(std::is_arithmetic_v<item> ? host::effort::sorting : host::effort::none, host_version,
                        host::with_end<End>(KILN_DETAIL_OVERLOADS(detail::have_same_elements)), a, b);
    } else {
        result_call call("is_permutation", where);
        const auto a = call.reads("first range", first, last);
        const auto [given, b] = detail::second_range(call, a.count, second, end);
        // If the host can tell that the lengths differ, nothing is sorted.
        const bool may_match = given.is_limited() || given.most == b.count;
        const item_count count = may_match ? given : 0;
        const std::less<> ascending;
        const any_order order = detail::erase_order<key>(call, ascending);
        const auto sorted = [&](const any_range& elements, const item_count& size) {
            const buffer_range<key> copy{call.scratch_elements(count.most, sizeof(key))};
            copy_range(call, elements, plain_range(copy.memory), size);
            sort_in_order(call, {plain_range(copy.memory), {}, size}, order);
            return counted_range<buffer_range<key>>{copy, count.most};
        };
        const auto sorted_a = sorted(detail::erase_input<item>(a.range), count);
        const auto sorted_b = sorted(detail::erase_input<item>(b.range), count.part(0, b.count));
        std::optional<std::size_t> needed;
        if (!std::is_null_pointer_v<End>) needed = may_match ? b.count : unbounded;
        return detail::expect_match(call, false, count, call.tests(negation_of(equality()), sorted_a, sorted_b),
                                    needed);
    }
}

}  // namespace detail

/// Rearranges a range into the next permutation in lexicographic order. It takes any order that kiln::sort does.
///
///     kiln::vector<int> v{1, 3, 2};
///     assert(kiln::next_permutation(v));
///     assert((v.to_host() == std::vector{2, 1, 3}));
///
/// \return A `bool`, which is false if the range was the last permutation and so has become the first.
/// \cost It takes a kiln::find_if from the back, and a reversal of what lies behind the place that this finds.
/// \shared_errors
template <class Iterator, class Order, class Execution = execution, detail::unless_execution<Order> = 0>
auto next_permutation(Iterator first, Iterator last, Order order, const Execution& where = {}) {
    return detail::permute_once("next_permutation", false, first, last, order, where);
}

/// \overload
template <class Iterator, class Execution = execution, detail::if_execution<Execution> = 0>
auto next_permutation(Iterator first, Iterator last, const Execution& where = {}) {
    return kiln::next_permutation(first, last, std::less<>(), where);
}

/// Rearranges a range into the previous permutation in lexicographic order. It takes any order that kiln::sort does.
///
///     kiln::vector<int> v{2, 1, 3};
///     assert(kiln::prev_permutation(v));
///     assert((v.to_host() == std::vector{1, 3, 2}));
///
/// \return A `bool`, which is false if the range was the first permutation and so has become the last.
/// \cost It costs what kiln::next_permutation does.
/// \shared_errors
template <class Iterator, class Order, class Execution = execution, detail::unless_execution<Order> = 0>
auto prev_permutation(Iterator first, Iterator last, Order order, const Execution& where = {}) {
    return detail::permute_once("prev_permutation", true, first, last, order, where);
}

/// \overload
template <class Iterator, class Execution = execution, detail::if_execution<Execution> = 0>
auto prev_permutation(Iterator first, Iterator last, const Execution& where = {}) {
    return kiln::prev_permutation(first, last, std::less<>(), where);
}

/// Tells whether two ranges have the same elements, in any order. The elements must be keys that kiln::sort takes
/// without an order, or vector types.
///
///     kiln::vector<int> a{1, 2, 3}, b{3, 1, 2};
///     assert(kiln::is_permutation(a, b));
///
/// \return A `bool`.
/// \cost It sorts a copy of each range in scratch, and compares those.
/// \shared_errors
template <class First, class Second, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto is_permutation(First first, First last, Second second, Second second_last, const Execution& where = {}) {
    return detail::have_same_elements(first, last, second, second_last, where);
}

/// \overload
template <class First, class Second, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<First> = 0>
auto is_permutation(First first, First last, Second second, const Execution& where = {}) {
    return detail::have_same_elements(first, last, second, nullptr, where);
}

KILN_DETAIL_TAKES_CONTAINERS(next_permutation, "[]")
KILN_DETAIL_TAKES_CONTAINERS(prev_permutation, "[]")
KILN_DETAIL_TAKES_CONTAINERS(is_permutation, "[][]")

}  // namespace kiln
