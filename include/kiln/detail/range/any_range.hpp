// A range of raw bytes whose type is forgotten, so that a strategy which only moves elements is compiled once.
#pragma once

#include <kiln/detail/range/memory.hpp>

#include <cstddef>
#include <functional>
#include <optional>

namespace kiln::detail {

struct any_range {
    std::size_t bytes = 0;  // of an element; 0 for no range at all
    std::optional<device_memory> plain;
    std::function<symbol(const index_expr&)> load;
    std::function<void(const index_expr&, symbol)> store;
};

inline any_range plain_range(const device_memory& memory) {
    return {memory.element_bytes, memory, [memory](const index_expr& i) { return load_bytes(memory, i); },
            [memory](const index_expr& i, symbol value) { store_bytes(memory, i, value); }};
}

/// The result refers to `range`.
template <class Range>
any_range erase_range(const Range& range) {
    using value = typename Range::value_type;
    if constexpr (is_plain<Range>) {
        return plain_range(range.memory);
    } else {
        return {sizeof(value), std::nullopt, [&range](const index_expr& i) { return detail::symbol_of(range.load(i)); },
                [&range](const index_expr& i, symbol element) { range.store(i, expr<value>(element)); }};
    }
}

}  // namespace kiln::detail
