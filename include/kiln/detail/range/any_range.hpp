// Ranges and functions whose types are erased. The engines take only these, and so are compiled once for all types.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/range/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace kiln::detail {

/// A hook is a function that an engine traces and builds into its kernel. Its values are raw bytes.
using load_hook = function_ref<symbol(const index_expr&)>;
using store_hook = function_ref<void(const index_expr&, symbol)>;
using unary_hook = function_ref<symbol(symbol)>;
using binary_hook = function_ref<symbol(symbol, symbol)>;
using finish_hook = function_ref<void(symbol)>;

trace trace_load(load_hook load, std::size_t bytes);
trace trace_store(store_hook store, std::size_t bytes);
trace trace_unary(unary_hook function, std::size_t bytes, std::size_t result_bytes);
trace trace_binary(binary_hook function, std::size_t bytes, std::size_t result_bytes);
trace trace_finish(finish_hook finish, std::size_t bytes);

/// Traces a function from an index to another.
inline trace trace_index(load_hook function) { return trace_load(function, sizeof(std::uint64_t)); }

struct any_range {
    std::size_t bytes = 0;  // This is the size of an element, or 0 for no range at all.
    /// A plain range is elements in a row in one buffer. Any other is accessed through the two functions.
    std::optional<device_memory> plain;
    std::function<symbol(const index_expr&)> loader;
    std::function<void(const index_expr&, symbol)> storer;

    symbol load(const index_expr& i) const { return plain ? load_bytes(*plain, i) : loader(i); }
    void store(const index_expr& i, symbol value) const { plain ? store_bytes(*plain, i, value) : storer(i, value); }
};

inline any_range plain_range(const device_memory& memory) { return {memory.element_bytes, memory, {}, {}}; }

/// Returns the elements from `first` on. The result refers to `range`.
any_range tail_of(const any_range& range, std::uint64_t first);

/// Returns an output that drops whatever is written from element `room` on, which it need not test for if there are at
/// `most` that many. The result refers to `output`.
any_range cut_off(const any_range& output, std::size_t room, std::size_t most);

/// Returns two ranges as one, whose elements are the first's bytes and then the second's. The result refers to both.
any_range side_by_side(const any_range& first, const any_range& second);

void swap_elements(const any_range& a, const index_expr& i, const any_range& b, const index_expr& j);

/// Erases a range that is only read, and whose elements are converted to As. The result refers to `range`.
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

/// Erases a range that is only written, from values of the type From. The result refers to `range`.
template <class From, class Range>
any_range erase_output(const Range& range) {
    if constexpr (std::is_same_v<Range, buffer_range<From>>) {
        return plain_range(range.memory);
    } else {
        const auto store = [&range](const index_expr& i, symbol value) { range.store(i, expr<From>(value)); };
        return {sizeof(From), std::nullopt, {}, store};
    }
}

/// Erases a range that is read and written. The result refers to `range`.
template <class Range>
any_range erase_range(const Range& range) {
    any_range result = detail::erase_input(range);
    if constexpr (!is_plain<Range>) result.storer = detail::erase_output<typename Range::value_type>(range).storer;
    return result;
}

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/range/any_range.ipp>
#endif
