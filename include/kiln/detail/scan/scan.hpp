// The scan engine, and the scans and reductions over runs of equal keys that it carries.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>
#include <optional>

namespace kiln::detail {

using start_hook = function_ref<symbol()>;

/// A job refers to its functions, so each must be a variable that outlives it.
struct scan_job {
    std::size_t count;
    std::size_t item_bytes;  // An item starts with its value, and may carry more for `store`.
    load_hook load;
    any_operator by;
    function_ref<void(const index_expr& i, symbol item, symbol prefix)> store;

    std::optional<start_hook> start = {};      // This makes the scan exclusive.
    std::optional<unary_hook> is_stored = {};  // This limits `store` to the items that pass.
    std::optional<finish_hook> finish = {};    // This gets the total of all.
};

void run_scan(device_call& call, const scan_job& job);

struct keyed_values {
    const any_range &keys, &values;
    std::size_t count;
    binary_hook differ;   // It takes two neighbouring keys.
    binary_hook combine;  // It takes two values.
};

/// With `init`, the scan is exclusive. The output may be the values.
void scan_by_key(device_call& call, const keyed_values& input, std::optional<start_hook> init, const any_range& output);

/// Writes the first key and the total of each run. The result is the number of runs.
void reduce_runs(device_call& call, const keyed_values& input, const any_range& keys, const any_range& values,
                 const any_range& result);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/scan/scan.ipp>
#endif
