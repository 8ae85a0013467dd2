// Device memory that calls borrow, so that a warm call allocates none.
//
// A block comes back as soon as its call has enqueued its work, which may still be running. The same queue can take it
// again at once, since its commands run in order. Any other queue can once that work has ended. So can an
// independent call on an out-of-order queue, or else if it waits for that work anyway.
//
// Blocks for chains are apart from the others, since they keep their contents from one call to the next. Each stays
// with its queue, which saves a short call the marker that would tell when its work has ended.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/exit_guard.hpp>
#include <kiln/detail/runtime/profile.hpp>
#include <kiln/detail/runtime/settings.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

namespace kiln::detail {

KILN_DETAIL_COLD inline compute::buffer allocate_buffer(cl_context context, std::size_t bytes,
                                                        const device_profile& device) {
    // NVIDIA's driver can use buffers beyond the largest that it reports, but accepts any size until first use.
    if (bytes > device.memory_bytes) throw out_of_memory(bytes, device.memory_bytes);
    cl_int status = CL_SUCCESS;
    compute::buffer buffer(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status), false);
    if (status == CL_INVALID_BUFFER_SIZE) throw out_of_memory(bytes, device.max_buffer_bytes, status);
    if (is_out_of_memory(status)) throw out_of_memory(bytes, device.memory_bytes, status);
    check(status, "allocating device memory");
    return buffer;
}

/// The memory limit is held against this. A device has one for all of its contexts.
struct memory_account {
    std::atomic<std::size_t> booked{0};  // It counts the bytes of all blocks.
    /// A call that has run short holds this. Many such calls at once would leave the last of them nothing.
    std::mutex turn;
};

struct scratch_request {
    std::size_t bytes;
    bool is_for_chains;
    bool is_exact = false;  // A larger block will not do.
};

struct scratch_borrower {
    cl_command_queue queue;
    const compute::wait_list* awaited;  // This is null unless the call is independent.
};

inline bool is_among(const compute::wait_list& events, const compute::event& event) {
    return std::find(events.begin(), events.end(), event) != events.end();
}

class scratch_block {
public:
    static constexpr std::size_t small_bytes = 256;
    static constexpr cl_uint last_epoch = 0x7fffffff;

    /// Books the bytes, or throws out_of_memory. Allocating them is left to the caller.
    KILN_DETAIL_COLD scratch_block(std::size_t size, bool for_chains, std::shared_ptr<memory_account> account,
                                   std::size_t limit)
        : bytes(size), is_for_chains(for_chains), account_(std::move(account)) {
        std::size_t booked = account_->booked.load();
        do {
            if (size > limit) throw out_of_memory(size, limit);
            if (booked > limit - size) throw out_of_memory(booked + size, limit);
        } while (!account_->booked.compare_exchange_weak(booked, booked + size));
    }

    scratch_block(const scratch_block&) = delete;
    scratch_block& operator=(const scratch_block&) = delete;

    KILN_DETAIL_COLD ~scratch_block() {
        buffer = {};
        account_->booked.fetch_sub(bytes);
    }

    bool is_free_for(const scratch_borrower& call) const {
        const bool follows = call.awaited == nullptr ? last_queue.get() == call.queue && !was_independent
                                                     : is_among(*call.awaited, last_use);
        return follows || (!is_for_chains && has_ended(last_use));
    }

    bool has_size_for(const scratch_request& wanted) const {
        return wanted.is_exact ? bytes == wanted.bytes : bytes >= wanted.bytes;
    }

    /// A request for a few words must not take, or make way for, a block that a copy of the data could use.
    bool is_of_same_class(const scratch_request& wanted) const {
        return is_for_chains == wanted.is_for_chains &&
               (is_for_chains || (bytes <= small_bytes) == (wanted.bytes <= small_bytes));
    }

    const std::size_t bytes;
    const bool is_for_chains;
    cl_uint epoch = 0;  // This is that of the last chain.
    compute::buffer buffer;
    compute::command_queue last_queue;  // It is held, so that no new queue can get the same handle.
    compute::event last_use;
    bool was_independent = false;  // No barrier followed that use, so the order of the queue says nothing of it.
    bool has_new_use = false;      // Its borrower has enqueued a command that last_use does not yet cover.

private:
    std::shared_ptr<memory_account> account_;
};

/// Blocks move between lists by splicing, which neither allocates nor throws.
using scratch_blocks = std::list<scratch_block>;

/// Moves the smallest block that will do to the end of `to`, and returns whether there was one.
KILN_DETAIL_NOINLINE inline bool move_best_fit(scratch_blocks& from, scratch_blocks& to, const scratch_request& wanted,
                                               const scratch_borrower& call) {
    auto best = from.end();
    for (auto it = from.begin(); it != from.end(); ++it) {
        const bool fits = it->has_size_for(wanted) && it->is_of_same_class(wanted);
        if (fits && (best == from.end() || it->bytes < best->bytes) && it->is_free_for(call)) best = it;
    }
    if (best == from.end()) return false;
    to.splice(to.end(), from, best);
    return true;
}

class scratch_pool {
public:
    scratch_pool(cl_context context, std::shared_ptr<memory_account> account, std::size_t limit)
        : context_(context), account_(std::move(account)), limit_(limit) {}

    const std::shared_ptr<memory_account>& account() const { return account_; }

    /// Appends an idle block that will do to `borrowed`, and returns whether there was one.
    bool lend(scratch_blocks& borrowed, const scratch_request& wanted, const scratch_borrower& call) {
        const std::lock_guard<std::mutex> lock(mutex_);
        return move_best_fit(idle_, borrowed, wanted, call);
    }

    /// Appends a new block, or throws out_of_memory.
    KILN_DETAIL_COLD void lend_new(scratch_blocks& borrowed, const scratch_request& wanted,
                                   const scratch_borrower& call, const device_profile& device) {
        drop_misfit(wanted, call);
        if (wanted.is_for_chains) drop_stale_chains();
        const std::size_t bytes = wanted.bytes;
        const bool has_room = !wanted.is_exact && limit_ == no_limit && bytes < device.max_buffer_bytes;
        scratch_blocks fresh;
        scratch_block& block =
            fresh.emplace_back(has_room ? (std::min)(with_headroom(bytes), device.max_buffer_bytes) : bytes,
                               wanted.is_for_chains, account_, limit_);
        if (wanted.is_for_chains) block.last_queue = compute::command_queue(call.queue);
        block.buffer = allocate_buffer(context_, block.bytes, device);
        borrowed.splice(borrowed.end(), fresh);
    }

    void take_back(scratch_blocks& borrowed) noexcept {
        const std::lock_guard<std::mutex> lock(mutex_);
        idle_.splice(idle_.end(), borrowed);
    }

    /// `end` follows the `awaited` events. It takes their place, so that a chain of independent calls can reuse what
    /// its earlier ones have given back.
    void hand_on(const compute::wait_list& awaited, const compute::event& end) noexcept {
        const std::lock_guard<std::mutex> lock(mutex_);
        for (scratch_block& block : idle_) {
            if (is_among(awaited, block.last_use) && !has_ended(block.last_use)) block.last_use = end;
        }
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

    /// Frees the largest block of the wrong size, or a changing input would leave one of every size.
    void drop_misfit(const scratch_request& wanted, const scratch_borrower& call) {
        const std::lock_guard<std::mutex> lock(mutex_);
        auto largest = idle_.end();
        for (auto it = idle_.begin(); it != idle_.end(); ++it) {
            // The driver keeps a buffer while commands use it, so under a limit it must stay booked until then.
            const bool can_go = limit_ == no_limit ? it->is_free_for(call) : has_ended(it->last_use);
            const bool is_misfit = !it->has_size_for(wanted) && it->is_of_same_class(wanted);
            if (can_go && is_misfit && (largest == idle_.end() || it->bytes > largest->bytes)) largest = it;
        }
        if (largest != idle_.end()) idle_.erase(largest);
    }

    /// Keeps the blocks for chains that were used last, since nothing tells when a queue has gone.
    void drop_stale_chains() {
        constexpr std::ptrdiff_t most_kept = 15;
        const auto is_for_chains = [](const scratch_block& block) { return block.is_for_chains; };
        const std::lock_guard<std::mutex> lock(mutex_);
        while (std::count_if(idle_.begin(), idle_.end(), is_for_chains) > most_kept)
            idle_.erase(std::find_if(idle_.begin(), idle_.end(), is_for_chains));
    }

    cl_context context_;
    std::shared_ptr<memory_account> account_;
    std::size_t limit_;
    std::mutex mutex_;
    scratch_blocks idle_;
};

}  // namespace kiln::detail
