#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/bounded.hpp>

namespace kiln::detail {

KILN_DETAIL_DEFINE trace trace_load(load_hook load, std::size_t bytes) {
    return trace([&](trace& record) { record.returns(load(index_parameter(record)), raw_type(bytes)); });
}

KILN_DETAIL_DEFINE trace trace_store(store_hook store, std::size_t bytes) {
    return trace([&](trace& record) {
        const index_expr i = index_parameter(record);
        store(i, record.parameter(raw_type(bytes)));
    });
}

KILN_DETAIL_DEFINE trace trace_unary(unary_hook function, std::size_t bytes, std::size_t result_bytes) {
    return trace(
        [&](trace& record) { record.returns(function(record.parameter(raw_type(bytes))), raw_type(result_bytes)); });
}

KILN_DETAIL_DEFINE trace trace_binary(binary_hook function, std::size_t bytes, std::size_t result_bytes) {
    return trace([&](trace& record) {
        const symbol a = record.parameter(raw_type(bytes));
        record.returns(function(a, record.parameter(raw_type(bytes))), raw_type(result_bytes));
    });
}

KILN_DETAIL_DEFINE trace trace_finish(finish_hook finish, std::size_t bytes) {
    return trace([&](trace& record) { finish(record.parameter(raw_type(bytes))); });
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE any_range tail_of(const any_range& range, std::uint64_t first) {
    if (range.bytes == 0) return {};
    if (range.plain) {
        device_memory memory = *range.plain;
        memory.offset += static_cast<std::size_t>(first);
        return plain_range(memory);
    }
    return {range.bytes, std::nullopt, [&range, first](const index_expr& i) { return range.load(i + first); },
            [&range, first](const index_expr& i, symbol value) { range.store(i + first, value); }};
}

KILN_DETAIL_DEFINE any_range cut_off(const any_range& output, std::size_t room, std::size_t most) {
    if (most <= room) return output;
    const auto store = [&output, room](const index_expr& i, symbol value) {
        record_if(node_of(i < std::uint64_t{room}), [&] { output.store(i, value); });
    };
    return {output.bytes, std::nullopt, {}, store};
}

KILN_DETAIL_DEFINE any_range side_by_side(const any_range& first, const any_range& second) {
    if (second.bytes == 0) return first;
    const raw_pair layout{first.bytes, second.bytes};
    return {layout.bytes(), std::nullopt,
            [&, layout](const index_expr& i) {
                const symbol front = first.load(i);
                return layout.make(front, second.load(i));
            },
            [&, layout](const index_expr& i, symbol both) {
                first.store(i, both);
                second.store(i, layout.second(both));
            }};
}

KILN_DETAIL_DEFINE void swap_elements(const any_range& a, const index_expr& i, const any_range& b,
                                      const index_expr& j) {
    const symbol from_a = a.load(i);
    const symbol from_b = b.load(j);
    trace::current().evaluate(from_a);
    trace::current().evaluate(from_b);
    a.store(i, from_b);
    b.store(j, from_a);
}

}  // namespace kiln::detail
