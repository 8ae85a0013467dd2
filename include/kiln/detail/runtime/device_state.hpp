// All that Kiln keeps between calls, for each pair of context and device.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/profile.hpp>
#include <kiln/detail/environment.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/exit_guard.hpp>
#include <kiln/detail/runtime/kernel_cache.hpp>
#include <kiln/detail/runtime/scratch_pool.hpp>
#include <kiln/detail/tuning/file.hpp>

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

namespace kiln::detail {

struct device_state {
    KILN_DETAIL_COLD device_state(cl_context context_handle, cl_device_id device_handle)
        : context(context_handle),
          device(device_handle),
          settings(read_environment()),
          facts(probe(device, settings.portable)),
          tuned(load_tuning(facts)) {}

    compute::context context;  // held, so that no new context can come by the same handle
    compute::device device;
    environment settings;
    profile facts;
    tuning tuned;
    kernel_cache programs;
    scratch_pool scratch;
};

class device_states {
public:
    static device_states& instance() {
        // Never destroyed: several drivers crash when a static destructor releases their objects.
        static auto* const states = new device_states;
        return *states;
    }

    /// Shared, so that a call under way outlives a release from another thread.
    std::shared_ptr<device_state> of(cl_command_queue queue) {
        auto* const context = query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
        auto* const device = query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
        const std::lock_guard<std::mutex> lock(mutex_);
        for (const auto& state : states_) {
            if (state->context.get() == context && state->device.id() == device) return state;
        }
        return states_.emplace_back(std::make_shared<device_state>(context, device));
    }

    void release(cl_context context) {
        exit_guard::tidy();
        const std::lock_guard<std::mutex> lock(mutex_);
        const auto belongs = [&](const auto& state) { return state->context.get() == context; };
        states_.erase(std::remove_if(states_.begin(), states_.end(), belongs), states_.end());
    }

private:
    std::mutex mutex_;
    std::vector<std::shared_ptr<device_state>> states_;
};

}  // namespace kiln::detail
