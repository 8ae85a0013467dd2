// Ranges that lie in device memory. They also show what every range has:
//
//     value_type, is_writable
//     load(i), store(i, value)     record a read or a write of element i in the current trace
//     advance(n), distance_to(r)   move its start, and measure to another's
//     capacity()                   how many elements there are from its start, as far as the host can tell
//     capacity_before()            how many there are before its start, for a range that runs backward from there
//     list_memory(list, extent)    reports the memory behind those elements
#pragma once

#include <kiln/detail/language/expr.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/error.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

using index_expr = expr<std::uint64_t>;

inline index_expr index_parameter(trace& record) { return index_expr(record.parameter(raw_type(8))); }
inline index_expr first_index() { return literal<std::uint64_t>(0); }
inline index_expr next_index(const index_expr& i) { return formula<std::uint64_t>("$0 + 1", i); }

inline constexpr std::size_t unbounded = SIZE_MAX;

/// Returns the kernel argument that points to the memory's start, before its offset.
inline node_id capture_pointer(const device_memory& memory, device_type element) {
    const operation what = memory.shared_context == nullptr ? operation::captured : operation::shared;
    return trace::current().capture(element.pointer(), &memory.handle, what);
}

KILN_DETAIL_NOINLINE inline node_id offset_index(const device_memory& memory, const index_expr& i) {
    return node_of(formula<std::uint64_t>("$0 + $1", lift(std::uint64_t{memory.offset}), i));
}

KILN_DETAIL_NOINLINE inline symbol load_bytes(const device_memory& memory, const index_expr& i) {
    const device_type type = raw_type(memory.element_bytes);
    return {trace::current().add(operation::read, type, {capture_pointer(memory, type), offset_index(memory, i)})};
}

KILN_DETAIL_NOINLINE inline void store_bytes(const device_memory& memory, const index_expr& i, symbol value) {
    trace& record = trace::current();
    const device_type type = raw_type(memory.element_bytes);
    const node_id pointer = capture_pointer(memory, type);
    const node_id index = offset_index(memory, i);
    record.store(pointer, index, record.read(value, type));
}

template <class T, bool IsBuffer>
struct memory_range {
    static_assert(is_storable<T>, "kiln: keep only trivially copyable types in device memory");
    using value_type = T;
    static constexpr bool is_writable = true;

    device_memory memory;

    expr<T> load(const index_expr& i) const { return expr<T>(load_bytes(memory, i)); }

    template <class Value>
    void store(const index_expr& i, const Value& value) const {
        store_bytes(memory, i, detail::symbol_of(detail::convert<T>(value)));
    }

    void advance(std::ptrdiff_t distance) { memory.offset += static_cast<std::size_t>(distance); }

    std::ptrdiff_t distance_to(const memory_range& other) const {
        const auto elements = static_cast<std::ptrdiff_t>(other.memory.offset - memory.offset);
        if constexpr (!IsBuffer)
            return elements + (static_cast<T*>(other.memory.handle) - static_cast<T*>(memory.handle));
        if (memory.handle != other.memory.handle)
            throw invalid_argument("kiln: a range begins in one buffer and ends in another");
        return elements;
    }

    std::size_t capacity() const { return capacity_of(memory); }
    std::size_t capacity_before() const { return IsBuffer ? memory.offset : unbounded; }
    void list_memory(memory_list& list, extent used) const { list.add(memory, used); }
};

template <class T>
using buffer_range = memory_range<T, true>;

/// Whether an algorithm can take the range as a buffer and an offset, and so use its widest loads and stores.
template <class Range>
inline constexpr bool is_plain = false;

template <class T>
inline constexpr bool is_plain<buffer_range<T>> = true;

}  // namespace kiln::detail
