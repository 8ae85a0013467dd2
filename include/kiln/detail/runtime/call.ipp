#pragma once

#include <kiln/cache.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/driver_faults.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/runtime.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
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

// NOLINTBEGIN(misc-no-recursion): the probe's own program is too small to ask for the probe
KILN_DETAIL_DEFINE void device_call::refuse_with(driver_fault faults, const char* work) {
    if (!device().may_have_driver_faults || (find_driver_faults(*this, *state_) & faults) == 0) return;
    throw unsupported(join({"kiln: the driver of '", device().name, "' has a fault that would give wrong results for ",
                            work, ". Use Mesa 26.2 or later, or another OpenCL driver"}));
}

KILN_DETAIL_DEFINE target device_call::target_for(std::size_t largest_index) const {
    return {device(), tuning(), index_bytes(largest_index), device().max_group_size};
}

KILN_DETAIL_DEFINE program& device_call::prepare(const any_recipe& recipe, std::size_t largest_index) {
    if (largest_index > std::size_t{1} << 29) refuse_with(limits_loops, "more than 2^29 elements");
    const std::size_t width = index_bytes(largest_index);
    if (state_->settings.log.is_verbose())
        log({recipe.name, " with ", decimal(8 * width), "-bit indices on ", device().name});
    bool is_hit = true;
    program& found = state_->programs.find_or_build(recipe, width, [&](program& result) {
        if (process::is_exiting()) process::refuse_at_exit();
        // After a launch on the host's own memory, the work may be half done. A nested call changes only copies.
        const bool must_go_on = has_launched_ && device().shares_host_memory && !host_terms.is_nested;
        if (!host_terms.may_build && !must_go_on && !state_->builder.has_binary(recipe, target_for(largest_index)))
            throw build_put_off();
        state_->builder.build(result, recipe, target_for(largest_index));
        is_hit = false;
    });
    if (is_hit) runtime::instance().counters.memory_hits.fetch_add(1, std::memory_order_relaxed);
    return found;
}
// NOLINTEND(misc-no-recursion)

KILN_DETAIL_DEFINE program& device_call::prepare(const any_recipe& recipe, const item_count& count,
                                                 std::size_t largest_index) {
    return count.is_limited() ? prepare(recipe.limited_by(count.traced()), largest_index)
                              : prepare(recipe, largest_index);
}

KILN_DETAIL_DEFINE bool device_call::is_new_build(const any_recipe& recipe, const item_count& count,
                                                  std::size_t largest_index) {
    const auto is_new = [&](const any_recipe& wanted) {
        return state_->programs.is_first_request(wanted, index_bytes(largest_index)) && !is_building_ahead &&
               !state_->builder.has_binary(wanted, target_for(largest_index));
    };
    return count.is_limited() ? is_new(recipe.limited_by(count.traced())) : is_new(recipe);
}

KILN_DETAIL_DEFINE void device_call::without_changing_data(function_ref<void()> work) {
    const bool had_launched = has_launched_;
    work();
    has_launched_ = had_launched;
}

KILN_DETAIL_DEFINE void device_call::launch_with(program& built, const char* name, std::size_t groups,
                                                 function_ref<void(argument_setter&)> set_arguments) {
    program::named_kernel& kernel = built.kernel(name);
    const std::size_t group_size = built.shape.group_size;
    const std::size_t most_groups = built.index_bytes == 8 ? divide_up(device().max_launch_size, group_size) : groups;
    const bool is_split = groups > most_groups;
    const std::lock_guard<std::mutex> lock(built.launch_mutex);
    if (device().compiles_at_launch) {
        // pocl compiles one form of a kernel for small grids, one for large ones, and one for those with an offset.
        const unsigned form = is_split ? 4 : groups * group_size < 65535 ? 1 : 2;
        if ((kernel.launched_forms & form) == 0 && process::is_exiting()) process::refuse_at_exit();
        kernel.launched_forms |= form;
    }
    argument_setter set(built, kernel.kernel.get(), context());
    set_arguments(set);

    for (std::size_t first = 0; first < groups; first += most_groups) {
        // kernels/port/compiler.cl reads the offsets.
        const std::array<std::size_t, 3> offset{0, first, groups};
        const std::array<std::size_t, 3> global{(std::min)(most_groups, groups - first) * group_size, 1, 1};
        const std::array<std::size_t, 3> local{group_size, 1, 1};
        enqueue(name, [&](auto... events) {
            return clEnqueueNDRangeKernel(queue_.get(), kernel.kernel.get(), is_split ? 3 : 1,
                                          is_split ? offset.data() : nullptr, global.data(), local.data(), events...);
        });
        has_launched_ = true;
    }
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
        pinned.reserve(context(), state_->device.id(), 1) == 1) {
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

KILN_DETAIL_DEFINE compute::buffer device_call::allocate(std::size_t bytes) try {
    return allocate_buffer(context(), bytes, device());
} catch (const out_of_memory&) {
    free_idle_scratch();
    return allocate_buffer(context(), bytes, device());
}

KILN_DETAIL_DEFINE cl_int device_call::fill_with_zeros(cl_mem buffer, std::size_t bytes) {
    const cl_ulong zero = 0;
    return try_enqueue([&](auto... events) {
        return clEnqueueFillBuffer(queue_.get(), buffer, &zero, (std::min)(sizeof(zero), bytes), 0, bytes, events...);
    });
}

KILN_DETAIL_DEFINE cl_mem device_call::scratch(std::size_t bytes) {
    return bytes == 0 ? nullptr : borrow({bytes, false}).buffer.get();
}

KILN_DETAIL_DEFINE cl_mem device_call::scratch_until_the_end(std::size_t bytes) {
    cl_mem buffer = scratch(bytes);
    kept_.splice(kept_.end(), borrowed_, std::prev(borrowed_.end()));
    return buffer;
}

/// The queue's blocks for chains may be in use beside an independent call, which therefore clears one of its own.
KILN_DETAIL_DEFINE tile_chain device_call::scratch_for_chain(std::size_t words) {
    const std::size_t bytes = (1 + words) * sizeof(cl_ulong);
    scratch_block& block = borrow({bytes, !is_independent_});
    if (is_independent_ || block.epoch == scratch_block::last_epoch) {
        check(fill_with_zeros(block.buffer.get(), is_independent_ ? bytes : block.bytes), "enqueuing a fill");
        block.epoch = 0;
    }
    return {block.buffer.get(), ++block.epoch};
}

KILN_DETAIL_DEFINE scratch_borrower device_call::as_borrower() const {
    return {queue_.get(), is_independent_ ? &*options_->after : nullptr};
}

KILN_DETAIL_DEFINE scratch_block& device_call::borrow(const scratch_request& wanted) {
    if (!move_best_fit(spares_, borrowed_, wanted, as_borrower())) {
        give_back_spares();
        if (!state_->scratch.lend(borrowed_, wanted, as_borrower())) borrow_new_block(wanted);
    }
    return borrowed_.back();
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void device_call::borrow_new_block(const scratch_request& wanted) {
    const std::size_t bytes = wanted.bytes;
    const deadline limit;
    for (bool is_first = true;; is_first = false) {
        try {
            state_->scratch.lend_new(borrowed_, wanted, as_borrower(), device());
            break;
        } catch (const out_of_memory& lack) {
            // What other calls hold of the memory limit comes back as soon as they have enqueued their work.
            const std::size_t most = state_->settings.memory_limit;
            const bool others_hold_it = lack.limit() == most && bytes <= most - borrowed_bytes();
            if (!is_first && !(turn_.owns_lock() && others_hold_it && limit.pause())) throw;
            free_idle_scratch();
        }
    }

    // Drivers allocate at first use. This is a use, so that a call finds out before it has changed any data. Migrating
    // the buffer would do too, but on NVIDIA that blocks the host until the queue is idle.
    const scratch_block& block = borrowed_.back();
    const cl_int status = fill_with_zeros(block.buffer.get(), block.is_for_chains ? block.bytes : 1);
    if (status == CL_SUCCESS) return;
    borrowed_.pop_back();
    if (is_out_of_memory(status)) throw out_of_memory(bytes, device().memory_bytes, status);
    fail(status, "allocating device memory");
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void device_call::make_room() {
    give_back_spares();
    if (!turn_.owns_lock() && !host_terms.is_nested)
        turn_ = std::unique_lock<std::mutex>(state_->scratch.account()->turn);
    free_idle_scratch();
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void device_call::free_idle_scratch() {
    give_back_spares();
    runtime::instance().free_idle_scratch(state_->device.id());
}

KILN_DETAIL_DEFINE std::size_t device_call::borrowed_count() const { return borrowed_.size(); }

KILN_DETAIL_DEFINE std::size_t device_call::borrowed_bytes() const {
    std::size_t total = 0;
    for (const scratch_block& block : borrowed_) total += block.bytes;
    return total;
}

KILN_DETAIL_DEFINE void device_call::set_aside_after(std::size_t kept) noexcept {
    while (borrowed_.size() > kept) spares_.splice(spares_.begin(), borrowed_, std::prev(borrowed_.end()));
}

KILN_DETAIL_DEFINE void device_call::give_back_spares() noexcept {
    if (spares_.empty()) return;
    if (std::any_of(spares_.begin(), spares_.end(), [](const scratch_block& block) { return block.has_new_use; }))
        cover_new_uses(spares_, mark_end());
    state_->scratch.take_back(spares_);
}

KILN_DETAIL_DEFINE void device_call::cover_new_uses(scratch_blocks& blocks, const compute::event& end) const noexcept {
    for (scratch_block& block : blocks) {
        if (!std::exchange(block.has_new_use, false)) continue;
        if (block.last_queue != queue_) block.last_queue = queue_;  // NVIDIA takes a microsecond to release one.
        block.last_use = end;
        block.was_independent = is_independent_;
    }
}

}  // namespace kiln::detail
