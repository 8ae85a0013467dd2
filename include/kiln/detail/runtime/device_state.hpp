// All that Kiln keeps between calls, for each pair of context and device.
//
// A program keeps its context alive, and no driver tells when only Kiln's objects are left. So Kiln keeps the states
// that were used last, and drops the oldest when one more arrives. It makes room for another only when a context that
// it dropped turns out to be still in use.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/profile.hpp>
#include <kiln/detail/environment.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/compiler.hpp>
#include <kiln/detail/runtime/exit_guard.hpp>
#include <kiln/detail/runtime/kernel_cache.hpp>
#include <kiln/detail/runtime/scratch_pool.hpp>
#include <kiln/detail/runtime/unsaved_programs.hpp>
#include <kiln/detail/tuning/file.hpp>

#include <cstddef>
#include <iterator>
#include <list>
#include <memory>
#include <mutex>

namespace kiln::detail {

struct device_state {
    KILN_DETAIL_COLD device_state(cl_context context_handle, cl_device_id device_handle,
                                  const std::shared_ptr<memory_account>& account)
        : context(context_handle),
          device(device_handle),
          settings(read_environment()),
          facts(probe(device, settings.portable)),
          tuned(load_tuning(facts)),
          shares_host_memory(query<cl_bool>(clGetDeviceInfo, device_handle, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE),
          driver(context_handle, device, facts, settings),
          scratch(context_handle, account, settings.memory_limit) {}

    device_state(const device_state&) = delete;
    device_state& operator=(const device_state&) = delete;

    KILN_DETAIL_COLD ~device_state() {
        unsaved_programs::instance().save_those_of(context.get());
        exit_guard::tidy();
    }

    compute::context context;  // held, so that no new context can come by the same handle
    compute::device device;
    environment settings;
    profile facts;
    tuning tuned;
    bool shares_host_memory;
    compiler driver;
    kernel_cache programs;
    scratch_pool scratch;
};

class device_states {
public:
    static constexpr std::size_t first_capacity = 8;

    static device_states& instance() {
        // Never destroyed: several drivers crash when a static destructor releases their objects.
        static auto* const states = new device_states;
        return *states;
    }

    /// Shared, so that a call under way outlives a release from another thread.
    KILN_DETAIL_SHARED std::shared_ptr<device_state> of(cl_command_queue queue) {
        auto* const context = query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
        auto* const device = query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
        entries retired;  // destroyed after the lock has gone, since that can take long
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
        const patience limited;
        for (const scratch_block& block : idle) {
            if (!has_ended(block.last_use)) clFlush(block.last_queue.get());
            limited.wait_for(block.last_use);
        }
    }

private:
    struct entry {
        compute::context context;
        cl_device_id device;
        std::shared_ptr<device_state> state;
    };
    using entries = std::list<entry>;

    static entries::iterator find(entries& list, cl_context context, cl_device_id device) {
        auto it = list.begin();
        while (it != list.end() && (it->context.get() != context || it->device != device)) ++it;
        return it;
    }

    KILN_DETAIL_COLD void admit(cl_context context, cl_device_id device, entries& retired) {
        auto account = std::make_shared<memory_account>();
        for (const entry& each : kept_) {
            if (each.device == device) account = each.state->scratch.account();
        }
        kept_.push_front({compute::context(context), device, std::make_shared<device_state>(context, device, account)});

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

    std::mutex mutex_;
    entries kept_;     // the last used comes first
    entries dropped_;  // just the contexts, each until nobody else holds it
    std::size_t capacity_ = first_capacity;
};

}  // namespace kiln::detail
