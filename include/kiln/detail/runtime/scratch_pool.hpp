// Device memory that calls borrow, so that a warm call allocates none.
//
// A block comes back as soon as its call has enqueued its work, which may still be running. The same queue can take it
// again at once, since its commands run in order. Any other queue can once that work has ended.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/profile.hpp>
#include <kiln/detail/environment.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/event.hpp>
#include <kiln/detail/runtime/scratch_block.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

namespace kiln::detail {

class scratch_pool {
public:
    scratch_pool(cl_context context, std::shared_ptr<memory_account> account, std::size_t limit)
        : context_(context), account_(std::move(account)), limit_(limit) {}

    const std::shared_ptr<memory_account>& account() const { return account_; }

    /// Appends an idle block of at least `bytes` to `borrowed`, and returns whether there was one.
    bool lend(scratch_blocks& borrowed, std::size_t bytes, cl_command_queue queue) {
        const std::lock_guard<std::mutex> lock(mutex_);
        return move_best_fit(idle_, borrowed, bytes, queue);
    }

    /// Appends a new block, or throws out_of_memory.
    KILN_DETAIL_COLD void lend_new(scratch_blocks& borrowed, std::size_t bytes, cl_command_queue queue,
                                   const profile& device) {
        drop_outgrown(bytes, queue);
        const bool has_room = limit_ == no_limit && bytes < device.max_buffer_bytes;
        scratch_blocks fresh;
        scratch_block& block = fresh.emplace_back(
            has_room ? std::min(with_headroom(bytes), device.max_buffer_bytes) : bytes, account_, limit_);
        block.buffer = allocate_buffer(context_, block.bytes, device);
        borrowed.splice(borrowed.end(), fresh);
    }

    void take_back(scratch_blocks& borrowed) noexcept {
        const std::lock_guard<std::mutex> lock(mutex_);
        idle_.splice(idle_.end(), borrowed);
    }

    void surrender(scratch_blocks& to) {
        const std::lock_guard<std::mutex> lock(mutex_);
        to.splice(to.end(), idle_);
    }

    std::size_t idle_bytes() {
        const std::lock_guard<std::mutex> lock(mutex_);
        std::size_t total = 0;
        for (const scratch_block& each : idle_) total += each.bytes;
        return total;
    }

private:
    /// Rounds up by at most 1/64, so that an input that creeps upward is not a new allocation every time.
    static std::size_t with_headroom(std::size_t bytes) {
        std::size_t step = scratch_block::small_bytes;
        while (step * 128 <= bytes) step *= 2;
        return divide_up(bytes, step) * step;
    }

    /// Frees the largest block that is too small, or a growing input would leave one of every size.
    void drop_outgrown(std::size_t bytes, cl_command_queue queue) {
        const std::lock_guard<std::mutex> lock(mutex_);
        auto outgrown = idle_.end();
        for (auto it = idle_.begin(); it != idle_.end(); ++it) {
            // The driver keeps a buffer while commands use it, so under a limit it must stay booked until then.
            const bool can_go = limit_ == no_limit ? it->is_free_for(queue) : has_ended(it->last_use);
            const bool is_too_small = it->bytes < bytes && it->is_of_same_class(bytes);
            if (can_go && is_too_small && (outgrown == idle_.end() || it->bytes > outgrown->bytes)) outgrown = it;
        }
        if (outgrown != idle_.end()) idle_.erase(outgrown);
    }

    cl_context context_;
    std::shared_ptr<memory_account> account_;
    std::size_t limit_;
    std::mutex mutex_;
    scratch_blocks idle_;
};

}  // namespace kiln::detail
