#pragma once

#include "harness/problem.hpp"

namespace perf {

/// Holds a contender's own copy of a problem's arrays, in the memory where it works. Each kind also has begin<T>(array)
/// and end<T>(array), which give the range in the form that its libraries take.
class workspace {
public:
    workspace() = default;
    workspace(const workspace&) = delete;
    workspace& operator=(const workspace&) = delete;
    virtual ~workspace() = default;

    /// Starts to put the initial data back.
    virtual void restore() = 0;

    /// Waits for all work that has been started.
    virtual void finish() = 0;

    /// Copies the arrays, guards included, into host arrays of the same shape.
    virtual void read(arrays& result) = 0;
};

}  // namespace perf
