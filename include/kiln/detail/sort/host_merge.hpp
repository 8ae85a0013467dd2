// The stable sorts by a comparator on the host. The first two do nothing and return false if they have no memory for a
// copy. Neither loses an element to a comparator that throws or is inconsistent.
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

/// Sorts on all cores, by Boost's sample sort. The copy is allocated here, since Boost's own may turn out smaller than
/// it takes it for, or badly aligned.
template <class Record, class Less>
bool sort_on_threads(Record* records, std::size_t count, const Less& less) {
    if (count < least_sort_for_threads) return false;
    static const unsigned cores = std::thread::hardware_concurrency();
    const auto copy = cores < 2 ? nullptr : detail::room_for<Record>(count);
    if (copy == nullptr) return false;
    const auto threads = static_cast<std::uint32_t>((std::min<std::size_t>)(cores, count >> 13));
    // An exception would leave elements in the copy, and other threads at work. So it waits until the sort has ended.
    std::atomic<bool> has_failed{false};
    std::exception_ptr failure;
    const auto guarded = [&](const Record& a, const Record& b) {
        try {
            return less(a, b);
        } catch (...) {
            if (!has_failed.exchange(true)) failure = std::current_exception();
            return false;
        }
    };
    boost::sort::sample_detail::sample_sort<Record*, std::remove_const_t<decltype(guarded)>>(
        records, records + count, guarded, threads, reinterpret_cast<Record*>(copy.get()), count);
    if (failure != nullptr) std::rethrow_exception(failure);
    return true;
}

/// No branch depends on the comparator, whose answers a processor would mispredict half of the time.
template <class Record, class Less>
void merge_without_branches(const Record* left, const Record* middle, const Record* last, Record* to, Less less) {
    const Record* right = middle;
    if (right != last && (middle - left < 16 || less(*right, right[-1]))) {
        while (left != middle && right != last) {
            const bool takes_right = less(*right, *left);
            copy_bytes(to++, takes_right ? right : left, sizeof(Record));
            right += takes_right;
            left += !takes_right;
        }
    }
    for (; left != middle; ++left) copy_bytes(to++, left, sizeof(Record));
    for (; right != last; ++right) copy_bytes(to++, right, sizeof(Record));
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
                detail::merge_without_branches(from + first, from + (std::min)(first + run, count),
                                               from + (std::min)(first + 2 * run, count), to + first, less);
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
    if constexpr (std::is_copy_constructible_v<Record> && moves_as_bytes<Record>() && sizeof(Record) <= 32) {
        if (detail::merge_sort_on_host(records, count, less)) return;
    }
    std::stable_sort(records, records + count, less);
}

}  // namespace kiln::detail
