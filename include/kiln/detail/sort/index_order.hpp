// The indices 0, 1, 2, ... in scratch, to be sorted instead of elements that are costly to move.
#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

namespace kiln::detail {

class index_order {
public:
    index_order(device_call& call, const item_count& count)
        : call_(call), count_(count), memory_(call.scratch_elements(count.most, call.index_bytes(count.most))) {
        run_each_index(call, count, [&](const index_expr& i) { store_bytes(memory_, i, symbol_of(i)); });
    }

    const device_memory& memory() const { return memory_; }

    index_expr index_in(symbol item) const { return read_index(item, memory_.element_bytes); }

    /// Moves the range's elements to where their indices now are.
    void apply_to(const any_range& range) const {
        const device_memory moved = call_.scratch_elements(count_.most, range.bytes);
        run_each_index(call_, count_, [&](const index_expr& i) {
            store_bytes(moved, i, range.load(index_in(load_bytes(memory_, i))));
        });
        run_each_index(call_, count_, [&](const index_expr& i) { range.store(i, load_bytes(moved, i)); });
    }

private:
    device_call& call_;
    item_count count_;
    device_memory memory_;
};

}  // namespace kiln::detail
