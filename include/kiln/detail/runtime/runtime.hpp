// The one object in which Kiln keeps all that outlasts a call: the options, the counters, the default queue, and a
// state for each pair of context and device.
//
// A program keeps its context alive, and no driver tells when only Kiln's objects are left. So the runtime keeps the
// states that were used last, and drops the oldest when one more arrives. It makes room for another only when a context
// that it dropped turns out to be still in use.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/background_builds.hpp>
#include <kiln/detail/runtime/compiler.hpp>
#include <kiln/detail/runtime/exit_guard.hpp>
#include <kiln/detail/runtime/fault_log.hpp>
#include <kiln/detail/runtime/pinned.hpp>
#include <kiln/detail/runtime/probe.hpp>
#include <kiln/detail/runtime/process.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/runtime/scratch_pool.hpp>
#include <kiln/detail/runtime/settings.hpp>
#include <kiln/detail/runtime/tuning.hpp>
#include <kiln/options.hpp>

#include <atomic>
#include <cstddef>
#include <iterator>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace kiln::detail {

struct device_state {
    KILN_DETAIL_COLD device_state(cl_context context_handle, cl_device_id device_handle, const options& chosen,
                                  const std::shared_ptr<memory_account>& account, exit_guard& at_exit,
                                  background_builds& background, cache_counters& counters)
        : context(context_handle),
          device(device_handle),
          settings(chosen),
          profile(probe(device_handle, settings.portable)),
          guard(at_exit),
          builder(context_handle, device_handle, settings, at_exit, background, counters),
          scratch(context_handle, account, settings.memory_limit),
          faults(context_handle) {}

    device_state(const device_state&) = delete;
    device_state& operator=(const device_state&) = delete;
    KILN_DETAIL_COLD ~device_state() {
        builder.stop_building();
        guard.release(context.get());
    }

    compute::context context;  // It is held, so that no new context can get the same handle.
    compute::device device;
    device_settings settings;
    device_profile profile;
    tuning_store tuning{profile};
    exit_guard& guard;
    compiler builder;
    program_cache programs;
    scratch_pool scratch;
    pinned_chunks pinned;
    pinned_chunks pinned_for_downloads;  // These serve the downloads that run beside an upload.
    pinned_chunks pinned_for_results{256};
    fault_log faults;

    static constexpr unsigned not_probed = ~0U;
    std::atomic<unsigned> driver_faults{not_probed};
};

class runtime {
public:
    static constexpr std::size_t first_capacity = 8;

    KILN_DETAIL_NOINLINE static runtime& instance() {
        // It is never destroyed, since several drivers crash when a static destructor releases their objects.
        static auto* const only = new runtime;
        return *only;
    }

    KILN_DETAIL_COLD void set_options(const options& chosen) {
        entries retired;  // This is destroyed after the lock has gone, since that can take long.
        const std::lock_guard<std::mutex> lock(mutex_);
        options_ = chosen;
        retired.splice(retired.end(), kept_);
        host_settings_ = unread;
        default_queue_ = nullptr;
    }

    KILN_DETAIL_COLD options get_options() {
        const std::lock_guard<std::mutex> lock(mutex_);
        return options_;
    }

    /// The settings that concern host ranges are read once, since a small call has no time to.
    place forced_host_place() { return static_cast<place>(host_settings() / 2); }
    bool logs_host_calls() { return host_settings() % 2 != 0; }

    KILN_DETAIL_COLD logger current_logger() {
        const std::lock_guard<std::mutex> lock(mutex_);
        return logger(options_);
    }

    /// From Boost 1.87 on, only one thread at a time may ask for Boost.Compute's default queue.
    compute::command_queue& default_queue(compute::command_queue& (*boosts_queue)()) {
        compute::command_queue* const known = default_queue_.load(std::memory_order_acquire);
        return known != nullptr && !process::is_exiting() ? *known : choose_default_queue(boosts_queue);
    }

    /// The state is shared, so that a call under way outlives a release from another thread.
    KILN_DETAIL_NOINLINE std::shared_ptr<device_state> state_of(cl_command_queue queue) {
        process::require_driver();
        auto* const context = query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
        auto* const device = query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
        entries retired;
        const std::lock_guard<std::mutex> lock(mutex_);
        const auto found = find(kept_, context, device);
        if (found == kept_.end()) {
            admit(context, device, retired);
        } else {
            kept_.splice(kept_.begin(), kept_, found);
        }
        return kept_.front().state;
    }

    KILN_DETAIL_COLD void release(cl_context context) {
        entries retired;
        const std::lock_guard<std::mutex> lock(mutex_);
        for (entries* list : {&kept_, &dropped_}) {
            for (auto next = list->begin(); next != list->end();) {
                const auto each = next++;
                if (each->context.get() == context) retired.splice(retired.end(), *list, each);
            }
        }
    }

    /// Frees the scratch that no call holds, of all contexts on a device, once the commands that use it have ended.
    KILN_DETAIL_COLD void free_idle_scratch(cl_device_id device) {
        scratch_blocks idle;
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            for (const entry& each : kept_) {
                if (each.device == device) each.state->scratch.surrender(idle);
            }
        }
        const deadline limit;
        for (const scratch_block& block : idle) {
            if (!has_ended(block.last_use)) clFlush(block.last_queue.get());
            limit.wait_for(block.last_use);
        }
    }

    cache_counters counters;
    exit_guard guard;
    background_builds background;

private:
    struct entry {
        compute::context context;
        cl_device_id device;
        std::shared_ptr<device_state> state;
    };
    using entries = std::list<entry>;

    static constexpr int unread = -1;

    /// Returns twice the forced place, plus one if calls are logged.
    int host_settings() {
        const int known = host_settings_.load(std::memory_order_relaxed);
        return known != unread ? known : read_host_settings();
    }

    KILN_DETAIL_COLD int read_host_settings() {
        const std::lock_guard<std::mutex> lock(mutex_);
        return host_settings_ = 2 * static_cast<int>(forced_place(options_)) + (logger(options_).is_verbose() ? 1 : 0);
    }

    /// Boost.Compute's queue is a static, so a global's destructor gets the copy that is kept here.
    KILN_DETAIL_COLD compute::command_queue& choose_default_queue(compute::command_queue& (*boosts_queue)()) {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (default_queue_ == nullptr) {
            compute::command_queue& chosen = options_.default_queue ? *options_.default_queue : boosts_queue();
            compute::command_queue& kept = default_queues_.emplace_back(chosen);
            default_queue_ = options_.default_queue ? &kept : &chosen;
            process::note_open_device();
        }
        return process::is_exiting() ? default_queues_.back() : *default_queue_;
    }

    static entries::iterator find(entries& list, cl_context context, cl_device_id device) {
        auto it = list.begin();
        while (it != list.end() && (it->context.get() != context || it->device != device)) ++it;
        return it;
    }

    KILN_DETAIL_COLD void admit(cl_context context, cl_device_id device, entries& retired) {
        process::note_open_device();
        auto account = std::make_shared<memory_account>();
        for (const entry& each : kept_) {
            if (each.device == device) account = each.state->scratch.account();
        }
        const auto state =
            std::make_shared<device_state>(context, device, options_, account, guard, background, counters);
        report_once(state->settings.log, state->tuning.apply_file(state->settings));
        kept_.push_front({compute::context(context), device, state});

        bool is_remembered = false;
        for (auto next = dropped_.begin(); next != dropped_.end();) {
            const auto each = next++;
            const bool is_back = each->context.get() == context;
            is_remembered = is_remembered || is_back;
            if (is_back || query<cl_uint>(clGetContextInfo, each->context.get(), CL_CONTEXT_REFERENCE_COUNT) == 1)
                retired.splice(retired.end(), dropped_, each);
        }
        if (is_remembered) ++capacity_;
        if (kept_.size() <= capacity_) return;
        const compute::context& oldest = kept_.back().context;
        if (find(dropped_, oldest.get(), nullptr) == dropped_.end()) dropped_.push_front({oldest, nullptr, nullptr});
        retired.splice(retired.end(), kept_, std::prev(kept_.end()));
    }

    /// Each context reads the tuning file, but the same faults are reported only once.
    KILN_DETAIL_COLD void report_once(const logger& log, const std::string& faults) {
        if (faults == reported_faults_) return;
        reported_faults_ = faults;
        for (std::string_view rest = faults; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1))
            log.warn({rest.substr(0, rest.find('\n'))});
    }

    std::mutex mutex_;
    options options_;
    std::atomic<int> host_settings_{unread};
    std::atomic<compute::command_queue*> default_queue_{nullptr};
    std::list<compute::command_queue> default_queues_;  // Each that was ever handed out stays valid.
    std::string reported_faults_;
    entries kept_;     // The state that was used last comes first.
    entries dropped_;  // These hold just the contexts, each until nobody else holds it.
    std::size_t capacity_ = first_capacity;
};

/// An atexit handler would be too late for statics that are created after it is registered. The main thread's
/// thread-local objects, though, are destroyed before any static.
inline bool watch_process() noexcept {
    struct exit_trigger {
        ~exit_trigger() {
            process::note_thread_ending();
            if (process::may_have_lost_driver()) return;
            runtime::instance().background.stop();
            runtime::instance().guard.finish();
        }
    };
    thread_local const exit_trigger at_exit;
    process::watch_forks();
    return true;
}

inline const bool is_process_watched = watch_process();  // Statics are initialised on the main thread.

}  // namespace kiln::detail
