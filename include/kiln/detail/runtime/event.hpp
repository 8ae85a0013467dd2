#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>

#include <chrono>
#include <thread>

namespace kiln::detail {

/// Whether a command has completed or failed. A null event has.
inline bool has_ended(const compute::event& event) noexcept {
    cl_int status = CL_COMPLETE;
    if (event.get() != nullptr) {
        clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
    }
    return status <= CL_COMPLETE;
}

/// Waits for 30 seconds in all, since what it waits for may depend on a user event that only this thread can set.
class patience {
public:
    /// Sleeps for a moment, or returns false if the time is up.
    KILN_DETAIL_COLD bool pause() const {
        if (std::chrono::steady_clock::now() >= deadline_) return false;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        return true;
    }

    void wait_for(const compute::event& event) const {
        while (!has_ended(event) && pause()) {
        }
    }

private:
    std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + std::chrono::seconds(30);
};

}  // namespace kiln::detail
