// The map engine runs traced functions for each index, in one launch and with no scratch. The copies that bring a
// composed range within reach of the algorithms that need a plain buffer are here too.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/checked_call.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

/// Calls store(i, load(i)) for each index. A work-item loads all its items of a tile before it stores any.
void run_map(device_call& call, const item_count& count, std::size_t item_bytes, load_hook load, store_hook store);

/// Sets each element of `output` to load(i).
void run_map(device_call& call, const item_count& count, load_hook load, const any_range& output);

/// Runs `body` with one index in each work-item. This builds faster than run_map, and serves the steps that are too
/// small or too scattered to gain from that.
void run_each_index(device_call& call, const item_count& count, function_ref<void(const index_expr&)> body);

/// Two plain ranges must be apart, or the same.
void copy_range(device_call& call, const any_range& from, const any_range& to, const item_count& count);

/// These two copy between host memory and a composed range, through scratch.
void copy_to_composed(device_call& call, const void* from, const any_range& to, std::size_t count);
void copy_from_composed(device_call& call, const any_range& from, void* to, std::size_t count);

/// Makes the `left` elements from `first` on change places with the `right` that follow them. It needs no scratch,
/// which is why the ways for little memory use it.
void rotate(device_call& call, const any_range& range, std::size_t first, std::size_t left, std::size_t right);

/// A range's own memory if it is plain, and otherwise a copy in scratch.
class plain_copy {
public:
    plain_copy(device_call& call, const any_range& range, const item_count& count);

    const device_memory& memory() const { return memory_; }
    void write_back() const;

private:
    device_call& call_;
    const any_range& range_;
    item_count copied_;
    device_memory memory_;
};

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/map/map.ipp>
#endif
