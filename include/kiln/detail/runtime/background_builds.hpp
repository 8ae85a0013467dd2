// Builds programs in the background, one at a time, for the calls that meanwhile run on the host.
//
// A build knows only its text. It runs none of the user's code, not even the log, and changes no cache in memory. A
// later call that wants the same text picks up the result, which may be a failure.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/process.hpp>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <string>
#include <system_error>
#include <utility>

namespace kiln::detail {

class background_builds {
public:
    using result = std::shared_future<compute::program>;
    /// A job should return soon after the flag is set.
    using job = std::function<compute::program(const std::atomic<bool>& is_cancelled)>;

    static bool is_ready(const result& build) {
        return build.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

    bool is_busy() const { return is_busy_.load(std::memory_order_acquire); }

    /// Returns the owner's build of this key, or a future that is not valid.
    KILN_DETAIL_COLD result find(const void* owner, const std::string& key) {
        const std::lock_guard<std::mutex> lock(mutex_);
        return find_while_locked(owner, key);
    }

    /// Does nothing while another build runs, or if there can be no new thread. The caller will ask again.
    KILN_DETAIL_COLD void start(const void* owner, const std::string& key, job work) try {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (process::is_exiting() || (!builds_.empty() && !is_ready(builds_.back().built))) return;
        if (find_while_locked(owner, key).valid()) return;
        std::list<build> added{{owner, key, {}}};
        is_cancelled_ = false;
        added.back().built = std::async(std::launch::async, [this, run = std::move(work)] {
            { const std::lock_guard<std::mutex> started(mutex_); }
            const struct scope {
                ~scope() { flag.store(false, std::memory_order_release); }
                std::atomic<bool>& flag;
            } busy{is_busy_};
            return run_while_guarding_exit(run);
        });
        is_busy_ = true;  // The thread waits for the lock, so it clears this afterwards.
        builds_.splice(builds_.end(), added);
    } catch (const std::system_error&) {
    }

    /// Waits until no build runs.
    KILN_DETAIL_COLD void wait() { wait_for_last(nullptr, false); }

    /// Cuts short the build that runs, and waits for it.
    KILN_DETAIL_COLD void stop() { wait_for_last(nullptr, true); }

    /// Does that for one owner, and drops its results.
    KILN_DETAIL_COLD void release(const void* owner) {
        if (process::has_lost_driver()) return;  // The lock may have been held at the fork.
        wait_for_last(owner, true);
        const std::lock_guard<std::mutex> lock(mutex_);
        builds_.remove_if([owner](const build& each) { return each.owner == owner; });
    }

private:
    struct build {
        const void* owner;
        std::string key;
        result built;
    };

    result find_while_locked(const void* owner, const std::string& key) const {
        for (const build& each : builds_) {
            if (each.owner == owner && each.key == key) return each.built;
        }
        return {};
    }

    /// Only the last build can be running. A null owner matches any.
    KILN_DETAIL_COLD void wait_for_last(const void* owner, bool cancels) {
        if (process::has_lost_driver()) return;  // The thread has not survived the fork either.
        std::unique_lock<std::mutex> lock(mutex_);
        if (builds_.empty() || (owner != nullptr && builds_.back().owner != owner)) return;
        if (cancels) is_cancelled_ = true;
        const result last = builds_.back().built;
        lock.unlock();
        last.wait();
    }

    /// The runtime calls stop when the main thread ends. An exit that another thread starts runs only the handlers and
    /// the statics' destructors, the newest first. A compiler creates statics as it goes, above all in its first
    /// builds, so during those the handler is registered again and again, to stay ahead of them.
    KILN_DETAIL_COLD compute::program run_while_guarding_exit(const job& run) {
        constexpr std::size_t most_handlers = 8192;
        static background_builds* const only = this;
        const auto guard = [this] { return ++handlers_ <= most_handlers && std::atexit([] { only->stop(); }) == 0; };
        guard();
        std::future<compute::program> built = std::async(std::launch::async, [&] { return run(is_cancelled_); });
        while (built.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready && guard()) {
        }
        return built.get();
    }

    std::mutex mutex_;
    std::list<build> builds_;
    std::size_t handlers_ = 0;  // Only the build that runs uses this.
    std::atomic<bool> is_busy_{false}, is_cancelled_{false};
};

}  // namespace kiln::detail
