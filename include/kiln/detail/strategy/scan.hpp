// The scan engine. With its hooks it also selects, partitions and works by key.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/scan/cpu.hpp>
#include <kiln/detail/strategy/scan/job.hpp>
#include <kiln/detail/strategy/scan/portable.hpp>
#include <kiln/detail/strategy/scan/single_pass.hpp>

namespace kiln::detail {

inline void run_scan(call& run, const scan_job& job) {
    if (job.count == 0) {
        if (job.start && job.finish) run_once(run, [&] { (*job.finish)((*job.start)()); });
    } else if (scans_in_one_pass(run.device(), job.by.bytes)) {
        scan_single_pass(run, scan_hooks(job), job.count);
    } else if (run.device().kind == device_kind::cpu) {
        scan_on_cpu(run, scan_hooks(job), job.count);
    } else {
        scan_portably(run, scan_hooks(job), job.count);
    }
}

}  // namespace kiln::detail
