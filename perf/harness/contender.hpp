// A contender is one library's way to do one algorithm.
#pragma once

#include "harness/problem.hpp"
#include "harness/workspace.hpp"

#include <CL/cl.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace perf {

/// This is a contender that is ready to run on one problem. Only `call` and the workspace's finish() are timed.
struct prepared_call {
    std::shared_ptr<workspace> data;
    std::function<void()> call;
    /// This runs before the timer starts, and puts the input in the layout that the library takes.
    std::function<void()> stage = [] {};
    /// This runs after the timer stops, and puts the output where the check looks.
    std::function<void()> collect = [] {};
};

/// Preparing a contender that cannot take part throws this, with the reason.
class not_applicable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

using preparer = std::function<prepared_call(const problem&, cl_command_queue)>;

struct contender {
    std::string algorithm;
    std::string name;
    preparer prepare;

    /// This is set for a baseline such as a plain copy, which solves another problem and is checked against that.
    std::function<problem(const workload&)> make_own_problem = nullptr;
};

/// A peer is a library with its contenders. Its version is empty if it has none, or is not in this build.
struct peer {
    std::string name;
    std::string version;
    std::vector<contender> contenders;
};

/// Prepares the common kind of contender: call(first, last, workspace), where the range is the problem's first array.
template <class Workspace, class Call>
preparer on_range(Call call) {
    return [call](const problem& task, cl_command_queue queue) {
        const auto data = std::make_shared<Workspace>(task, queue);
        const auto typed_call = [call, data, type = task.load.type] {
            with_type(type, [&](auto zero) {
                using T = decltype(zero);
                call(data->template begin<T>(0), data->template end<T>(0), *data);
            });
        };
        return prepared_call{data, typed_call};
    };
}

inline preparer skipped_because(const std::string& reason) {
    return [reason](const problem& /*task*/, cl_command_queue /*queue*/) -> prepared_call {
        throw not_applicable(reason);
    };
}

inline std::string dotted_version(int major, int minor, int patch) {
    return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

}  // namespace perf
