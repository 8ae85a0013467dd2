// Scans in which a flag, and not a change of key, marks where each run begins.
#pragma once

#include <kiln/detail/map/map.hpp>
#include <kiln/detail/scan/scan.hpp>

#include <cstddef>
#include <optional>

namespace kiln::detail {

/// Each flag is a byte. The first value begins a run whatever its flag says.
inline void scan_by_flags(device_call& call, const any_range& flags, const any_range& values, const item_count& count,
                          binary_hook combine, std::optional<start_hook> init, const any_range& output) {
    const auto begins = [](symbol /*before*/, symbol own) { return own; };
    scan_by_key(call, {flags, values, count, begins, combine}, init, output);
}

/// A scan by key whose output takes the place of its keys. A tile compares its first key with the last of the tile
/// before, which may have been written over by then. So all keys are compared first, into a byte of scratch for each.
inline void scan_onto_keys(device_call& call, const keyed_values& input, std::optional<start_hook> init,
                           const any_range& output) {
    const any_range flags = plain_range(call.scratch_elements(input.count.most, 1));
    const auto differs = [&](const index_expr& i) {
        const symbol previous = input.keys.load(formula<std::uint64_t>("$0 - ($0 != 0)", i));
        return input.differ(previous, input.keys.load(i));
    };
    run_map(call, input.count, differs, flags);
    scan_by_flags(call, flags, input.values, input.count, input.combine, init, output);
}

}  // namespace kiln::detail
