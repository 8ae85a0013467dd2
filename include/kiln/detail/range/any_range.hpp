// A range of raw bytes whose type is forgotten, so that a strategy which only moves elements is compiled once.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/range/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace kiln::detail {

struct any_range {
    std::size_t bytes = 0;  // of an element; 0 for no range at all
    std::optional<device_memory> plain;
    /// Unless it is plain.
    std::function<symbol(const index_expr&)> loader;
    std::function<void(const index_expr&, symbol)> storer;

    symbol load(const index_expr& i) const { return plain ? load_bytes(*plain, i) : loader(i); }
    void store(const index_expr& i, symbol value) const { plain ? store_bytes(*plain, i, value) : storer(i, value); }
};

inline any_range plain_range(const device_memory& memory) { return {memory.element_bytes, memory, {}, {}}; }

/// The elements from `first` on. The result refers to `range`.
KILN_DETAIL_COLD inline any_range tail_of(const any_range& range, std::uint64_t first) {
    if (range.bytes == 0) return {};
    if (range.plain) {
        device_memory memory = *range.plain;
        memory.offset += static_cast<std::size_t>(first);
        return plain_range(memory);
    }
    return {range.bytes, std::nullopt, [&range, first](const index_expr& i) { return range.load(i + first); },
            [&range, first](const index_expr& i, symbol value) { range.store(i + first, value); }};
}

KILN_DETAIL_SHARED inline void swap_elements(const any_range& a, const index_expr& i, const any_range& b,
                                             const index_expr& j) {
    const symbol from_a = a.load(i);
    const symbol from_b = b.load(j);
    trace::current().effects.push_back(from_a.node);  // both are read before either is written
    trace::current().effects.push_back(from_b.node);
    a.store(i, from_b);
    b.store(j, from_a);
}

/// A range that is only read, and whose elements are converted to As. The result refers to `range`.
template <class As, class Range>
any_range erase_input(const Range& range) {
    if constexpr (std::is_same_v<Range, buffer_range<As>>) {
        return plain_range(range.memory);
    } else {
        const auto load = [&range](const index_expr& i) {
            return detail::symbol_of(detail::convert<As>(range.load(i)));
        };
        return {sizeof(As), std::nullopt, load, {}};
    }
}

template <class Range>
any_range erase_input(const Range& range) {
    return detail::erase_input<typename Range::value_type, Range>(range);
}

/// A range that is only written, from values of the type From. The result refers to `range`.
template <class From, class Range>
any_range erase_output(const Range& range) {
    if constexpr (std::is_same_v<Range, buffer_range<From>>) {
        return plain_range(range.memory);
    } else {
        const auto store = [&range](const index_expr& i, symbol value) { range.store(i, expr<From>(value)); };
        return {sizeof(From), std::nullopt, {}, store};
    }
}

/// One that is read and written. The result refers to `range`.
template <class Range>
any_range erase_range(const Range& range) {
    any_range result = detail::erase_input(range);
    if constexpr (!is_plain<Range>) result.storer = detail::erase_output<typename Range::value_type>(range).storer;
    return result;
}

}  // namespace kiln::detail
