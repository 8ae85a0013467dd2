// The two times in a process's life at which a driver cannot be used: after a fork, and while it exits.
//
// A driver's threads do not survive a fork, so the child of a process that had opened a device would hang in it. At
// exit, the statics of a driver's compiler may be destroyed before those of the user.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/error.hpp>

#include <atomic>
#include <cstdlib>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace kiln::detail {

class process {
public:
    /// Call this before any OpenCL call. It throws if the parent of this process had opened a device.
    static void require_driver() {
        if (has_lost_driver()) refuse_after_fork();
    }

    static void note_open_device() {
        if (!has_device_.exchange(true)) std::atexit([] { is_exiting_ = true; });
    }

    static bool has_open_device() { return has_device_.load(std::memory_order_relaxed); }

    static bool has_lost_driver() { return has_lost_driver_.load(std::memory_order_relaxed); }

    /// The parent of a fork may have opened a device without Kiln, which the child cannot find out.
    static bool may_have_lost_driver() { return has_lost_driver() || (is_fork_ && !has_device_); }

    static bool is_exiting() { return is_thread_ending_ || is_exiting_; }

    /// The exiting thread's own objects are destroyed before any static, so this is the earliest sign of an exit.
    static void note_thread_ending() { is_thread_ending_ = true; }

    static void watch_forks() {
#ifndef _WIN32
        ::pthread_atfork(nullptr, nullptr, [] {
            is_fork_ = true;
            has_lost_driver_ = has_device_.load();
        });
#endif
    }

    [[noreturn]] KILN_DETAIL_COLD static void refuse_at_exit() {
        throw unsupported(
            "kiln: the process is exiting, and the driver can no longer compile the kernel that this call needs. Make "
            "the call before main returns, or use a host range");
    }

private:
    [[noreturn]] KILN_DETAIL_COLD static void refuse_after_fork() {
        throw unsupported(
            "kiln: this process was forked from one that had used an OpenCL device, and drivers do not survive that. "
            "Fork before the first device call, or use a host range");
    }

    static inline std::atomic<bool> has_device_{false}, is_fork_{false}, has_lost_driver_{false}, is_exiting_{false};
    static inline thread_local bool is_thread_ending_ = false;
};

}  // namespace kiln::detail
