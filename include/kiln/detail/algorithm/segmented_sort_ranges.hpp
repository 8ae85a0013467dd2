// Hands a segmented sort of device ranges to its strategy, and one of host ranges to the host or a device.
#pragma once

#include <kiln/detail/algorithm/sort_host_ranges.hpp>
#include <kiln/detail/algorithm/sort_in_order.hpp>
#include <kiln/detail/arithmetic.hpp>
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
        run, job, gaps_between(offsets.count),
        [&](const index_expr& i) { return detail::symbol_of(detail::convert<std::uint64_t>(offsets.range.load(i))); },
        [&](symbol a, symbol b) { return on_device.less(a, b); });
}

/// On the host they can be checked before the call returns.
inline void check_offsets(const char* algorithm, const std::vector<std::uint64_t>& offsets, std::size_t count) {
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        if (offsets[i] > count)
            reject_call(algorithm, {"offset ", decimal(i), " lies outside the ", decimal(count), " elements"});
        if (i > 0 && offsets[i] < offsets[i - 1])
            reject_call(algorithm, {"offset ", decimal(i), " is less than the one before it"});
    }
}

template <class Key, class Values, class Order>
void sort_array_segments(const char* algorithm, Key* keys, Values values, std::size_t count,
                         const std::vector<std::uint64_t>& offsets, const Order& order, optional_queue queue) {
    check_offsets(algorithm, offsets, count);
    const auto on_host = [&](const auto& /*work*/) {
        for (std::size_t i = 1; i < offsets.size(); ++i) {
            const auto first = static_cast<std::size_t>(offsets[i - 1]);
            const auto size = static_cast<std::size_t>(offsets[i]) - first;
            detail::sort_on_host(keys + first, detail::values_from(values, first), size, 1, order);
        }
    };
    const auto on_device = [&](auto& run) {
        argument_checker check(algorithm, run.context());
        const window_on<std::uint64_t> window(run, offsets.data(), offsets.size(), host_window::use::read);
        const counted_range<buffer_range<std::uint64_t>> seen{window.range(), offsets.size()};
        const auto sort = [&](const sort_job& job) { detail::sort_device_segments<Key>(run, check, job, seen, order); };
        detail::sort_in_windows(run, keys, values, count, sort);
    };
    detail::sort_in_best_place<Order, Key, Values>({algorithm, count, least_sort_for_device}, queue, on_host,
                                                   on_device);
}

template <class Keys, class Values, class Offsets, class Order>
void sort_host_segments(const char* algorithm, Keys first, Keys last, Values values_first, Offsets offsets_first,
                        Offsets offsets_last, const Order& order, optional_queue queue) {
    const std::vector<std::uint64_t> offsets = detail::read_offsets(algorithm, offsets_first, offsets_last);
    detail::sort_as_arrays(algorithm, first, last, values_first, [&](auto* keys, auto values, std::size_t count) {
        detail::sort_array_segments(algorithm, keys, values, count, offsets, order, queue);
    });
}

}  // namespace kiln::detail
