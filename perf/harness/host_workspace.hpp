#pragma once

#include "harness/workspace.hpp"

#include <CL/cl.h>

#include <cstddef>

namespace perf {

class host_workspace final : public workspace {
public:
    host_workspace(const problem& task, cl_command_queue /*unused*/) : initial_(task.initial), working_(task.initial) {}

    void restore() override { working_ = initial_; }
    void finish() override {}  // Host calls have ended when they return.
    void read(arrays& result) override { result = working_; }

    template <class T>
    T* begin(std::size_t index) {
        return working_[index].begin<T>();
    }

    template <class T>
    T* end(std::size_t index) {
        return begin<T>(index) + working_[index].count;
    }

private:
    const arrays& initial_;
    arrays working_;
};

}  // namespace perf
