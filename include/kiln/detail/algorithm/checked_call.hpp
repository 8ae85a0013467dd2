// The frame of a public call on device ranges: the checks of its arguments, and the `run` that strategies take.
#pragma once

#include <kiln/detail/range/argument_checker.hpp>
#include <kiln/detail/range/queue.hpp>
#include <kiln/detail/runtime/call.hpp>

namespace kiln::detail {

/// A base, so that the run is there before the checker, which needs its context.
struct with_run {
    call run;
};

struct checked_call : with_run, argument_checker {
    checked_call(const char* algorithm, optional_queue queue)
        : with_run{call(queue.get())}, argument_checker(algorithm, run.context()) {}
};

}  // namespace kiln::detail
