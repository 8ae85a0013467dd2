#pragma once

#include <kiln/detail/opencl.hpp>

namespace kiln::detail {

/// Whether a command has completed or failed. A null event has.
inline bool has_ended(const compute::event& event) noexcept {
    cl_int status = CL_COMPLETE;
    if (event.get() != nullptr) {
        clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
    }
    return status <= CL_COMPLETE;
}

}  // namespace kiln::detail
