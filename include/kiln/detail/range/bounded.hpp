// Access by an index that comes from the device, and so cannot be checked beforehand. One that is out of range reads
// zero bytes and writes nothing.
#pragma once

#include <kiln/detail/language/faults.hpp>
#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/range/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace kiln::detail {

template <class Index>
constexpr void check_index() {
    static_assert(std::is_integral_v<number_t<plain_t<Index>>>,
                  "kiln: index with an integer, an enum or a KILN_STRONG_TYPE id");
}

/// A negative index becomes one beyond any size.
template <class Index>
index_expr to_index(const Index& index) {
    check_index<Index>();
    return detail::operand<std::uint64_t>(index);
}

KILN_DETAIL_NOINLINE inline node_id is_within(std::size_t size, const index_expr& i) {
    const node_id index = node_of(i);
    return guard_index(trace::current(), index, node_of(lift(std::uint64_t{size})), false);
}

/// What `body` records takes place only if the condition holds. It is Kiln's own code, which no audit need leave out.
KILN_DETAIL_NOINLINE inline void record_if(node_id condition, function_ref<void()> body) {
    trace& record = trace::current();
    record.open_block(operation::branch, {}, {condition});
    body();
    record.close_block();
}

/// This takes a branch and not a choice, since the range's load may have statements.
KILN_DETAIL_NOINLINE inline symbol load_bytes_if(node_id condition, std::size_t bytes, function_ref<symbol()> load) {
    const device_type type = raw_type(bytes);
    storage own;
    location result;
    start_with(result, own, type, nullptr, {});
    record_if(condition, [&] { write_at(result, type, load()); });
    return read_at(result, type);
}

template <class Range>
auto load_within(const Range& range, std::size_t size, const index_expr& i) {
    using element = typename Range::value_type;
    return expr<element>(
        load_bytes_if(is_within(size, i), sizeof(element), [&] { return detail::symbol_of(range.load(i)); }));
}

template <class Range, class Value>
void store_within(const Range& range, std::size_t size, const index_expr& i, const Value& value) {
    record_if(is_within(size, i), [&] { range.store(i, value); });
}

}  // namespace kiln::detail
