// A rank's part of a sort of host ranges. Its own sort runs where kiln::sort would run it, and the rest on the host.
#pragma once

#include <kiln/detail/mpi/sort.hpp>
#include <kiln/detail/sort/host.hpp>
#include <kiln/detail/sort/host_ranges.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace kiln::detail::mpi {

/// Values is a pointer, or nullptr_t for keys alone.
template <class Key, class Values, class Order>
class sortable_host_share final : public sortable_share {
    static_assert(runs_on_host<Order, Key>(),
                  "kiln::mpi: only a device can run this order, so copy the range to a kiln::vector and sort that");

public:
    sortable_host_share(team& ranks, Key* keys, Values values, std::size_t count, const Order& order,
                        const execution& where)
        : ranks_(ranks),
          keys_(keys),
          values_(values),
          key_column_(keys, count),
          value_column_(values, count),
          order_(order),
          where_(where) {}

    void sort_across_ranks() {
        sort_shares(ranks_, *this, key_column_, value_column_, is_natural<Order, Key> || is_key_order<Order>);
    }

    void sort() override {
        detail::sort_host_ranges(ranks_.algorithm(), keys_, keys_ + key_column_.count, values_, order_, where_);
    }

    byte_vector pick(const count_vector& indices) override {
        byte_vector picked(indices.size() * sizeof(Key));
        for (std::size_t i = 0; i < indices.size(); ++i)
            std::memcpy(&picked[i * sizeof(Key)], keys_ + indices[i], sizeof(Key));
        return picked;
    }

    count_vector bounds_of(const byte_vector& pivots, const byte_vector& follows_equals) override {
        count_vector bounds;
        for (std::size_t i = 0; i < follows_equals.size(); ++i) {
            bytes_of<Key> bytes;
            std::memcpy(bytes.data(), &pivots[i * sizeof(Key)], sizeof(Key));
            const Key pivot = kiln::bit_cast<Key>(bytes);
            const auto precedes = [&](const Key& key) {
                return follows_equals[i] != 0 ? !less(pivot, key) : less(key, pivot);
            };
            bounds.push_back(
                static_cast<std::uint64_t>(std::partition_point(keys_, keys_ + key_column_.count, precedes) - keys_));
        }
        return bounds;
    }

    void merge_pairs(const count_vector& starts) override {
        key_column_.leave_spare();
        for (std::size_t i = 0; i + 2 < starts.size(); i += 2) {
            std::inplace_merge(keys_ + starts[i], keys_ + starts[i + 1], keys_ + starts[i + 2],
                               [this](const Key& a, const Key& b) { return less(a, b); });
        }
    }

private:
    bool less(const Key& a, const Key& b) const { return detail::goes_before(order_, a, b); }

    team& ranks_;
    Key* keys_;
    Values values_;
    host_column key_column_, value_column_;
    const Order& order_;
    const execution& where_;
};

template <class Keys, class Values, class Order>
void sort_host_shares(team& ranks, Keys first, Keys last, Values values_first, const Order& order,
                      const execution& where) {
    begin_on_host(ranks.algorithm(), where);
    detail::sort_as_arrays(ranks.algorithm(), first, last, values_first,
                           [&](auto* keys, auto values, std::size_t count) {
                               sortable_host_share(ranks, keys, values, count, order, where).sort_across_ranks();
                           });
}

}  // namespace kiln::detail::mpi
