#pragma once

#include <kiln/detail/histogram/histogram.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/pieces.hpp>
#include <kiln/detail/scan/scan.hpp>
#include <kiln/detail/scan/select.hpp>
#include <kiln/detail/sort/radix_select.hpp>
#include <kiln/detail/sort/three_sides.hpp>
#include <kiln/statements.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <utility>

namespace kiln::detail {

/// The keys from `least` to `greatest`. So many elements have a lesser key, and so many have one of these.
struct key_bucket {
    index_expr least, greatest, before, size;
};

class radix_select {
public:
    radix_select(device_call& call, const any_range& elements, const item_count& count, const any_order& order)
        : call_(call),
          elements_(elements),
          count_(count),
          order_(order),
          digit_bits_(call.tuning().get<radix_select_tuning>().digit_bits),
          levels_(divide_up(8 * order.key_bytes, digit_bits_)),
          small_((std::max)(call.tuning().get<radix_select_tuning>().small_bucket, count.most >> (digit_bits_ - 1))) {}

    /// Whether it is faster than a sort, if so many elements are sorted beside the bucket. It counts in 32 bits.
    bool pays(std::size_t sorted) const {
        return order_.has_short_key() && count_.most <= UINT32_MAX && sorted + small_ <= count_.most / 4;
    }

    /// The last bucket has no more elements than this, unless they all have the same key.
    std::size_t small() const { return small_; }

    index_expr key_of(symbol element) const { return index_expr(order_.key(element)); }

    /// Finds the bucket of the rank, or of the last element if there are too few. The first level also copies the
    /// elements, unless `copy` has no bytes.
    void narrow(std::uint64_t rank, const any_range& copy) {
        const std::uint64_t greatest_key = UINT64_MAX >> (64 - 8 * order_.key_bytes);
        const std::size_t counters = (levels_ << digit_bits_) + 3;
        counts_ = call_.scratch_elements(counters, sizeof(cl_uint));
        buckets_ = call_.scratch_elements(levels_ + 1, sizeof(fields));
        run_each_index(call_, counters, [&](const index_expr& i) {
            store_bytes(counts_, i, symbol_of(first_index()));
            kiln::if_(i == first_index(), [&] { store_bucket(0, {i, greatest_key, i, count_.value()}); });
        });
        for (std::size_t level = 0; level < levels_; ++level) split(level, rank, level == 0 ? copy : any_range{});
    }

    /// Returns three counters that narrow() has set to zero along with its own.
    device_memory spare_counters() const { return counts_of(levels_); }

    /// This is for a trace.
    key_bucket last_bucket() const { return load_bucket(levels_); }

    /// Returns the number of elements for a step that the device leaves out unless the condition holds.
    item_count count_if_only(std::function<expr<bool>()> condition) const {
        return {count_.most, [this, holds = std::move(condition)] {
                    const expr<bool> is_needed = holds();
                    return kiln::select(is_needed, count_.value(), constant<0U>);
                }};
    }

private:
    using fields = std::array<std::uint64_t, 4>;

    device_memory counts_of(std::size_t level) const {
        return {counts_.handle, nullptr, level << digit_bits_, sizeof(cl_uint)};
    }

    key_bucket load_bucket(std::uint64_t level) const {
        const symbol all = load_bytes(buckets_, lift(level));
        return {index_expr(all), index_expr(all.at(8)), index_expr(all.at(16)), index_expr(all.at(24))};
    }

    void store_bucket(std::uint64_t level, const key_bucket& bucket) const {
        const symbol all = symbol_of(compose<fields>(bucket.least, bucket.greatest, bucket.before, bucket.size));
        store_bytes(buckets_, lift(level), all);
    }

    void split(std::size_t level, std::uint64_t rank, const any_range& copy) const {
        const std::size_t bits = 8 * order_.key_bytes - level * digit_bits_;
        const auto shift = static_cast<unsigned>(bits - (std::min)(bits, digit_bits_));
        const std::size_t digits = std::size_t{1} << (bits - shift);
        const any_range counts = plain_range(counts_of(level));

        const item_count unless_small = count_if_only([&] { return load_bucket(level).size > small_; });
        // Any key outside the bucket gives a digit that is too large.
        const auto digit = [&](const index_expr& i, symbol element) -> index_expr {
            const index_expr key = key_of(element);
            if (copy.bytes == 0) return (key - load_bucket(level).least) >> shift;
            copy.store(i, element);
            return key >> shift;
        };
        add_to_histogram(call_, {copy.bytes == 0 ? unless_small : count_, elements_, digit, raw_type(4)}, *counts.plain,
                         digits);

        const counter keys(call_, 0);
        const auto load = [&](const index_expr& i) { return symbol_of(read_index(counts.load(i), counts.bytes)); };
        const auto choose = [&](const index_expr& i, symbol own, symbol lower) {
            const key_bucket outer = load_bucket(level);
            const index_expr least = outer.least + (i << shift), before = outer.before + keys.read(lower);
            const key_bucket inner{least, least + ((std::uint64_t{1} << shift) - 1), before, keys.read(own)};
            const index_expr wanted = (kiln::min)(count_.value() - constant<1U>, rank);
            kiln::if_(wanted - before < inner.size, [&] { store_bucket(level + 1, inner); });
        };
        const auto start = [] { return symbol_of(first_index()); };
        const auto keep_if_idle = [&](symbol total) {
            kiln::if_(keys.read(total) == first_index(), [&] { store_bucket(level + 1, load_bucket(level)); });
        };
        run_scan(call_, {digits, keys.bytes, load, keys.sum(), choose, start, std::nullopt, keep_if_idle});
    }

    device_call& call_;
    const any_range& elements_;
    item_count count_;
    const any_order& order_;
    std::size_t digit_bits_, levels_, small_;
    device_memory counts_, buckets_;  // Each level has its own.
};

/// The candidates are the elements before the bucket and those in it. They are listed in their order, and sorted
/// stably. Of a bucket of equal keys the first few are enough.
KILN_DETAIL_DEFINE device_memory find_first_indices(device_call& call, const any_range& elements,
                                                    const item_count& count, const any_order& order,
                                                    std::size_t wanted) {
    radix_select select(call, elements, count, order);
    if (!select.pays(wanted)) {
        const device_memory all = call.scratch_elements(count.most, call.index_bytes(count.most));
        sort_indices(call, elements, count, order, all);
        return all;
    }
    const std::size_t room = wanted + select.small();
    const auto listed = [&] {
        const key_bucket bucket = select.last_bucket();
        return (kiln::min)(bucket.before + bucket.size, std::uint64_t{room});
    };
    const sort_job list{plain_range(call.scratch_elements(room, bits_bytes(order.key_bytes))),
                        plain_range(call.scratch_elements(room, sizeof(cl_uint))),
                        {room, listed}};
    select.narrow(wanted - 1, {});

    const auto key_at = [&](symbol i) { return select.key_of(elements.load(read_index(i, sizeof(cl_uint)))); };
    const any_range indices{sizeof(cl_uint), std::nullopt, [](const index_expr& i) { return symbol_of(i); }, {}};
    const any_range unused{8, std::nullopt, {}, [](const index_expr& /*i*/, symbol /*count*/) {}};
    const auto list_at = [&](const index_expr& place, symbol i) {
        kiln::if_(place < room, [&] {
            list.keys.store(place, symbol_of(key_at(i)));
            list.values.store(place, i);
        });
    };
    const auto is_candidate = [&](symbol /*same*/, symbol i) {
        const key_bucket bucket = select.last_bucket();
        const index_expr key = key_at(i);
        return symbol_of(
            convert<bool>((key < bucket.least) | ((bucket.size <= select.small()) & (key <= bucket.greatest))));
    };
    select_into(call, indices, count, {0, is_candidate}, {indices.bytes, std::nullopt, {}, list_at}, unused);
    const item_count if_crowded = select.count_if_only([&] { return select.last_bucket().size > select.small(); });
    const auto is_tie = [&](symbol /*same*/, symbol i) {
        const index_expr key = key_at(i);
        return symbol_of(key == select.last_bucket().least);
    };
    const auto list_tie = [&](const index_expr& rank, symbol i) { list_at(select.last_bucket().before + rank, i); };
    select_into(call, indices, if_crowded, {0, is_tie}, {indices.bytes, std::nullopt, {}, list_tie}, unused);
    sort_in_order(call, list, order_of_numbers(order.key_bytes));
    return *list.values.plain;
}

/// Moves the elements of a copy to before the bucket, into it or behind it.
inline void partition_around(device_call& call, const radix_select& select, const any_range& copy,
                             const item_count& count, const any_range& output) {
    const auto side = [&](symbol element) -> index_expr {
        const key_bucket bucket = select.last_bucket();
        const index_expr key = select.key_of(element);
        return formula<std::uint64_t>("(ulong)(($0 >= $1) + ($0 > $2))", key, bucket.least, bucket.greatest);
    };
    const auto start = [&](const index_expr& which) -> index_expr {
        const key_bucket bucket = select.last_bucket();
        return formula<std::uint64_t>("($0 > 0 ? $1 : 0) + ($0 > 1 ? $2 : 0)", which, bucket.before, bucket.size);
    };
    move_to_sides(call, {copy, output, count, side, start}, select.spare_counters());
}

/// A bucket that is not small has equal keys, so it does no harm to sort only a part of it.
KILN_DETAIL_DEFINE void move_to_rank(device_call& call, const any_range& elements, const item_count& count,
                                     const any_order& order, std::size_t rank) {
    radix_select select(call, elements, count, order);
    const auto select_and_sort = [&] {
        const any_range copy = plain_range(call.scratch_elements(count.most, elements.bytes));
        select.narrow(rank, copy);
        partition_around(call, select, copy, count, elements);
        const auto place = [&](const index_expr& i) { return select.last_bucket().before + i; };
        const auto size = [&] { return (kiln::min)(select.last_bucket().size, std::uint64_t{select.small()}); };
        const any_range bucket{elements.bytes, std::nullopt,
                               [&](const index_expr& i) { return elements.load(place(i)); },
                               [&](const index_expr& i, symbol element) { elements.store(place(i), element); }};
        sort_in_order(call, {bucket, {}, {select.small(), size}}, order);
    };
    if (!select.pays(0) || !try_at_once(call, select_and_sort)) sort_in_order(call, {elements, {}, count}, order);
}

}  // namespace kiln::detail
