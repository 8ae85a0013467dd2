// Picks the radix sort for a device and a size. All of them are stable.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/radix/cpu.hpp>
#include <kiln/detail/strategy/radix/job.hpp>
#include <kiln/detail/strategy/radix/one_sweep.hpp>
#include <kiln/detail/strategy/radix/portable.hpp>
#include <kiln/detail/strategy/radix/single_tile.hpp>

#include <cstddef>

namespace kiln::detail {

template <class Types>
void radix_sort(call& run, const columns& data, std::size_t count) {
    if (count < 2) return;
    const radix_job job{Types::sizes, data, count};
    if (run.device().kind == device_kind::cpu) return sort_on_cpu<Types>(run, job);
    if (try_sort_single_tile<Types>(run, job)) return;
    if (run.device().groups_may_wait) return sort_one_sweep<Types>(run, job);
    sort_portable<Types>(run, job);
}

}  // namespace kiln::detail
