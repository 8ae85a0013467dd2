// The functions that strategies take, with their types forgotten, and their traces.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/memory.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

using load_hook = function_ref<symbol(const index_expr&)>;
using store_hook = function_ref<void(const index_expr&, symbol)>;
using unary_hook = function_ref<symbol(symbol)>;
using binary_hook = function_ref<symbol(symbol, symbol)>;
using finish_hook = function_ref<void(symbol)>;

KILN_DETAIL_SHARED inline trace trace_load(load_hook load, std::size_t bytes) {
    return trace([&](trace& record) { record.returns(load(index_parameter(record)), raw_type(bytes)); });
}

/// For a function from an index to another.
inline trace trace_index(load_hook function) { return trace_load(function, sizeof(std::uint64_t)); }

KILN_DETAIL_SHARED inline trace trace_store(store_hook store, std::size_t bytes) {
    return trace([&](trace& record) {
        const index_expr i = index_parameter(record);
        store(i, record.parameter(raw_type(bytes)));
    });
}

KILN_DETAIL_SHARED inline trace trace_binary(binary_hook function, std::size_t bytes, std::size_t result_bytes) {
    return trace([&](trace& record) {
        const symbol a = record.parameter(raw_type(bytes));
        record.returns(function(a, record.parameter(raw_type(bytes))), raw_type(result_bytes));
    });
}

KILN_DETAIL_SHARED inline trace trace_finish(finish_hook finish, std::size_t bytes) {
    return trace([&](trace& record) { finish(record.parameter(raw_type(bytes))); });
}

inline device_type result_type_of(const trace& function) { return function.nodes[function.result].type; }

}  // namespace kiln::detail
