// Picks the radix sort for a device and a size. All of them are stable.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/cpu.hpp>
#include <kiln/detail/strategy/radix/few_tiles.hpp>
#include <kiln/detail/strategy/radix/job.hpp>
#include <kiln/detail/strategy/radix/one_sweep.hpp>
#include <kiln/detail/strategy/radix/portable.hpp>

#include <cstddef>

namespace kiln::detail {

/// For keys alone, the values have elements of no bytes.
inline void radix_sort(call& run, const radix_key& key, const device_memory& keys, const device_memory& values,
                       std::size_t count) {
    if (count < 2) return;
    const radix_job job{{key, values.element_bytes}, {position_of(keys), position_of(values)}, count};
    if (run.device().kind == device_kind::cpu) return sort_on_cpu(run, job);
    if (try_sort_few_tiles(run, job)) return;
    // With one digit, both read the keys twice, and the portable sort needs less scratch.
    if (can_sweep(run.device()) && key.digits > 1) return sort_one_sweep(run, job);
    sort_portable(run, job);
}

}  // namespace kiln::detail
