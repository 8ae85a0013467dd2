// Every contender is timed and checked by this one procedure.
#pragma once

#include "harness/contender.hpp"
#include "harness/problem.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace perf {

/// This many untimed runs come before the trials. The first builds kernels and fills memory pools, the second may build
/// a faster method, and the last runs as a trial will.
inline constexpr std::size_t warm_up_runs = 3;

/// A call that is shorter than this runs once more, untimed, before each trial. Checking the last result leaves the
/// host's caches cold, which would add tens of microseconds to any library's launches, and up to a millisecond to its
/// transfers. The limit is far above that, since two contenders may fall on different sides of it.
inline constexpr double short_call_milliseconds = 20;

enum class status : std::uint8_t { ok, wrong, failed, skipped };

const char* name_of(status value);

struct outcome {
    status verdict = status::ok;
    std::string reason;                ///< This is empty if the status is ok.
    std::vector<double> milliseconds;  ///< This has each trial's time if the status is ok, and is otherwise empty.
};

double median(std::vector<double> values);

/// Measures contenders on one problem.
class bench {
public:
    bench(problem task, cl_command_queue queue);

    /// Restores the data before each run and checks the result after it, both outside the timing. What the contender
    /// throws becomes the outcome.
    outcome measure(const contender& candidate, std::size_t trials);

private:
    outcome run_trials(const preparer& prepare, std::size_t trials);

    problem task_;
    cl_command_queue queue_;
    arrays result_;  // This is kept between runs, as mapping gigabytes afresh costs more than checking them.
};

}  // namespace perf
