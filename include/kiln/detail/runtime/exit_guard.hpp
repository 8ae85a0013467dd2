// Holds up the process's exit until Kiln's commands have ended, on drivers that crash if their compiler's statics are
// destroyed under a running command. Then it saves the programs that were waiting for that.
//
// An atexit handler would be too late for statics that are created after it is registered. The main thread's
// thread-local objects, though, are destroyed before any static.
#pragma once

#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/event.hpp>
#include <kiln/detail/runtime/unsaved_programs.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace kiln::detail {

class exit_guard {
public:
    static void watch(const compute::event& event) {
        exit_guard& self = instance();
        const std::lock_guard<std::mutex> lock(self.mutex_);
        if (self.events_.size() == self.events_.capacity()) {
            self.forget_ended();
            self.events_.reserve(2 * self.events_.size() + 1);  // keeps the cost for each call constant
        }
        self.events_.push_back(event);
    }

    /// Lets go of the events, and through them the queues and contexts, that need no more watching.
    static void tidy() {
        exit_guard& self = instance();
        const std::lock_guard<std::mutex> lock(self.mutex_);
        self.forget_ended();
    }

    /// Arms the guard for the calling thread's exit.
    static bool arm() noexcept {
        struct trigger {
            ~trigger() {
                instance().wait();
                unsaved_programs::instance().save_all();
            }
        };
        thread_local const trigger at_exit;
        return true;
    }

private:
    static exit_guard& instance() {
        static auto* const guard = new exit_guard;  // never destroyed: it holds OpenCL objects
        return *guard;
    }

    void forget_ended() { events_.erase(std::remove_if(events_.begin(), events_.end(), has_ended), events_.end()); }

    KILN_DETAIL_COLD void wait() {
        const patience limited;
        const std::lock_guard<std::mutex> lock(mutex_);
        for (const compute::event& event : events_) limited.wait_for(event);
    }

    std::mutex mutex_;
    std::vector<compute::event> events_;
};

inline const bool exit_guard_is_armed = exit_guard::arm();  // statics are initialised on the main thread

}  // namespace kiln::detail
