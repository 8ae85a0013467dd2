#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/sort/any_order.hpp>

namespace kiln::detail {

KILN_DETAIL_DEFINE any_order order_of_numbers(std::size_t key_bytes) {
    const auto key = [key_bytes](symbol number) {
        trace& record = trace::current();
        return symbol{record.splice(record.literal(raw_type(8), 0), 0, number, bits_bytes(key_bytes))};
    };
    const auto less = [key](symbol a, symbol b) {
        const symbol first = key(a);
        return ordered_key_less(first, key(b), 8);
    };
    return {less, key_bytes, key};
}

KILN_DETAIL_DEFINE void sort_in_order(device_call& call, const sort_job& job, const any_order& order) {
    const auto sort = [&](const sort_job& part) {
        if (order.key_bytes == 0 || !can_sort_by_digits(call)) return merge_sort_ranges(call, part, order.less);
        radix_sort_ranges(call, part, order.key_bytes, order.key);
    };
    sort_as_memory_allows(call, job, sort, order.less);
}

KILN_DETAIL_DEFINE void sort_indices(device_call& call, const any_range& elements, const item_count& count,
                                     const any_order& order, const device_memory& indices) {
    const device_call::scratch_scope scope(call);
    const bool is_by_number = order.has_short_key();
    const std::size_t bytes = is_by_number ? bits_bytes(order.key_bytes) : elements.bytes;
    if (is_by_number && elements.plain && elements.bytes == bytes && can_sort_by_digits(call) &&
        try_radix_argsort(call, {bytes, order.key_bytes, order.key}, *elements.plain, indices, count))
        return;
    const sort_job job{plain_range(call.scratch_elements(count.most, bytes)), plain_range(indices), count};
    const auto load = [&](const index_expr& i) {
        return is_by_number ? order.key(elements.load(i)) : elements.load(i);
    };
    run_map(call, count, bytes, load, [&](const index_expr& i, symbol key) {
        job.keys.store(i, key);
        job.values.store(i, symbol_of(i));
    });
    sort_in_order(call, job, is_by_number ? order_of_numbers(order.key_bytes) : order);
}

}  // namespace kiln::detail
