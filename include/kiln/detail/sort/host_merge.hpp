// The stable sorts by a comparator on the host. None loses an element to a comparator that throws or is inconsistent.
// Those that return a bool do nothing and return false if they do not suit, or have no memory for a copy.
#pragma once

#include <kiln/detail/sort/host_radix.hpp>
#include <kiln/functional.hpp>

#include <boost/sort/sample_sort/sample_sort.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <thread>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// Boost.Sort would use one thread for fewer elements.
inline constexpr std::size_t least_sort_for_threads = (1 << 16) + 1;

template <class Record>
inline constexpr bool is_small_record = std::is_copy_constructible_v<Record>&& moves_as_bytes<Record>() &&
                                        sizeof(Record) <= 32;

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

/// Sorts on all cores, by Boost's sample sort. The copy is allocated here, since Boost's own may turn out smaller than
/// it takes it for, or badly aligned.
template <class Record, class Less>
bool sort_on_threads(Record* records, std::size_t count, const Less& less) {
    if (count < least_sort_for_threads) return false;
    static const unsigned cores = std::thread::hardware_concurrency();
    constexpr unsigned least_cores = is_small_record<Record> ? 3 : 2;  // The sort below matches two cores on those.
    const auto copy = cores < least_cores ? nullptr : detail::room_for<Record>(count);
    if (copy == nullptr) return false;
    const auto threads = static_cast<std::uint32_t>((std::min<std::size_t>)(cores, count >> 13));
    detail::sort_then_throw(less, [&](auto guarded) {
        boost::sort::sample_detail::sample_sort<Record*, decltype(guarded)>(
            records, records + count, guarded, threads, reinterpret_cast<Record*>(copy.get()), count);
    });
    return true;
}

/// Moves the next record of two runs, which is the one at `second` if `takes_second`. Step is 1 or -1. A branch would
/// be mispredicted half of the time, and GCC makes one of a conditional operator, so a mask chooses.
template <std::ptrdiff_t Step, class Record>
void take_next(const Record* runs, std::ptrdiff_t& first, std::ptrdiff_t& second, bool takes_second, Record* to) {
    const std::ptrdiff_t mask = takes_second ? -1 : 0;
    copy_bytes(to, runs + (first ^ ((first ^ second) & mask)), sizeof(Record));
    second += Step & mask;
    first += Step & ~mask;
}

/// Merges the runs before and behind `middle`. Runs of one length are merged from both ends at once, which a processor
/// overlaps, and in which neither can run out. The two halves meet unless the comparator is inconsistent.
template <class Record, class Less>
void merge_runs(const Record* runs, std::ptrdiff_t middle, std::ptrdiff_t size, Record* to, Less less) {
    if (middle == size || !less(runs[middle], runs[middle - 1]))
        return copy_bytes(to, runs, static_cast<std::size_t>(size) * sizeof(Record));
    if (size == 2 * middle) {
        std::ptrdiff_t left = 0, right = middle, left_back = middle - 1, right_back = size - 1;
        for (std::ptrdiff_t done = 0; done < middle; ++done) {
            detail::take_next<1>(runs, left, right, less(runs[right], runs[left]), to + done);
            detail::take_next<-1>(runs, right_back, left_back, less(runs[right_back], runs[left_back]),
                                  to + size - 1 - done);
        }
        if (left == left_back + 1) return;
    }
    std::ptrdiff_t left = 0, right = middle;
    while (left != middle && right != size)
        detail::take_next<1>(runs, left, right, less(runs[right], runs[left]), to++);
    const std::ptrdiff_t rest = left != middle ? left : right;
    copy_bytes(to, runs + rest, static_cast<std::size_t>(middle - left + size - right) * sizeof(Record));
}

template <class Record, class Less>
void sort_by_insertion(Record* first, Record* last, Less less) {
    for (Record* next = first + 1; next < last; ++next) {
        const auto held = kiln::bit_cast<Record>(*next);
        Record* hole = next;
        try {
            for (; hole != first && less(held, hole[-1]); --hole) copy_bytes(hole, hole - 1, sizeof(Record));
        } catch (...) {
            copy_bytes(hole, std::addressof(held), sizeof(Record));
            throw;
        }
        copy_bytes(hole, std::addressof(held), sizeof(Record));
    }
}

/// Sorts small records that move as bytes, on the calling thread. The stable sorts of the standard library and of Boost
/// take a sixth longer than std::sort for those.
template <class Record, class Less>
bool merge_sort_on_host(Record* records, std::size_t count, const Less& less) {
    constexpr std::size_t longest_insertion = 16;
    const std::size_t first_run = count <= longest_insertion ? longest_insertion : 4;
    const auto copy = count <= first_run ? nullptr : detail::room_for<Record>(count);
    if (count > first_run && copy == nullptr) return false;
    for (std::size_t first = 0; first < count; first += first_run)
        detail::sort_by_insertion(records + first, records + (std::min)(first + first_run, count), less);

    Record* from = records;
    auto* to = reinterpret_cast<Record*>(copy.get());
    const auto move_back = [&] {
        if (from != records) copy_bytes(records, from, count * sizeof(Record));
    };
    try {
        for (std::size_t run = first_run; run < count; run *= 2, std::swap(from, to)) {
            for (std::size_t first = 0; first < count; first += 2 * run) {
                detail::merge_runs(from + first, static_cast<std::ptrdiff_t>((std::min)(run, count - first)),
                                   static_cast<std::ptrdiff_t>((std::min)(2 * run, count - first)), to + first, less);
            }
        }
    } catch (...) {
        move_back();
        throw;
    }
    move_back();
    return true;
}

/// Always sorts.
template <class Record, class Less>
void sort_by_comparator(Record* records, std::size_t count, const Less& less) {
    if (detail::sort_on_threads(records, count, less)) return;
    if constexpr (is_small_record<Record>) {
        if (detail::merge_sort_on_host(records, count, less)) return;
    }
    detail::sort_then_throw(less, [&](auto guarded) { std::stable_sort(records, records + count, guarded); });
}

}  // namespace kiln::detail
