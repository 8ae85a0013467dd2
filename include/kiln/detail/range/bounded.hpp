// Access by an index that comes from the device, and so cannot be checked beforehand. One that is out of range reads
// zero bytes and writes nothing.
#pragma once

#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/range/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// A negative index becomes one beyond any size.
template <class Index>
index_expr to_index(const Index& index) {
    static_assert(std::is_integral_v<number_t<plain_t<Index>>>,
                  "kiln: index with an integer, an enum or a KILN_STRONG_TYPE id");
    return detail::operand<std::uint64_t>(index);
}

template <class Range>
auto load_within(const Range& range, std::size_t size, const index_expr& i) {
    return detail::choose(i < std::uint64_t{size}, range.load(i), literal<typename Range::value_type>(0));
}

/// The stores that `body` records take place only if the condition holds.
template <class Body>
void store_if(const expr<bool>& condition, const Body& body) {
    trace& record = trace::current();
    const node_id outer = record.guard;
    record.guard = node_of(outer == no_node ? condition : expr<bool>(symbol{outer}) && condition);
    body();
    record.guard = outer;
}

template <class Range, class Value>
void store_within(const Range& range, std::size_t size, const index_expr& i, const Value& value) {
    detail::store_if(i < std::uint64_t{size}, [&] { range.store(i, value); });
}

}  // namespace kiln::detail
