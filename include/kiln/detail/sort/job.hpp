// A sort with its types erased, and the methods that can do it. All of them are stable, and throw out_of_memory unless
// there is scratch for the whole job.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/pieces.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct sort_job {
    any_range keys, values;  // For keys alone, the values have elements of no bytes.
    item_count count;

    /// The result refers to this job.
    sort_job part(std::uint64_t first, std::size_t size) const {
        return {tail_of(keys, first), tail_of(values, first), count.part(first, size)};
    }
};

using sort_method = function_ref<void(const sort_job&)>;

/// What equal keys say about their elements.
enum class key_kind {
    derived,   // nothing
    integer,   // they have the same bits
    floating,  // they have the same bits, or are zeros, or are NaNs
};

/// Returns the size of the unsigned type that holds this many digits.
constexpr std::size_t bits_bytes(std::size_t digits) { return digits > 4 ? 8 : digits > 2 ? 4 : digits; }

struct radix_key {
    /// `ordered` turns an element's raw bytes into an unsigned number of `key_digits` bytes.
    radix_key(std::size_t element_bytes, std::size_t key_digits, unary_hook ordered, key_kind what = key_kind::derived)
        : bytes(element_bytes),
          digits(key_digits),
          used_digits(key_digits),
          bits(trace_unary(ordered, bytes, bits_bytes(digits))),
          kind(what) {}

    /// A sort from the top is far faster for these than a pass for each digit.
    bool is_long() const { return used_digits > 4; }

    std::size_t bytes, digits;
    std::size_t used_digits;  // Any digits above these are zero.
    trace bits;
    key_kind kind;
};

/// Mesa 22 crashes on the kernels of some radix sorts, and gets others wrong. A driver with any known fault must merge.
inline bool can_sort_by_digits(device_call& call) { return !call.has_fault(any_driver_fault); }

/// Sorts plain buffers by the digits of a key. radix.ipp defines this and the next two.
void radix_sort(device_call& call, const radix_key& key, const device_memory& keys, const device_memory& values,
                const item_count& count);

/// Writes the indices that would sort the keys, without a pass to copy those or to number them. That takes the sort
/// from the top, so it returns false and does nothing where another method is faster, or scratch is short.
bool try_radix_argsort(device_call& call, const radix_key& key, const device_memory& keys, const device_memory& indices,
                       const item_count& count);

/// Sorts any ranges by any key. `key` gives what language/ordered_key.hpp makes of an element's key.
void radix_sort_ranges(device_call& call, const sort_job& job, std::size_t key_bytes, unary_hook key);

/// Sorts any ranges by a comparator. merge_sort.ipp defines this and the next two.
void merge_sort_ranges(device_call& call, const sort_job& job, binary_hook less);

/// Calls sort(less, items) with what a merge sort should move: the keys with their values, or indices if those are
/// large. Its `less` is a trace from two items to a byte.
void sort_as_items(device_call& call, const sort_job& job, binary_hook less,
                   function_ref<void(const trace&, const any_range&)> sort);

/// Sorts pieces by `sort`, in the order `less`, and merges them in place. This is for when memory is short, and
/// waits for the device.
void sort_in_pieces(device_call& call, const sort_job& job, sort_method sort, binary_hook less);

/// Sorts the whole job by `sort`, or pieces of it if memory is short.
inline void sort_as_memory_allows(device_call& call, const sort_job& job, sort_method sort, binary_hook less) {
    if (!try_at_once(call, [&] { sort(job); })) sort_in_pieces(call, job, sort, less);
}

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/sort/merge_sort.ipp>
#include <kiln/detail/sort/radix.ipp>
#endif
