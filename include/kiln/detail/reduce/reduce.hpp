// The reduce engine, and the reductions that count, find and compare on it. Each reads its input once, in up to two
// launches, with a value of scratch for each chunk. A `result` is a short range of 64-bit numbers.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace kiln::detail {

/// An associative operator, on values whose type is erased.
struct any_operator {
    std::size_t bytes;
    binary_hook combine;
    bool commutes;
};

/// Calls finish(the total of all load(i)). If there are no values, it calls `if_empty` instead, if that is given.
void run_reduce(device_call& call, const item_count& count, load_hook load, const any_operator& by, finish_hook finish,
                std::optional<block_body> if_empty = {});

/// Numbers up to some count, in as few bytes as the call's indices have. As a function, it adds two.
struct counter {
    std::size_t bytes;

    counter(const device_call& call, std::size_t largest) : bytes(call.index_bytes(largest)) {}

    index_expr read(symbol kept) const { return read_index(kept, bytes); }
    symbol operator()(symbol a, symbol b) const {
        const index_expr first = read(a);
        return symbol_of(first + read(b));
    }
    any_operator sum() const { return {bytes, *this, true}; }
};

void count_matches(device_call& call, const item_count& count, load_hook matches, const any_range& result);
std::size_t await_match_count(device_call& call, const item_count& count, load_hook matches);

/// The result is the first index from `first` up to `end` that matches, or else `end`.
void find_match(device_call& call, std::uint64_t first, const item_count& end, load_hook matches,
                const any_range& result);

/// Finds the same for the host, which can stop early. It looks through ever larger windows.
std::size_t await_match(device_call& call, std::size_t count, load_hook matches);

enum class extreme { first_least, first_greatest, last_greatest };

/// The result gets an index for each extreme that is wanted, which is 0 if there is no element.
void find_extremes(device_call& call, const any_range& input, const item_count& count, binary_hook less,
                   std::initializer_list<extreme> wanted, const any_range& result);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/reduce/reduce.ipp>
#endif
