// Device memory that calls borrow, so that a warm call allocates none.
//
// A block comes back as soon as its call has enqueued its work, which may still be running. The same queue can take it
// again at once, since its commands run in order. Any other queue can once that work has ended.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/profile.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/event.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <list>
#include <mutex>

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

class scratch_pool {
public:
    struct block {
        compute::buffer buffer;
        std::size_t bytes = 0;
        compute::command_queue last_queue;  // held, so that no new queue can come by the same handle
        compute::event last_use;
    };
    /// Blocks move between lists by splicing, which neither allocates nor throws.
    using blocks = std::list<block>;

    /// Appends a block of at least `bytes` to `borrowed`, and returns whether it is a new one.
    bool lend(blocks& borrowed, std::size_t bytes, const compute::command_queue& queue, const profile& device) {
        const std::lock_guard<std::mutex> lock(mutex_);
        auto best_fit = idle_.end();
        auto outgrown = idle_.end();
        for (auto it = idle_.begin(); it != idle_.end(); ++it) {
            if (it->last_queue.get() != queue.get() && !has_ended(it->last_use)) continue;
            if (it->bytes >= bytes && (best_fit == idle_.end() || it->bytes < best_fit->bytes)) best_fit = it;
            if (it->bytes < bytes && (outgrown == idle_.end() || it->bytes > outgrown->bytes)) outgrown = it;
        }
        if (best_fit != idle_.end()) {
            borrowed.splice(borrowed.end(), idle_, best_fit);
            return false;
        }
        if (outgrown != idle_.end()) idle_.erase(outgrown);  // or a growing input would leave a block of every size
        borrowed.push_back(allocate(bytes, queue, device));
        return true;
    }

    void take_back(blocks& borrowed) noexcept {
        const std::lock_guard<std::mutex> lock(mutex_);
        idle_.splice(idle_.end(), borrowed);
    }

    std::size_t idle_bytes() {
        const std::lock_guard<std::mutex> lock(mutex_);
        std::size_t total = 0;
        for (const block& each : idle_) total += each.bytes;
        return total;
    }

private:
    /// Rounds up by at most 1/64, so that an input that creeps upward is not a new allocation every time.
    static std::size_t with_headroom(std::size_t bytes) {
        std::size_t step = 256;
        while (step * 128 <= bytes) step *= 2;
        return divide_up(bytes, step) * step;
    }

    KILN_DETAIL_COLD static block allocate(std::size_t bytes, const compute::command_queue& queue,
                                           const profile& device) {
        const std::size_t size =
            bytes < device.max_buffer_bytes ? std::min(with_headroom(bytes), device.max_buffer_bytes) : bytes;
        auto* const context = query<cl_context>(clGetCommandQueueInfo, queue.get(), CL_QUEUE_CONTEXT);
        return {allocate_buffer(context, size, device), size, {}, {}};
    }

    std::mutex mutex_;
    blocks idle_;
};

}  // namespace kiln::detail
