// A rank's part of a sort of device ranges, by the sort, search and merge engines.
#pragma once

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/merge/merge.hpp>
#include <kiln/detail/mpi/device_share.hpp>
#include <kiln/detail/mpi/sort.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/search/search.hpp>
#include <kiln/detail/sort/sort.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace kiln::detail::mpi {

class sortable_device_share final : public sortable_share {
public:
    sortable_device_share(device_call& call, device_column& keys, device_column& values, sort_method method,
                          binary_hook less)
        : call_(call), keys_(keys), values_(values), sort_(method), less_(less) {
        // A bad view or a lack of memory then shows before any rank has changed its data.
        trace_binary(less, keys.element_bytes, 1);
        borrow_spares();
    }

    /// The sort takes over the memory of the spares.
    void sort() override {
        spares_.reset();
        sort_({plain_range(keys_.data()), values_.element_bytes == 0 ? any_range{} : plain_range(values_.data()),
               keys_.count});
    }

    void borrow_spares() override {
        spares_.emplace(call_);
        keys_.borrow_spare();
        values_.borrow_spare();
    }

    byte_vector pick(const count_vector& indices) override {
        const device_call::scratch_scope scope(call_);
        const device_memory wanted = upload(call_, indices, sizeof(std::uint64_t));
        const device_memory picked = call_.scratch_elements(indices.size(), keys_.element_bytes);
        run_each_index(call_, indices.size(), [&](const index_expr& i) {
            store_bytes(picked, i, load_bytes(keys_.data(), index_expr(load_bytes(wanted, i))));
        });
        return download<unsigned char>(call_, picked, indices.size());
    }

    /// One search finds both kinds of bound. Its items are the pivots' numbers, and an upper bound is the lower bound
    /// under "the pivot is not less than the key".
    count_vector bounds_of(const byte_vector& pivots, const byte_vector& follows_equals) override {
        const std::size_t count = follows_equals.size(), bytes = keys_.element_bytes;
        const device_call::scratch_scope scope(call_);
        const device_memory pivot_keys = upload(call_, pivots, bytes), is_upper = upload(call_, follows_equals, 1);
        const device_memory bounds = call_.scratch_elements(count, sizeof(std::uint64_t));
        const any_range numbers{sizeof(std::uint64_t), {}, [](const index_expr& i) { return symbol_of(i); }, {}};
        const auto precedes = [&](symbol key, symbol number) {
            const symbol pivot = load_bytes(pivot_keys, index_expr(number));
            const expr<bool> turns(load_bytes(is_upper, index_expr(number)));
            const symbol first = choose_raw(turns, pivot, key, bytes);
            const index_expr is_less = one_if(less_(first, choose_raw(turns, key, pivot, bytes)));
            return symbol_of(is_less != one_if(symbol_of(turns)));
        };
        run_search(call_, {plain_range(keys_.data()), keys_.count, numbers, count, bound::lower, precedes},
                   [&](const index_expr& i, symbol found) { store_bytes(bounds, i, found); });
        return download<std::uint64_t>(call_, bounds, count);
    }

    /// The passes go back and forth between the spare and the range.
    void merge_pairs(const count_vector& starts) override {
        const device_memory& from = keys_.is_in_spare ? keys_.spare() : keys_.data();
        const device_memory& to = keys_.is_in_spare ? keys_.data() : keys_.spare();
        for (std::size_t i = 0; i + 2 < starts.size(); i += 2) {
            const run a = run_of(starts[i], starts[i + 1] - starts[i]);
            const run b = run_of(starts[i + 1], starts[i + 2] - starts[i + 1]);
            const any_range output = plain_range(from_element(to, a.first));
            run_merge(call_, {{plain_range(from_element(from, a.first)), a.size, output},
                              {plain_range(from_element(from, b.first)), b.size, output},
                              less_});
        }
        keys_.is_in_spare = !keys_.is_in_spare;
    }

private:
    device_call& call_;
    device_column &keys_, &values_;
    sort_method sort_;
    binary_hook less_;
    std::optional<device_call::scratch_scope> spares_;
};

/// `values` is one range or none.
template <class Order, class Keys, class... Values>
void sort_device_shares(team& ranks, checked_call& call, const Order& order, std::size_t count,
                        const counted_range<Keys>& keys, const counted_range<Values>&... values) {
    using key = typename Keys::value_type;
    const device_order<key, Order, true> on_device(order, call);
    const auto sort = [&](const sort_job& job) { on_device.sort(call, job); };
    const auto less = [&](symbol a, symbol b) { return on_device.less(a, b); };
    device_column key_column(call, detail::erase_range(keys.range), count);
    device_column value_column(call, any_range(detail::erase_range(values.range)...), count);
    sortable_device_share share(call, key_column, value_column, sort, less);
    sort_shares(ranks, share, key_column, value_column, is_natural<Order, key> || is_key_order<Order>);
}

}  // namespace kiln::detail::mpi
