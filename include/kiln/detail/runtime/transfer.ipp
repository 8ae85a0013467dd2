#pragma once

#include <kiln/detail/runtime/runtime.hpp>
#include <kiln/detail/runtime/transfer.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace kiln::detail {

class chunked_transfer {
public:
    chunked_transfer(device_call& call, cl_mem buffer, std::size_t offset, char* host, std::size_t bytes)
        : call_(call), pinned_(call.pinned()), buffer_(buffer), offset_(offset), host_(host), bytes_(bytes) {}

    /// Returns false, having done nothing, if a plain transfer is as fast or there are no chunks to be had.
    bool try_to_run(bool is_upload) {
        const std::size_t wanted = pinned_.threads_for(bytes_);
        if (call_.device().shares_host_memory || wanted < 2) return false;
        const std::unique_lock<std::mutex> lock(pinned_.in_use, std::try_to_lock);
        if (!lock) return false;
        auto* const device = query<cl_device_id>(clGetCommandQueueInfo, call_.queue().get(), CL_QUEUE_DEVICE);
        const std::size_t threads = pinned_.reserve(call_.context(), device, wanted);
        if (threads == 0) return false;
        // A thread needs two parts, to copy one while the other is on the bus.
        part_bytes_ = bytes_ < 2 * threads * pinned_.chunk_bytes ? pinned_.chunk_bytes / 2 : pinned_.chunk_bytes;

        std::vector<std::thread> others;
        try {
            while (others.size() + 1 < threads)
                others.emplace_back([this, is_upload, thread = others.size() + 1] { work(is_upload, thread); });
        } catch (const std::exception&) {  // The threads that there are take all the chunks.
        }
        work(is_upload, 0);
        for (std::thread& each : others) each.join();
        if (failure_ == nullptr) return true;
        clFinish(call_.queue().get());  // The next transfer must find the chunks idle.
        std::rethrow_exception(failure_);
    }

private:
    /// The part of the transfer that a chunk holds, and the command that moves it.
    struct part {
        std::size_t first = 0, bytes = 0;
        compute::event moved;
    };

    void work(bool is_upload, std::size_t thread) noexcept {
        try {
            std::array<part, 2> parts;
            std::size_t side = 0;
            do {
                part& own = parts[side];
                char* const chunk = pinned_.chunk(thread, side);
                if (own.bytes != 0) {
                    check(clWaitForEvents(1, &own.moved.get()), "waiting for a transfer");
                    if (!is_upload) std::memcpy(host_ + own.first, chunk, own.bytes);
                }
                own = take_part();
                if (own.bytes != 0) {
                    if (is_upload) std::memcpy(chunk, host_ + own.first, own.bytes);
                    enqueue(is_upload, own, chunk);
                }
                side = 1 - side;
            } while (parts[0].bytes != 0 || parts[1].bytes != 0);
        } catch (...) {
            const std::lock_guard<std::mutex> lock(mutex_);
            if (failure_ == nullptr) failure_ = std::current_exception();
            taken_ = bytes_;
        }
    }

    part take_part() {
        const std::lock_guard<std::mutex> lock(mutex_);
        const std::size_t size = (std::min)(part_bytes_, bytes_ - taken_);
        return {std::exchange(taken_, taken_ + size), size, {}};
    }

    void enqueue(bool is_upload, part& own, char* chunk) {
        const std::lock_guard<std::mutex> lock(mutex_);
        own.moved = call_.event_of([&] {
            is_upload ? call_.write(chunk, buffer_, own.bytes, offset_ + own.first, false)
                      : call_.read(buffer_, chunk, own.bytes, offset_ + own.first, false);
        });
        check(clFlush(call_.queue().get()), "starting a transfer");
    }

    device_call& call_;
    pinned_chunks& pinned_;
    cl_mem buffer_;
    std::size_t offset_;
    char* host_;
    std::size_t bytes_, part_bytes_ = 0;
    std::mutex mutex_;  // It guards the call, and the two members below.
    std::size_t taken_ = 0;
    std::exception_ptr failure_;
};

KILN_DETAIL_DEFINE void upload(device_call& call, const void* from, cl_mem to, std::size_t bytes, std::size_t offset) {
    chunked_transfer transfer(call, to, offset, static_cast<char*>(const_cast<void*>(from)), bytes);
    if (!transfer.try_to_run(true)) call.write(from, to, bytes, offset);
}

KILN_DETAIL_DEFINE void download(device_call& call, cl_mem from, void* to, std::size_t bytes, std::size_t offset) {
    chunked_transfer transfer(call, from, offset, static_cast<char*>(to), bytes);
    if (!transfer.try_to_run(false)) call.read(from, to, bytes, offset);
}

}  // namespace kiln::detail
