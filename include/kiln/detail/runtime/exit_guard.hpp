// What must be finished before the process exits, on a driver that compiles at launch.
//
// Such a driver crashes if its compiler's statics are destroyed under a running command, so the exit waits for Kiln's
// commands. And asked for a binary, it first compiles a general form of every kernel, which would double a cold call.
// Only after the launches does the binary hold the forms that they need. So its programs wait here for the disk cache
// until their context is released, another context wants them, or the process exits.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/disk_cache.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <list>
#include <mutex>
#include <new>
#include <string>
#include <thread>
#include <vector>

namespace kiln::detail {

/// Whether a command has completed or failed. A null event has.
inline bool has_ended(const compute::event& event) noexcept {
    cl_int status = CL_COMPLETE;
    if (event.get() != nullptr)
        clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
    return status <= CL_COMPLETE;
}

/// Waits for 30 seconds in all, since what it waits for may depend on a user event that only this thread can set.
class deadline {
public:
    /// Sleeps for a moment, or returns false if the time is up.
    KILN_DETAIL_COLD bool pause() const {
        if (std::chrono::steady_clock::now() >= end_) return false;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        return true;
    }

    void wait_for(const compute::event& event) const {
        while (!has_ended(event) && pause()) {
        }
    }

private:
    std::chrono::steady_clock::time_point end_ = std::chrono::steady_clock::now() + std::chrono::seconds(30);
};

/// Returns the binary of a program that is built for one device, or nothing if the driver gives none.
KILN_DETAIL_COLD inline std::string binary_of(cl_program built) {
    std::size_t list_bytes = 0;
    clGetProgramInfo(built, CL_PROGRAM_DEVICES, 0, nullptr, &list_bytes);
    std::vector<std::size_t> sizes(list_bytes / sizeof(cl_device_id));
    if (clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t), sizes.data(), nullptr) !=
        CL_SUCCESS) {
        return {};
    }
    std::string binary;
    std::vector<char*> outputs(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (sizes[i] == 0) continue;
        if (!binary.empty()) return {};  // The driver does not say which binary is whose.
        binary.resize(sizes[i]);
        outputs[i] = binary.data();
    }
    if (clGetProgramInfo(built, CL_PROGRAM_BINARIES, outputs.size() * sizeof(char*), outputs.data(), nullptr) !=
        CL_SUCCESS) {
        binary.clear();
    }
    return binary;
}

struct unsaved_program {
    compute::program built;
    cl_context context;
    disk_cache disk;
    std::string key;

    KILN_DETAIL_COLD void save() const noexcept try {
        disk.store(key, binary_of(built.get()));
    } catch (const std::bad_alloc&) {
        // The next process builds it again.
    }
};

class exit_guard {
public:
    void watch(const compute::event& event) {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (events_.size() >= next_sweep_) forget_ended_events();
        events_.push_back(event);
    }

    KILN_DETAIL_COLD void save_later(const unsaved_program& program) {
        const std::lock_guard<std::mutex> lock(mutex_);
        programs_.push_back(program);
    }

    void save_those_with(const std::string& key) { save_matching(nullptr, &key); }

    /// Saves a context's programs, and lets go of the events that have ended, which may hold that context.
    KILN_DETAIL_COLD void release(cl_context context) {
        save_matching(context, nullptr);
        const std::lock_guard<std::mutex> lock(mutex_);
        forget_ended_events();
    }

    KILN_DETAIL_COLD void finish() {
        {
            const deadline limit;
            const std::lock_guard<std::mutex> lock(mutex_);
            for (const compute::event& event : events_) limit.wait_for(event);
        }
        save_matching(nullptr, nullptr);
    }

private:
    KILN_DETAIL_NOINLINE void forget_ended_events() {
        events_.erase(std::remove_if(events_.begin(), events_.end(), has_ended), events_.end());
        next_sweep_ = 2 * events_.size() + 1;  // This keeps the cost for each call constant.
    }

    /// Null matches anything.
    KILN_DETAIL_COLD void save_matching(cl_context context, const std::string* key) {
        std::list<unsaved_program> due;
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            for (auto next = programs_.begin(); next != programs_.end();) {
                const auto each = next++;
                if ((context == nullptr || each->context == context) && (key == nullptr || each->key == *key))
                    due.splice(due.end(), programs_, each);
            }
        }
        for (const unsaved_program& each : due) each.save();
    }

    std::mutex mutex_;
    std::vector<compute::event> events_;
    std::size_t next_sweep_ = 1;
    std::list<unsaved_program> programs_;
};

}  // namespace kiln::detail
