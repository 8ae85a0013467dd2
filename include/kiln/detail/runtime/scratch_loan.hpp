// The scratch that one call has borrowed, and what it does to get more when memory is short.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/device_state.hpp>
#include <kiln/detail/runtime/event.hpp>
#include <kiln/detail/runtime/scratch_block.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <mutex>
#include <utility>

namespace kiln::detail {

class scratch_loan {
public:
    scratch_loan(device_state& state, const compute::command_queue& queue) : state_(state), queue_(queue) {}
    scratch_loan(const scratch_loan&) = delete;
    scratch_loan& operator=(const scratch_loan&) = delete;

    KILN_DETAIL_SHARED ~scratch_loan() {
        set_aside_after(0);
        give_back_spares();
    }

    std::size_t block_count() const { return borrowed_.size(); }
    cl_mem newest() const { return borrowed_.back().buffer.get(); }

    std::size_t bytes() const {
        std::size_t total = 0;
        for (const scratch_block& block : borrowed_) total += block.bytes;
        return total;
    }

    /// Adds a block that exists already, and returns whether there was one.
    bool reuse(std::size_t size) {
        if (move_best_fit(spares_, borrowed_, size, queue_.get())) return true;
        give_back_spares();
        return state_.scratch.lend(borrowed_, size, queue_.get());
    }

    /// Adds a new block, or throws out_of_memory.
    KILN_DETAIL_COLD void allocate(std::size_t size) {
        const patience limited;
        for (bool is_first = true;; is_first = false) {
            try {
                return state_.scratch.lend_new(borrowed_, size, queue_.get(), state_.facts);
            } catch (const out_of_memory& lack) {
                // What other calls hold of KILN_MEMORY_LIMIT comes back as soon as they have enqueued their work.
                const std::size_t limit = state_.settings.memory_limit;
                const bool others_hold_it = lack.limit() == limit && size <= limit - bytes();
                if (!is_first && !(turn_.owns_lock() && others_hold_it && limited.pause())) throw;
                free_idle();
            }
        }
    }

    void free_newest() { borrowed_.pop_back(); }

    /// Any borrowed block may be in use until the command just enqueued ends.
    void note_command() {
        for (scratch_block& block : borrowed_) block.has_new_use = true;
    }

    /// The queue has run all that this call enqueued.
    KILN_DETAIL_SHARED void note_all_ended() noexcept {
        cover_new_uses(borrowed_, {});
        cover_new_uses(spares_, {});
    }

    /// The later blocks become spares: unused, but not yet open to other calls.
    KILN_DETAIL_SHARED void set_aside_after(std::size_t kept) noexcept {
        while (borrowed_.size() > kept) spares_.splice(spares_.begin(), borrowed_, std::prev(borrowed_.end()));
    }

    KILN_DETAIL_COLD void free_idle() {
        give_back_spares();
        device_states::instance().free_idle_scratch(state_.device.id());
    }

    /// Waits for the device's turn, and keeps it to the end.
    KILN_DETAIL_COLD void take_turn() {
        give_back_spares();
        if (!turn_.owns_lock()) turn_ = std::unique_lock<std::mutex>(state_.scratch.account()->turn);
    }

private:
    KILN_DETAIL_SHARED void give_back_spares() noexcept {
        if (spares_.empty()) return;
        const auto is_uncovered = [](const scratch_block& block) { return block.has_new_use; };
        if (std::any_of(spares_.begin(), spares_.end(), is_uncovered)) cover_new_uses(spares_, mark_end());
        state_.scratch.take_back(spares_);
    }

    /// One marker serves the whole call, since an event for each command costs 3 microseconds on NVIDIA.
    compute::event mark_end() const noexcept {
        cl_event marker = nullptr;
        if (clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &marker) != CL_SUCCESS) clFinish(queue_.get());
        return compute::event(marker, false);
    }

    void cover_new_uses(scratch_blocks& blocks, const compute::event& end) const noexcept {
        for (scratch_block& block : blocks) {
            if (!std::exchange(block.has_new_use, false)) continue;
            block.last_queue = queue_;
            block.last_use = end;
        }
    }

    device_state& state_;
    const compute::command_queue& queue_;
    std::unique_lock<std::mutex> turn_;
    scratch_blocks borrowed_, spares_;
};

}  // namespace kiln::detail
