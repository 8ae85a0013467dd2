// A stable quicksort without branches, for small records that move as bytes.
//
// A partition keeps one side in place and collects the other in a copy, so both keep their order. If a pivot equals the
// one that bounds its part from below, the records that equal it are split off and are done. So k distinct keys take
// about log2(k) passes. Orson Peters describes that rule in "Pattern-defeating Quicksort" (2021).
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/sort/host_merge.hpp>
#include <kiln/functional.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <future>
#include <memory>

namespace kiln::detail {

/// An exception would leave elements in a library's copy, and other threads at work. So sort(comparator) runs to its
/// end, with all elements equal from then on, and the exception comes after that.
template <class Less, class Sort>
void sort_then_throw(const Less& less, const Sort& sort) {
    std::atomic<bool> has_failed{false};
    std::exception_ptr failure;
    sort([&](const auto& a, const auto& b) -> bool {
        try {
            return !has_failed.load(std::memory_order_relaxed) && less(a, b);
        } catch (...) {
            if (!has_failed.exchange(true)) failure = std::current_exception();
            return false;
        }
    });
    if (failure != nullptr) std::rethrow_exception(failure);
}

/// Gives the first a thread of its own if there can be one. Nothing runs any more when this returns or throws.
KILN_DETAIL_NOINLINE inline void run_side_by_side(function_ref<void()> first, function_ref<void()> second) {
    std::future<void> other = std::async(std::launch::async | std::launch::deferred, first);
    second();
    other.get();
}

/// Returns how many records go in front. Each is stored on both sides, and only one side advances.
template <class Record, class Test>
std::size_t partition_stably(Record* records, std::size_t count, Record* spare, Test goes_in_front) {
    std::size_t front = 0, done = 0;
    // All loads of a block come before its stores, since a processor may hold up a load until it knows where those go.
    const auto take = [&](auto size) {
        std::array<bool, size()> is_in_front;
        std::array<bytes_of<Record>, size()> held;
        detail::for_each_number<size()>([&](auto i) {
            is_in_front[i] = goes_in_front(records[done + i]);
            copy_bytes(&held[i], records + done + i, sizeof(Record));
        });
        detail::for_each_number<size()>([&](auto i) {
            copy_bytes(records + front, &held[i], sizeof(Record));
            copy_bytes(spare + done + i - front, &held[i], sizeof(Record));
            front += is_in_front[i];
        });
        done += size();
    };
    try {
        while (count - done >= 4) take(std::integral_constant<std::size_t, 4>{});
        while (done != count) take(std::integral_constant<std::size_t, 1>{});
    } catch (...) {
        copy_bytes(records + front, spare, (done - front) * sizeof(Record));
        throw;
    }
    copy_bytes(records + front, spare, (done - front) * sizeof(Record));
    return front;
}

// NOLINTBEGIN(misc-no-recursion): the depth is logarithmic
template <class Record, class Less>
class stable_quicksort {
public:
    /// Two parts of at least `least_for_thread` records each are sorted side by side.
    stable_quicksort(const Less& less, std::size_t least_for_thread)
        : less_(less), least_for_thread_(least_for_thread) {}

    /// `spare` has room for as many records.
    void sort(Record* records, std::size_t count, Record* spare) const {
        std::size_t passes = 0;
        for (std::size_t rest = count; rest != 0; rest /= 2) passes += 2;
        sort_part(records, count, spare, nullptr, passes);
    }

private:
    /// No record goes before `floor`, unless that is null. Bad pivots use up the passes.
    void sort_part(Record* records, std::size_t count, Record* spare, const Record* floor, std::size_t passes) const {
        if (count <= most_merged_on_host) return detail::merge_sort_few(records, count, less_);
        if (passes-- == 0)
            return detail::sort_then_throw(less_, [&](auto less) { std::stable_sort(records, records + count, less); });
        const auto pivot = kiln::bit_cast<Record>(*median_of_sample(records, count));
        std::size_t front = 0;
        if (floor == nullptr || less_(*floor, pivot)) {
            front = detail::partition_stably(records, count, spare,
                                             [less = less_, pivot](const Record& each) { return less(each, pivot); });
        }
        if (front == 0) {
            const std::size_t equal = detail::partition_stably(
                records, count, spare, [less = less_, pivot](const Record& each) { return !less(pivot, each); });
            return sort_part(records + equal, count - equal, spare + equal, nullptr, passes);
        }
        const auto sort_front = [&] { sort_part(records, front, spare, floor, passes); };
        const auto sort_back = [&] {
            sort_part(records + front, count - front, spare + front, std::addressof(pivot), passes);
        };
        if ((std::min)(front, count - front) >= least_for_thread_) return run_side_by_side(sort_front, sort_back);
        sort_front();
        sort_back();
    }

    /// Takes medians of three medians, of about the square root of the count in all.
    const Record* median_of_sample(const Record* records, std::size_t count) const {
        const std::size_t eighth = count / 8;
        const auto sample = [&](std::size_t first) {
            return eighth < 8 ? records + first + eighth / 2 : median_of_sample(records + first, eighth);
        };
        const Record *const a = sample(eighth), *const b = sample(count / 2 - eighth / 2),
                            *const c = sample(6 * eighth);
        const bool rises = less_(*a, *b);
        if (rises != less_(*a, *c)) return a;
        return rises == less_(*b, *c) ? b : c;
    }

    Less less_;
    std::size_t least_for_thread_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace kiln::detail
