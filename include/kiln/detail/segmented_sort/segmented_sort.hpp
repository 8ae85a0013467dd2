// Sorts each segment of device ranges or of host ranges. Every order is a comparison here: merging suits all lengths at
// once, where a radix pass would pay for 256 digits in each segment.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/detail/sort/host_ranges.hpp>
#include <kiln/detail/sort/sort.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace kiln::detail {

struct segment_list {
    std::size_t count;
    load_hook offset;  // It gives where segment i starts, which is where the one before it ends.
    function_ref<void(const index_expr&)> refuse;  // It is given a segment whose offsets are bad.
};

/// If memory is short, this waits for the offsets and sorts fewer segments at a time.
void sort_segments(device_call& call, const sort_job& job, const segment_list& segments, binary_hook less);

template <class Element, class Offsets, class Order>
void sort_device_segments(device_call& call, argument_checker& check, const sort_job& job,
                          const counted_range<Offsets>& offsets, const Order& order,
                          function_ref<void(const index_expr&)> refuse) {
    static_assert(std::is_integral_v<number_t<typename Offsets::value_type>>,
                  "kiln::segmented_sort: give the offsets as integers");
    const device_order<Element, Order, false> on_device(order, check);
    const auto offset = [&](const index_expr& i) {
        return symbol_of(job.count.checked_offset(detail::convert<std::uint64_t>(offsets.range.load(i))));
    };
    sort_segments(call, job, {gaps_between(offsets.count), offset, refuse},
                  [&](symbol a, symbol b) { return on_device.less(a, b); });
}

/// Does the same for ranges that the call has checked, and leaves bad offsets to kiln::finish.
template <class Element, class Offsets, class Order>
void sort_device_segments(checked_call& call, const sort_job& job, const counted_range<Offsets>& offsets,
                          const Order& order) {
    const auto refuse = [&](const index_expr& segment) {
        call.expect(literal<bool>(0),
                    "the offsets of segment {} decrease or leave the {} elements, so nothing was sorted", segment,
                    job.count.value());
    };
    detail::sort_device_segments<Element>(call, call, job, offsets, order, refuse);
}

template <class Key, class Values, class Order>
void sort_array_segments(const char* algorithm, Key* keys, Values values, std::size_t count,
                         const std::vector<std::uint64_t>& offsets, const Order& order, const execution& where) {
    check_offsets(algorithm, offsets, count);
    const auto on_host = [&](const auto& /*work*/) {
        for (std::size_t i = 1; i < offsets.size(); ++i) {
            const auto first = static_cast<std::size_t>(offsets[i - 1]);
            Values own_values = values;
            if constexpr (std::is_pointer_v<Values>) own_values += first;
            detail::sort_on_host(keys + first, own_values, static_cast<std::size_t>(offsets[i]) - first, 1, order);
        }
    };
    const auto on_device = [&](auto& call) {
        argument_checker check(algorithm, call.context());
        const auto sort = [&](std::size_t /*first*/, std::size_t size, const staged_spans& staged) {
            const counted_range<buffer_range<std::uint64_t>> bounds{{staged[2]}, offsets.size()};
            detail::sort_device_segments<Key>(call, check, staged_job(staged, size), bounds, order,
                                              [](const index_expr& /*checked*/) {});
        };
        detail::sort_as_bytes(keys, values, count, [&](host_span key_span, host_span value_span) {
            const host_spans whole{key_span, value_span, span_of(offsets.data(), offsets.size(), host_access::read)};
            const auto split = [&](std::size_t /*first*/, std::size_t /*size*/) { return whole; };
            run_staged(call, {count, count}, split, sort);
        });
    };
    detail::sort_in_best_place<Key, Values>({algorithm, count, least_sort_for_device, 0, 20}, keys, order, where,
                                            on_host, on_device);
}

template <class Keys, class Values, class Offsets, class Order>
void sort_host_segments(const char* algorithm, Keys first, Keys last, Values values_first, Offsets offsets_first,
                        Offsets offsets_last, const Order& order, const execution& where) {
    begin_on_host(algorithm, where);
    const std::vector<std::uint64_t> offsets = detail::read_offsets(algorithm, offsets_first, offsets_last);
    detail::sort_as_arrays(algorithm, first, last, values_first, [&](auto* keys, auto values, std::size_t count) {
        detail::sort_array_segments(algorithm, keys, values, count, offsets, order, where);
    });
}

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/segmented_sort/segmented_sort.ipp>
#endif
