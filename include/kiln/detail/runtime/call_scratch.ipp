// How a call gets device memory, and gives its scratch back.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/runtime.hpp>

#include <algorithm>
#include <iterator>
#include <utility>

namespace kiln::detail {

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

KILN_DETAIL_DEFINE cl_mem device_call::exact_scratch(std::size_t bytes) {
    return borrow({bytes, false, true}).buffer.get();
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
    if (!turn_.owns_lock() && !thread_terms.is_nested)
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
