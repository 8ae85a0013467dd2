// The number of items that an engine works on. Under kiln::on(queue).limit(), only the device knows it. The host then
// plans for the most that it can be, and each kernel reads it as kernels/language/count.cl describes.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/control.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/range/memory.hpp>
#include <kiln/functional.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace kiln::detail {

class item_count {
public:
    item_count(std::size_t exact) : most(exact) {}

    /// `read` records the count in the current trace, and never gives more than `largest`.
    item_count(std::size_t largest, std::function<index_expr()> read)
        : most(largest), limit_(std::make_shared<limit>(std::move(read))) {}

    bool is_limited() const { return limit_ != nullptr; }

    /// Returns the count in the current trace.
    index_expr value() const { return is_limited() ? limit_->read() : lift(std::uint64_t{most}); }

    /// Returns the count that follows from this one by a function that never falls, such as `n / 2`. The function
    /// takes a plain number or a device's.
    template <class Function>
    item_count map(const Function& function) const {
        const auto largest = static_cast<std::size_t>(function(std::uint64_t{most}));
        if (!is_limited()) return largest;
        return {largest, [function, from = limit_] { return index_expr(function(from->read())); }};
    }

    /// Returns how many of the items from `first` up to `first + size` there are.
    item_count part(std::uint64_t first, std::uint64_t size) const {
        return map([=](const auto& count) { return (kiln::min)((kiln::max)(count, first) - first, size); });
    }

    item_count after(std::size_t skipped) const { return part(skipped, most); }

    /// Records one of the two. Where the host knows the count, the other is left out.
    void if_empty(block_body if_so, block_body otherwise) const {
        if (most == 0) return if_so();
        if (!is_limited()) return otherwise();
        const node_id is_empty = node_of(value() == first_index());
        record_branch(trace::current(), is_empty, if_so, &otherwise);
    }

    /// Records a load for an index that is below `most`. It gives zeros instead if that index is past the limit.
    symbol load_if_has(const index_expr& i, std::size_t bytes, function_ref<symbol()> load) const {
        return is_limited() ? load_bytes_if(node_of(i < value()), bytes, load) : load();
    }

    /// Returns an offset into the items. One that is past the limit becomes one that is past any count.
    index_expr checked_offset(const index_expr& offset) const {
        return is_limited() ? formula<std::uint64_t>("$0 <= $1 ? $0 : ~0UL", offset, value()) : offset;
    }

    /// Returns a limited count as a function of no arguments.
    const trace& traced() const {
        if (!limit_->traced)
            limit_->traced.emplace([&](trace& record) { record.returns(symbol_of(value()), raw_type(8)); });
        return *limit_->traced;
    }

    std::size_t most;

private:
    struct limit {
        explicit limit(std::function<index_expr()> reader) : read(std::move(reader)) {}

        std::function<index_expr()> read;
        std::optional<trace> traced;
    };

    std::shared_ptr<limit> limit_;
};

}  // namespace kiln::detail
