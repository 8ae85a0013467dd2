#include "harness/measure.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <utility>

namespace perf {
namespace {

double time_one_run(const prepared_call& ready) {
    ready.data->restore();
    ready.stage();
    ready.data->finish();

    const auto start = std::chrono::steady_clock::now();
    ready.call();
    ready.data->finish();
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

    ready.collect();
    return elapsed.count();
}

}  // namespace

const char* name_of(status value) {
    constexpr std::array names = {"ok", "wrong", "failed", "skipped"};
    return names.at(static_cast<std::size_t>(value));
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

bench::bench(problem task, cl_command_queue queue) : task_(std::move(task)), queue_(queue) {}

outcome bench::measure(const contender& candidate, std::size_t trials) {
    try {
        if (candidate.make_own_problem)
            return bench(candidate.make_own_problem(task_.load), queue_).run_trials(candidate.prepare, trials);
        return run_trials(candidate.prepare, trials);
    } catch (const not_applicable& reason) {
        return {status::skipped, reason.what(), {}};
    } catch (const std::exception& error) {
        return {status::failed, error.what(), {}};
    }
}

outcome bench::run_trials(const preparer& prepare, std::size_t trials) {
    const prepared_call ready = prepare(task_, queue_);
    if (result_.empty()) result_ = task_.initial;

    outcome measured;
    bool is_short = false;
    for (std::size_t run = 0; run < warm_up_runs + trials; ++run) {
        if (is_short) time_one_run(ready);
        const double milliseconds = time_one_run(ready);
        if (run + 1 == warm_up_runs) {
            is_short = milliseconds < short_call_milliseconds;
            continue;  // The trials check this run's method.
        }
        ready.data->read(result_);
        const std::string fault = check_result(task_, result_);
        if (!fault.empty()) return {status::wrong, fault, {}};
        if (run >= warm_up_runs) measured.milliseconds.push_back(milliseconds);
    }
    return measured;
}

}  // namespace perf
