// Hands a segmented sort of device ranges to its strategy, and one of host ranges to the host or a device.
#pragma once

#include <kiln/detail/algorithm/sort_host_ranges.hpp>
#include <kiln/detail/algorithm/sort_in_order.hpp>
#include <kiln/detail/strategy/segmented_sort_in_pieces.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace kiln::detail {

template <class Element, class Offsets, class Order>
void sort_device_segments(call& run, argument_checker& check, const sort_job& job,
                          const counted_range<Offsets>& offsets, const Order& order) {
    static_assert(std::is_integral_v<number_t<typename Offsets::value_type>>,
                  "kiln::segmented_sort: give the offsets as integers");
    const device_order<Element, Order, false> on_device(order, check);
    sort_segments_within_memory(
        run, job, offsets.count == 0 ? 0 : offsets.count - 1,
        [&](const index_expr& i) { return detail::symbol_of(detail::convert<std::uint64_t>(offsets.range.load(i))); },
        [&](symbol a, symbol b) { return on_device.less(a, b); });
}

/// On the host they can be checked before the call returns.
template <class Offsets>
std::vector<std::uint64_t> checked_offsets(const char* algorithm, Offsets first, Offsets last, std::size_t count) {
    std::vector<std::uint64_t> offsets(checked_count(algorithm, "offset range", std::distance(first, last)));
    for (std::size_t i = 0; i < offsets.size(); ++i, ++first) {
        offsets[i] = static_cast<std::uint64_t>(detail::to_number(*first));
        if (offsets[i] > count)
            reject_call(algorithm, {"offset ", decimal(i), " lies outside the ", decimal(count), " elements"});
        if (i > 0 && offsets[i] < offsets[i - 1])
            reject_call(algorithm, {"offset ", decimal(i), " is less than the one before it"});
    }
    return offsets;
}

/// `values` is a pointer, or nullptr for keys alone.
template <class Key, class Values, class Order>
void sort_host_segments(const char* algorithm, Key* keys, Values values, std::size_t count,
                        const std::vector<std::uint64_t>& offsets, const Order& order, optional_queue queue) {
    constexpr bool has_values = std::is_pointer_v<Values>;
    const auto on_host = [&](const auto& /*work*/) {
        for (std::size_t i = 1; i < offsets.size(); ++i) {
            const auto first = static_cast<std::size_t>(offsets[i - 1]);
            Values own_values = values;
            if constexpr (has_values) own_values += first;
            detail::sort_on_host(keys + first, own_values, static_cast<std::size_t>(offsets[i]) - first, 1, order);
        }
    };
    const auto on_device = [&](auto& run) {
        argument_checker check(algorithm, run.context());
        host_window key_window(run, keys, count, sizeof(Key), host_window::use::update);
        host_window value_window(run, values, count, has_values ? sizeof(std::remove_pointer_t<Values>) : 0,
                                 host_window::use::update);
        const window_on<std::uint64_t> offset_window(run, offsets.data(), offsets.size(), host_window::use::read);
        const sort_job job{plain_range(key_window.memory()),
                           has_values ? plain_range(value_window.memory()) : any_range{}, count};
        detail::sort_device_segments<Key>(
            run, check, job, counted_range<buffer_range<std::uint64_t>>{offset_window.range(), offsets.size()}, order);
        key_window.bring_back();
        value_window.bring_back();
    };
    constexpr bool are_storable = is_storable<Key> && is_storable<std::remove_pointer_t<Values>>;
    detail::run_in_best_place<runs_on_host<Order, Key>(), are_storable && runs_on_device<Order, Key>()>(
        {algorithm, count, least_sort_for_device}, queue, on_host, on_device);
}

}  // namespace kiln::detail
