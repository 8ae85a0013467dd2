// Sorts any writable ranges, by a key or by a comparator, on the radix and merge sorts of plain buffers.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/merge_sort.hpp>
#include <kiln/detail/strategy/radix_sort.hpp>
#include <kiln/detail/strategy/staging.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>

namespace kiln::detail {

struct sort_job {
    any_range keys, values;
    std::size_t count;
};

/// From an element to what expression/ordered_key.hpp makes of its key.
using key_function = std::function<symbol(symbol)>;
using compare_function = std::function<symbol(symbol, symbol)>;

/// Sorts `items` by keys that are worked out once, into scratch. A key of more than 8 bytes takes a stable sort for
/// each 8, from the least significant.
inline void sort_by_computed_keys(call& run, const device_memory& items, std::size_t count, std::size_t key_bytes,
                                  const key_function& key) {
    for (std::size_t done = 0; done < key_bytes; done += 8) {
        const call::scratch_scope scope(run);
        const std::size_t digits = std::min<std::size_t>(key_bytes - done, 8);
        const device_memory words = borrow_elements(run, count, bits_bytes(digits));
        for_each_index(run, count,
                       [&](const index_expr& i) { store_bytes(words, i, key(load_bytes(items, i)).at(done)); });
        radix_sort(run, trace_key(words.element_bytes, digits, [](symbol word) { return word; }), words, items, count);
    }
}

inline void sort_ranges_by_key(call& run, const sort_job& job, std::size_t key_bytes, const key_function& key) {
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

/// What the merge sorts take: from two items, which stand for elements, to a byte.
inline trace trace_comparator(std::size_t item_bytes, const compare_function& less, const key_function& element_of) {
    return trace([&](trace& record) {
        const symbol a = record.parameter(raw_type(item_bytes));
        const symbol b = record.parameter(raw_type(item_bytes));
        const symbol first = element_of(a);
        record.returns(less(first, element_of(b)), raw_type(1));
    });
}

inline void sort_ranges_by_comparison(call& run, const sort_job& job, const compare_function& less) {
    if (job.count < 2) return;
    const auto sort = [&](const device_memory& items, const key_function& element_of) {
        merge_sort(run, trace_comparator(items.element_bytes, less, element_of), items, job.count);
    };
    const any_range records = side_by_side(job.keys, job.values);
    if (records.bytes <= max_merge_item_bytes) {
        const staged_range items(run, records, job.count);
        sort(items.memory(), [](symbol item) { return item; });
        items.write_back();
    } else {
        const index_order order(run, job.count);
        sort(order.memory(), [&](symbol item) { return job.keys.load(order.index_in(item)); });
        order.apply_to(records);
    }
}

}  // namespace kiln::detail
