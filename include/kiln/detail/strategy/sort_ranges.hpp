// Sorts any writable ranges, by a key or by a comparator, on the radix and merge sorts of plain buffers.
#pragma once

#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/merge_sort.hpp>
#include <kiln/detail/strategy/radix_sort.hpp>
#include <kiln/detail/strategy/staging.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct sort_job {
    any_range keys, values;
    std::size_t count;

    /// The result refers to this job.
    sort_job part(std::uint64_t first, std::size_t size) const {
        return {tail_of(keys, first), tail_of(values, first), size};
    }
};

/// Sorts `items` by keys that are worked out once, into scratch. A key of more than 8 bytes takes a stable sort for
/// each 8, from the least significant.
inline void sort_by_computed_keys(call& run, const device_memory& items, std::size_t count, std::size_t key_bytes,
                                  unary_hook key) {
    for (std::size_t done = 0; done < key_bytes; done += 8) {
        const call::scratch_scope scope(run);
        const std::size_t digits = std::min<std::size_t>(key_bytes - done, 8);
        const device_memory words = borrow_elements(run, count, bits_bytes(digits));
        for_each_index(run, count,
                       [&](const index_expr& i) { store_bytes(words, i, key(load_bytes(items, i)).at(done)); });
        radix_sort(run, trace_key(words.element_bytes, digits, [](symbol word) { return word; }), words, items, count);
    }
}

/// `key` gives what expression/ordered_key.hpp makes of an element's key.
inline void sort_ranges_by_key(call& run, const sort_job& job, std::size_t key_bytes, unary_hook key) {
    if (job.count < 2) return;
    // The passes can work out the key themselves if it needs nothing but an element that is small enough to rank.
    if (key_bytes <= 8 && job.keys.bytes <= max_radix_key_bytes) {
        const radix_key own_key = trace_key(job.keys.bytes, key_bytes, key);
        if (own_key.bits.captured.empty()) {
            const staged_range keys(run, job.keys, job.count);
            const staged_range values(run, job.values, job.count);
            radix_sort(run, own_key, keys.memory(), values.memory(), job.count);
            keys.write_back();
            values.write_back();
            return;
        }
    }
    const any_range records = side_by_side(job.keys, job.values);
    if (records.bytes <= 8) {
        const staged_range items(run, records, job.count);
        sort_by_computed_keys(run, items.memory(), job.count, key_bytes, key);
        items.write_back();
    } else {
        const index_order order(run, job.count);
        sort_by_computed_keys(run, order.memory(), job.count, key_bytes,
                              [&](symbol item) { return key(job.keys.load(order.index_in(item))); });
        order.apply_to(records);
    }
}

/// Calls sort(less, items) with what a merge sort should move: the keys with their values, or indices if those are
/// large. Its `less` is a trace from two items to a byte.
inline void sort_as_items(call& run, const sort_job& job, binary_hook less,
                          function_ref<void(const trace&, const any_range&)> sort) {
    if (job.count < 2) return;
    const any_range records = side_by_side(job.keys, job.values);
    if (records.bytes <= max_merge_item_bytes) return sort(trace_binary(less, records.bytes, 1), records);
    const index_order order(run, job.count);
    const auto less_by_index = [&](symbol a, symbol b) {
        const symbol first = job.keys.load(order.index_in(a));
        return less(first, job.keys.load(order.index_in(b)));
    };
    const any_range indices = plain_range(order.memory());
    sort(trace_binary(less_by_index, indices.bytes, 1), indices);
    order.apply_to(records);
}

inline void sort_ranges_by_comparison(call& run, const sort_job& job, binary_hook less) {
    sort_as_items(run, job, less, [&](const trace& traced_less, const any_range& items) {
        const staged_range staged(run, items, job.count);
        merge_sort(run, traced_less, staged.memory(), job.count);
        staged.write_back();
    });
}

}  // namespace kiln::detail
