// Brings any range within reach of the strategies that need a plain buffer.
#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>

#include <cstddef>

namespace kiln::detail {

inline device_memory borrow_elements(call& run, std::size_t count, std::size_t element_bytes) {
    return {run.scratch(count * element_bytes), nullptr, 0, element_bytes};
}

/// A range's own memory if it is plain, and otherwise a copy in scratch.
class staged_range {
public:
    staged_range(call& run, const any_range& range, std::size_t count)
        : run_(run),
          range_(range),
          count_(range.plain || range.bytes == 0 ? 0 : count),
          memory_(range.plain ? *range.plain : borrow_elements(run, count, range.bytes)) {
        for_each_index(run_, count_, [&](const index_expr& i) { store_bytes(memory_, i, range_.load(i)); });
    }

    const device_memory& memory() const { return memory_; }

    void write_back() const {
        for_each_index(run_, count_, [&](const index_expr& i) { range_.store(i, load_bytes(memory_, i)); });
    }

private:
    call& run_;
    const any_range& range_;
    std::size_t count_;  // of elements to copy
    device_memory memory_;
};

/// Two ranges as one, whose elements are the first's bytes and then the second's. It refers to both.
inline any_range side_by_side(const any_range& first, const any_range& second) {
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

/// The indices 0, 1, 2, ... in scratch, to be sorted in the place of elements that are dear to move.
class index_order {
public:
    index_order(call& run, std::size_t count)
        : run_(run), count_(count), memory_(borrow_elements(run, count, run.target_for(count).index_bytes)) {
        for_each_index(run, count, [&](const index_expr& i) { store_bytes(memory_, i, symbol_of(i)); });
    }

    const device_memory& memory() const { return memory_; }

    index_expr index_in(symbol item) const { return read_index(item, memory_.element_bytes); }

    /// Moves the range's elements to where their indices now are.
    void apply_to(const any_range& range) const {
        const device_memory moved = borrow_elements(run_, count_, range.bytes);
        for_each_index(run_, count_, [&](const index_expr& i) {
            store_bytes(moved, i, range.load(index_in(load_bytes(memory_, i))));
        });
        for_each_index(run_, count_, [&](const index_expr& i) { range.store(i, load_bytes(moved, i)); });
    }

private:
    call& run_;
    std::size_t count_;
    device_memory memory_;
};

}  // namespace kiln::detail
