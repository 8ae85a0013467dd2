// A piece of device memory that Kiln owns, and the account that KILN_MEMORY_LIMIT is held against.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/profile.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/event.hpp>
#include <kiln/error.hpp>

#include <atomic>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

namespace kiln::detail {

KILN_DETAIL_COLD inline compute::buffer allocate_buffer(cl_context context, std::size_t bytes, const profile& device) {
    // NVIDIA's driver can use buffers beyond the largest that it reports, but accepts any size until first use.
    if (bytes > device.memory_bytes) throw out_of_memory(bytes, device.memory_bytes);
    cl_int status = CL_SUCCESS;
    compute::buffer buffer(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status), false);
    if (status == CL_INVALID_BUFFER_SIZE) throw out_of_memory(bytes, device.max_buffer_bytes);
    if (is_out_of_memory(status)) throw out_of_memory(bytes, device.memory_bytes);
    check(status, "allocating device memory");
    return buffer;
}

/// One for each device, whatever its contexts.
struct memory_account {
    std::atomic<std::size_t> booked{0};  // the bytes of all blocks
    /// Held by a call that has run short. Many at once would leave the last of them nothing.
    std::mutex turn;
};

class scratch_block {
public:
    static constexpr std::size_t small_bytes = 256;

    /// Books the bytes, or throws out_of_memory. Allocating them is left to the caller.
    KILN_DETAIL_COLD scratch_block(std::size_t size, std::shared_ptr<memory_account> account, std::size_t limit)
        : bytes(size), account_(std::move(account)) {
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

    /// A queue runs its commands in order, so it need not wait for its own.
    bool is_free_for(cl_command_queue queue) const { return last_queue.get() == queue || has_ended(last_use); }

    /// A few words must not take, or make way for, a block that a copy of the data could use.
    bool is_of_same_class(std::size_t size) const { return (bytes <= small_bytes) == (size <= small_bytes); }

    const std::size_t bytes;
    compute::buffer buffer;
    compute::command_queue last_queue;  // held, so that no new queue can come by the same handle
    compute::event last_use;
    bool has_new_use = false;  // its borrower has enqueued a command that last_use does not yet cover

private:
    std::shared_ptr<memory_account> account_;
};

/// Blocks move between lists by splicing, which neither allocates nor throws.
using scratch_blocks = std::list<scratch_block>;

/// Moves the smallest block that will do to the end of `to`, and returns whether there was one.
KILN_DETAIL_SHARED inline bool move_best_fit(scratch_blocks& from, scratch_blocks& to, std::size_t bytes,
                                             cl_command_queue queue) {
    auto best = from.end();
    for (auto it = from.begin(); it != from.end(); ++it) {
        const bool fits = it->bytes >= bytes && it->is_of_same_class(bytes);
        if (fits && (best == from.end() || it->bytes < best->bytes) && it->is_free_for(queue)) best = it;
    }
    if (best == from.end()) return false;
    to.splice(to.end(), from, best);
    return true;
}

}  // namespace kiln::detail
