// A stable merge sort without branches, for the few small records that the host's quicksort leaves in each part.
#pragma once

#include <kiln/detail/sort/host_radix.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace kiln::detail {

inline constexpr std::size_t most_merged_on_host = 32;

/// Copies `second` if `takes_second`, and else `first`. A branch would be mispredicted half of the time. GCC makes one
/// of a choice between addresses, but not of one between numbers.
template <class Record>
void copy_either(Record* to, const Record* first, const Record* second, bool takes_second) {
    if constexpr (sizeof(Record) == 1 || sizeof(Record) == 2 || sizeof(Record) == 4 || sizeof(Record) == 8) {
        unsigned_of<sizeof(Record)> a, b;
        copy_bytes(&a, first, sizeof(Record));
        copy_bytes(&b, second, sizeof(Record));
        a = takes_second ? b : a;
        copy_bytes(to, &a, sizeof(Record));
    } else {
        copy_bytes(to, first + ((second - first) & -static_cast<std::ptrdiff_t>(takes_second)), sizeof(Record));
    }
}

/// Merges two halves from both ends at once, which a processor overlaps, and in which neither can run out. The two ends
/// meet unless the comparator is inconsistent, and then any order will do.
template <class Record, class Less>
void merge_both_ends(const Record* runs, std::ptrdiff_t size, Record* to, const Less& less) {
    const std::ptrdiff_t middle = size / 2;
    std::ptrdiff_t left = 0, right = middle, left_back = middle - 1, right_back = size - 1;
    for (Record *front = to, *back = to + size - 1; front < back; ++front, --back) {
        const bool takes_right = less(runs[right], runs[left]);
        detail::copy_either(front, runs + left, runs + right, takes_right);
        right += takes_right;
        left += !takes_right;
        const bool takes_left = less(runs[right_back], runs[left_back]);
        detail::copy_either(back, runs + right_back, runs + left_back, takes_left);
        left_back -= takes_left;
        right_back -= !takes_left;
    }
    if (size % 2 != 0) {
        const bool takes_right = left > left_back;
        detail::copy_either(to + middle, runs + left, runs + right, takes_right);
        left += !takes_right;
    }
    if (left != left_back + 1) copy_bytes(to, runs, static_cast<std::size_t>(size) * sizeof(Record));
}

/// Compares all pairs, none of which waits for another. The ranks collide only if the comparator is inconsistent.
template <std::size_t Count, class Record, class Less>
void sort_by_ranks(const Record* from, Record* to, const Less& less) {
    std::array<unsigned, Count> ranks{};
    unsigned taken = 0;
    detail::for_each_number<Count>([&](auto i) {
        detail::for_each_number<Count>([&](auto j) {
            if (j <= i) return;
            const unsigned swaps = less(from[j], from[i]) ? 1 : 0;
            ranks[i] += swaps;
            ranks[j] += 1 - swaps;
        });
    });
    std::array<bytes_of<Record>, Count> held;
    copy_bytes(held.data(), from, sizeof(held));
    detail::for_each_number<Count>([&](auto i) {
        copy_bytes(to + ranks[i], &held[i], sizeof(Record));
        taken |= 1U << ranks[i];
    });
    if (taken != (1U << Count) - 1) copy_bytes(to, from, Count * sizeof(Record));
}

// NOLINTBEGIN(misc-no-recursion): each level halves the count
/// Takes at least two records.
template <class Record, class Less>
void merge_sort_into(const Record* from, std::size_t count, Record* to, Record* spare, const Less& less) {
    const auto sort_half = [&](std::size_t first, std::size_t size) {
        if (size > 4) return detail::merge_sort_into(from + first, size, spare + first, to + first, less);
        if (size == 4) return detail::sort_by_ranks<4>(from + first, spare + first, less);
        if (size == 3) return detail::sort_by_ranks<3>(from + first, spare + first, less);
        if (size == 2) return detail::sort_by_ranks<2>(from + first, spare + first, less);
        copy_bytes(spare + first, from + first, sizeof(Record));
    };
    sort_half(0, count / 2);
    sort_half(count / 2, count - count / 2);
    detail::merge_both_ends(spare, static_cast<std::ptrdiff_t>(count), to, less);
}
// NOLINTEND(misc-no-recursion)

/// Takes up to most_merged_on_host records, and changes none before the last comparison has returned.
template <class Record, class Less>
void merge_sort_few(Record* records, std::size_t count, const Less& less) {
    if (std::is_sorted(records, records + count, less)) return;
    alignas(Record) std::array<char, 2 * most_merged_on_host * sizeof(Record)> room;
    auto* const sorted = reinterpret_cast<Record*>(room.data());
    detail::merge_sort_into(records, count, sorted, sorted + most_merged_on_host, less);
    copy_bytes(records, sorted, count * sizeof(Record));
}

}  // namespace kiln::detail
