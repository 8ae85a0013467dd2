// A call's beginning and end, and the order of its commands.
#pragma once

#include <kiln/cache.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/runtime.hpp>

#include <cstring>
#include <utility>

namespace kiln::detail {

KILN_DETAIL_DEFINE compute::event ended_event(cl_context context) {
    compute::event result(clCreateUserEvent(context, nullptr), false);
    clSetUserEventStatus(result.get(), CL_COMPLETE);
    return result;
}

KILN_DETAIL_DEFINE device_call::device_call(const compute::command_queue& queue, const call_options* options)
    : queue_(queue),
      options_(options),
      state_(runtime::instance().state_of(queue.get())),
      is_out_of_order_((query<cl_command_queue_properties>(clGetCommandQueueInfo, queue.get(), CL_QUEUE_PROPERTIES) &
                        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    if (options == nullptr) return;
    ignores_limit_ = options->limit.has_value();
    if (!options->after) return;
    is_independent_ = is_out_of_order_;
    awaited_ = *options->after;
    for (const compute::event& each : awaited_) {
        if (query<cl_context>(clGetEventInfo, each.get(), CL_EVENT_CONTEXT) != context())
            throw invalid_argument("kiln: an event to wait for is of another context than the queue");
    }
}

KILN_DETAIL_DEFINE device_call::~device_call() {
    for (scratch_block& block : kept_) block.has_new_use = true;
    spares_.splice(spares_.end(), kept_);
    set_aside_after(0);
    give_back_spares();
    if (options_ == nullptr) return;
    if (is_independent_) state_->scratch.hand_on(*options_->after, mark_end());
    if (!awaited_.empty()) mark_end();  // A call that had nothing to do still holds up the queue.
    if (options_->signal != nullptr) *options_->signal = mark_end().get() != nullptr ? end_ : ended_event(context());
}

KILN_DETAIL_DEFINE cl_context device_call::context() const { return state_->context.get(); }
KILN_DETAIL_DEFINE cl_device_id device_call::device_id() const { return state_->device.id(); }
KILN_DETAIL_DEFINE const device_profile& device_call::device() const { return state_->profile; }
KILN_DETAIL_DEFINE tuning_store& device_call::tuning() const { return state_->tuning; }
KILN_DETAIL_DEFINE void device_call::log(text_parts message) const { state_->settings.log.info(message); }

KILN_DETAIL_DEFINE bool device_call::checks_each_call() const { return state_->settings.checks; }

KILN_DETAIL_DEFINE fault_site device_call::site_of_fault(const char* algorithm, const char* format) {
    if (fault_record_.get() == nullptr) fault_record_ = state_->faults.record_of(queue_, true);
    return {fault_record_.get(), state_->faults.code_of(algorithm, format)};
}

KILN_DETAIL_DEFINE void device_call::finish() {
    check(clFinish(queue_.get()), "waiting for the queue");
    const compute::buffer record = state_->faults.record_of(queue_, false);
    if (record.get() == nullptr) return;
    accept_limit();
    fault_record fault{};
    read(record.get(), &fault, sizeof(fault));
    if (fault.code == 0) return;
    const fault_record none{};
    write(&none, record.get(), sizeof(none));
    throw invalid_argument(state_->faults.describe(fault));
}

KILN_DETAIL_DEFINE void device_call::wait() {
    const compute::event& end = mark_end();
    if (end.get() != nullptr) check(clWaitForEvents(1, &end.get()), "waiting for the device");
}

KILN_DETAIL_DEFINE void device_call::copy(const device_memory& from, const device_memory& to, std::size_t count) {
    if (count == 0) return;
    const std::size_t bytes = to.element_bytes;
    enqueue("a copy", [&](auto... events) {
        return clEnqueueCopyBuffer(queue_.get(), from.buffer(), to.buffer(), from.offset * bytes, to.offset * bytes,
                                   count * bytes, events...);
    });
    has_launched_ = true;
}

KILN_DETAIL_DEFINE void device_call::fill(const device_memory& to, std::size_t count, const void* element) {
    if (count == 0) return;
    const std::size_t bytes = to.element_bytes;
    enqueue("a fill", [&](auto... events) {
        return clEnqueueFillBuffer(queue_.get(), to.buffer(), element, bytes, to.offset * bytes, count * bytes,
                                   events...);
    });
    has_launched_ = true;
}

KILN_DETAIL_DEFINE pinned_chunks& device_call::pinned() const { return state_->pinned; }
KILN_DETAIL_DEFINE pinned_chunks& device_call::pinned_for_downloads() const { return state_->pinned_for_downloads; }

KILN_DETAIL_DEFINE compute::event device_call::event_of(function_ref<void()> enqueue_one) {
    compute::event own;
    compute::event* const outer = std::exchange(last_command_, &own);
    try {
        enqueue_one();
    } catch (...) {
        last_command_ = outer;
        throw;
    }
    last_command_ = outer;
    if (outer != nullptr) *outer = own;
    return own;
}

KILN_DETAIL_DEFINE void device_call::read(cl_mem from, void* to, std::size_t bytes, std::size_t offset, bool waits) {
    const auto read_into = [&](void* place, cl_bool blocks) {
        enqueue("a read", [&](auto... events) {
            return clEnqueueReadBuffer(queue_.get(), from, blocks, offset, bytes, place, events...);
        });
    };
    if (!waits) return read_into(to, CL_FALSE);

    // NVIDIA returns a few bytes 3 microseconds sooner through pinned memory and an event.
    pinned_chunks& pinned = state_->pinned_for_results;
    std::unique_lock<std::mutex> lock(pinned.in_use, std::defer_lock);
    if (device().kind == device_kind::nvidia && bytes <= pinned.chunk_bytes && lock.try_lock() &&
        pinned.reserve(context(), device_id(), 1) == 1) {
        const compute::event done = event_of([&] { read_into(pinned.chunk(0, 0), CL_FALSE); });
        check(clWaitForEvents(1, &done.get()), "waiting for a result");
        std::memcpy(to, pinned.chunk(0, 0), bytes);
    } else {
        read_into(to, CL_TRUE);
    }
    // The queue has now run all that this call enqueued.
    cover_new_uses(borrowed_, {});
    cover_new_uses(spares_, {});
}

KILN_DETAIL_DEFINE void device_call::write(const void* from, cl_mem to, std::size_t bytes, std::size_t offset,
                                           bool waits) {
    enqueue("a write", [&](auto... events) {
        return clEnqueueWriteBuffer(queue_.get(), to, waits ? CL_TRUE : CL_FALSE, offset, bytes, from, events...);
    });
}

KILN_DETAIL_DEFINE void device_call::enqueue(const char* name, command next) {
    if (ignores_limit_) throw invalid_argument("kiln: this call takes no limit. Leave that out");
    const cl_int status = try_enqueue(next);
    if (status == CL_SUCCESS) return;
    if (is_out_of_memory(status) && !borrowed_.empty() && !has_launched_)
        throw out_of_memory(borrowed_bytes(), device().memory_bytes, status);
    fail(status, join({"enqueuing ", name}).c_str());
}

KILN_DETAIL_DEFINE cl_int device_call::try_enqueue(command next) {
    cl_int status = has_started_ ? CL_SUCCESS : keep_order();
    if (status != CL_SUCCESS) return status;
    has_started_ = true;
    compute::event own;
    const bool needs_event = device().compiles_at_launch || is_independent_ || last_command_ != nullptr;
    status = retry_if_out_of_memory(next, needs_event ? &own.get() : nullptr);
    if (status != CL_SUCCESS) return status;
    if (last_command_ != nullptr) *last_command_ = own;
    for (scratch_block& block : borrowed_) block.has_new_use = !block.is_for_chains;
    if (device().compiles_at_launch) state_->guard.watch(own);
    awaited_.clear();
    end_ = is_independent_ ? own : compute::event();
    if (is_independent_) awaited_.insert(own);
    check(keep_order(), "enqueuing a barrier");
    return CL_SUCCESS;
}

KILN_DETAIL_DEFINE cl_int device_call::keep_order() {
    if (!is_out_of_order_ || is_independent_) return CL_SUCCESS;
    const auto barrier = [&](auto... events) { return clEnqueueBarrierWithWaitList(queue_.get(), events...); };
    return retry_if_out_of_memory(barrier, nullptr);
}

/// A driver may put off allocating a buffer until a command first uses it.
KILN_DETAIL_DEFINE cl_int device_call::retry_if_out_of_memory(command next, cl_event* event) {
    const cl_int status = next(awaited_.size(), awaited_.get_event_ptr(), event);
    if (!is_out_of_memory(status)) return status;
    free_idle_scratch();
    return next(awaited_.size(), awaited_.get_event_ptr(), event);
}

/// Returns an event that ends after all the call's commands so far, or a null one if they have ended. One marker serves
/// them all, since an event for each command costs 3 microseconds on NVIDIA.
KILN_DETAIL_DEFINE const compute::event& device_call::mark_end() noexcept {
    if (end_.get() != nullptr || (is_independent_ && awaited_.empty())) return end_;
    if (clEnqueueMarkerWithWaitList(queue_.get(), awaited_.size(), awaited_.get_event_ptr(), &end_.get()) != CL_SUCCESS)
        clFinish(queue_.get());
    return end_;
}

}  // namespace kiln::detail
