// The pinned host memory through which large transfers and small results pass. A driver copies pageable memory into
// such memory on one thread, which is several times slower than the bus.
//
// OpenCL has no call that pins memory. But the vendors' guides all say that a mapped buffer with CL_MEM_ALLOC_HOST_PTR
// is pinned, and that reads and writes of other buffers run at full speed through its pointer.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace kiln::detail {

/// Each thread of a transfer has two chunks, and fills or empties one while the other is on the bus. They are allocated
/// when they are first needed, and are kept.
class pinned_chunks {
public:
    std::size_t chunk_bytes = std::size_t{2} << 20;
    std::size_t most_threads = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, 8);
    std::size_t least_bytes = std::size_t{3} << 20;  // For less, starting the threads costs more than they gain.

    /// One transfer at a time holds this. Another one does without the chunks.
    std::mutex in_use;

    pinned_chunks() = default;
    explicit pinned_chunks(std::size_t bytes) : chunk_bytes(bytes) {}
    pinned_chunks(const pinned_chunks&) = delete;
    pinned_chunks& operator=(const pinned_chunks&) = delete;

    KILN_DETAIL_COLD ~pinned_chunks() {
        for (const chunk_pair& each : pairs_)
            clEnqueueUnmapMemObject(queue_.get(), each.buffer.get(), each.data, 0, nullptr, nullptr);
        if (!pairs_.empty()) clFinish(queue_.get());
    }

    /// Whether a transfer is faster in chunks than a plain one.
    bool gains_on(std::size_t bytes) const { return bytes >= least_bytes && threads_for(bytes) >= 2; }

    /// Starting a thread takes about as long as copying half a chunk. So the time is least where the number of threads
    /// is the square root of the number of such halves.
    std::size_t threads_for(std::size_t bytes) const {
        const double halves = 2 * static_cast<double>(bytes) / static_cast<double>(chunk_bytes);
        return (std::min)(most_threads, static_cast<std::size_t>(std::ceil(std::sqrt(halves))));
    }

    /// Returns how many threads have chunks, which is fewer than `wanted` if the driver has no more to give.
    std::size_t reserve(cl_context context, cl_device_id device, std::size_t wanted) {
        while (pairs_.size() < wanted) {
            if (!add_pair(context, device)) return pairs_.size();
        }
        return wanted;
    }

    char* chunk(std::size_t thread, std::size_t side) const { return pairs_[thread].data + side * chunk_bytes; }

    /// Returns a queue that is Kiln's alone, and so is never held up or gone. It is null if the driver has none to
    /// give.
    KILN_DETAIL_COLD compute::command_queue queue(cl_context context, cl_device_id device) try {
        const std::lock_guard<std::mutex> lock(queue_mutex_);
        if (queue_.get() == nullptr)
            queue_ = compute::command_queue(compute::context(context), compute::device(device));
        return queue_;
    } catch (const compute::opencl_error&) {
        return {};
    }

private:
    struct chunk_pair {
        compute::buffer buffer;
        char* data = nullptr;
    };

    KILN_DETAIL_COLD bool add_pair(cl_context context, cl_device_id device) {
        if (queue(context, device).get() == nullptr) return false;
        chunk_pair added;
        added.buffer.get() =
            clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, 2 * chunk_bytes, nullptr, nullptr);
        if (added.buffer.get() == nullptr) return false;
        added.data =
            static_cast<char*>(clEnqueueMapBuffer(queue_.get(), added.buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                                  0, 2 * chunk_bytes, 0, nullptr, nullptr, nullptr));
        if (added.data == nullptr) return false;
        pairs_.push_back(added);
        return true;
    }

    std::mutex queue_mutex_;
    compute::command_queue queue_;
    std::vector<chunk_pair> pairs_;
};

}  // namespace kiln::detail
