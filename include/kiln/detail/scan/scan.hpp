// The scan engine, and the scans and reductions over runs of equal keys that it carries.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/scan/job.hpp>

#include <cstddef>
#include <optional>

namespace kiln::detail {

void run_scan(device_call& call, const scan_job& job);

struct keyed_values {
    const any_range &keys, &values;
    item_count count;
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
