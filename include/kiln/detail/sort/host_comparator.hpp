// Picks a stable sort by a comparator on the host. None loses an element to a comparator that throws or is
// inconsistent. Those that return a bool do nothing and return false if they do not suit, or have no memory for a copy.
#pragma once

#include <kiln/detail/sort/host_quicksort.hpp>

#include <boost/sort/sample_sort/sample_sort.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln::detail {

/// Boost.Sort would use one thread for fewer elements.
inline constexpr std::size_t least_sort_for_threads = (1 << 16) + 1;

template <class Record>
inline constexpr bool is_small_record = std::is_copy_constructible_v<Record>&& moves_as_bytes<Record>() &&
                                        sizeof(Record) <= 64;

inline std::size_t threads_for_sort(std::size_t count) {
    if (count < least_sort_for_threads) return 1;
    static const std::size_t cores = std::thread::hardware_concurrency();
    return std::clamp<std::size_t>(cores, 1, count >> 13);
}

inline constexpr std::size_t most_inserted_on_host = 16;

template <class Record, class Less>
void sort_by_insertion(Record* records, std::size_t count, Less less) {
    for (std::size_t next = 1; next < count; ++next) {
        if (!less(records[next], records[next - 1])) continue;
        Record held = std::move(records[next]);
        Record* hole = records + next;
        try {
            do {
                *hole = std::move(hole[-1]);
            } while (--hole != records && less(held, hole[-1]));
        } catch (...) {
            *hole = std::move(held);
            throw;
        }
        *hole = std::move(held);
    }
}

/// Sorts records that are in order already, or strictly in the opposite one. Any others show that almost at once.
template <class Record, class Less>
bool sort_single_run(Record* records, std::size_t count, const Less& less) {
    const bool falls = less(records[1], records[0]);
    for (std::size_t i = 2; i < count; ++i) {
        if (less(records[i], records[i - 1]) != falls) return false;
    }
    if (falls) std::reverse(records, records + count);
    return true;
}

template <class Record, class Less>
bool quicksort_on_host(Record* records, std::size_t count, const Less& less, std::size_t threads) {
    if (count <= most_merged_on_host) {
        detail::merge_sort_few(records, count, less);
        return true;
    }
    const auto copy = detail::room_for<Record>(count);
    if (copy == nullptr) return false;
    // There are a few parts for each core, since they differ in size.
    const stable_quicksort<Record, Less> method(less, threads == 1 ? count : count / (4 * threads));
    method.sort(records, count, reinterpret_cast<Record*>(copy.get()));
    return true;
}

/// Sorts the records' addresses, and then moves the records.
template <class Record, class Less>
bool sort_by_address(Record* records, std::size_t count, const Less& less, std::size_t threads) {
    struct address {
        Record* record;
    };
    std::vector<address> origins;
    std::vector<Record> moved;
    try {
        origins.reserve(count);
        moved.reserve(count);
    } catch (const std::bad_alloc&) {
        return false;
    }
    for (std::size_t i = 0; i < count; ++i) origins.push_back({records + i});
    const auto less_at = [less](address a, address b) { return less(*a.record, *b.record); };
    if (!detail::quicksort_on_host(origins.data(), count, less_at, threads)) return false;
    for (const address origin : origins) moved.push_back(std::move(*origin.record));
    std::move(moved.begin(), moved.end(), records);
    return true;
}

/// The copy is allocated here, since Boost's own may turn out smaller than it takes it for, or badly aligned.
template <class Record, class Less>
bool sample_sort_on_host(Record* records, std::size_t count, const Less& less, std::size_t threads) {
    constexpr std::size_t least_threads = 4;  // With fewer, sorting the addresses is faster.
    const auto copy = threads < least_threads ? nullptr : detail::room_for<Record>(count);
    if (copy == nullptr) return false;
    detail::sort_then_throw(less, [&](auto guarded) {
        boost::sort::sample_detail::sample_sort<Record*, decltype(guarded)>(
            records, records + count, guarded, static_cast<std::uint32_t>(threads),
            reinterpret_cast<Record*>(copy.get()), count);
    });
    return true;
}

/// Always sorts. Only a comparator that IsThreadSafe is called on other threads.
template <bool IsThreadSafe, class Record, class Less>
void sort_by_comparator(Record* records, std::size_t count, const Less& less) {
    if (count <= most_inserted_on_host) return detail::sort_by_insertion(records, count, less);
    if (detail::sort_single_run(records, count, less)) return;
    const std::size_t threads = IsThreadSafe ? threads_for_sort(count) : 1;
    if constexpr (is_small_record<Record>) {
        if (detail::quicksort_on_host(records, count, less, threads)) return;
    } else {
        if constexpr (IsThreadSafe) {
            if (detail::sample_sort_on_host(records, count, less, threads)) return;
        }
        if (detail::sort_by_address(records, count, less, threads)) return;
    }
    detail::sort_then_throw(less, [&](auto guarded) { std::stable_sort(records, records + count, guarded); });
}

}  // namespace kiln::detail
