// Moves bytes in one direction between the host and buffers, through pinned chunks. Several threads fill or empty those
// while others are on the bus. All commands go to one queue, so no buffer is written from two queues at once.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/pinned.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstddef>
#include <cstring>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace kiln::detail {

enum class transfer_direction { up, down };

/// Bytes in a row, at both of their ends. The offset counts bytes of the buffer.
struct transfer_leg {
    cl_mem buffer;
    std::size_t offset;
    char* host;
    std::size_t bytes;
};

/// The legs move in the order given, each once it has been released.
class chunked_transfer {
public:
    chunked_transfer(device_call& call, pinned_chunks& pinned, transfer_direction direction,
                     std::vector<transfer_leg> legs)
        : call_(call), pinned_(pinned), is_upload_(direction == transfer_direction::up), legs_(std::move(legs)) {
        for (const transfer_leg& leg : legs_) {
            bytes_ += leg.bytes;
            unfinished_.push_back(leg.bytes);
        }
    }

    chunked_transfer(const chunked_transfer&) = delete;
    chunked_transfer& operator=(const chunked_transfer&) = delete;

    /// Gives up what has not begun. The next transfer finds the chunks idle.
    ~chunked_transfer() {
        stop(nullptr);
        for (std::thread& each : threads_) each.join();
        if (failure_ != nullptr) clFinish(call_.queue().get());
    }

    /// Moves everything, with this thread as one of those that do. Returns false, having done nothing, if there are no
    /// chunks to be had.
    bool try_to_run() {
        const std::size_t threads = reserve();
        if (threads == 0) return false;
        release(legs_.size());
        start_threads(1, threads);
        work(0);
        await(legs_.size());
        return true;
    }

    /// Leaves the work to other threads. Returns false if there are no chunks or no threads to be had.
    bool try_to_start() {
        if (bytes_ == 0) return true;
        start_threads(0, reserve());
        return !threads_.empty();
    }

    /// Lets the first `legs` legs move.
    void release(std::size_t legs) {
        const std::lock_guard<std::mutex> lock(mutex_);
        released_ = legs;
        has_work_.notify_all();
    }

    /// Waits until the first `legs` legs have arrived, or throws what has stopped the transfer.
    void await(std::size_t legs) {
        const auto have_arrived = [&] {
            return std::all_of(unfinished_.data(), unfinished_.data() + legs,
                               [](std::size_t left) { return left == 0; });
        };
        std::unique_lock<std::mutex> lock(mutex_);
        has_arrival_.wait(lock, [&] { return failure_ != nullptr || have_arrived(); });
        if (failure_ != nullptr) std::rethrow_exception(failure_);
    }

private:
    /// The part of a leg that a chunk holds, and the command that moves it.
    struct part {
        std::size_t leg = 0, first = 0, bytes = 0;
        compute::event moved;
    };

    /// Returns how many threads have chunks.
    std::size_t reserve() {
        chunks_held_ = std::unique_lock<std::mutex>(pinned_.in_use, std::try_to_lock);
        if (!chunks_held_) return 0;
        const std::size_t threads = pinned_.reserve(call_.context(), call_.device_id(), pinned_.threads_for(bytes_));
        // A thread needs two parts, to copy one while the other is on the bus.
        part_bytes_ = bytes_ < 2 * threads * pinned_.chunk_bytes ? pinned_.chunk_bytes / 2 : pinned_.chunk_bytes;
        return threads;
    }

    void start_threads(std::size_t first, std::size_t last) try {
        for (std::size_t thread = first; thread < last; ++thread)
            threads_.emplace_back([this, thread] { work(thread); });
    } catch (const std::exception&) {  // The threads that there are take all the parts.
    }

    void work(std::size_t thread) noexcept try {
        std::array<part, 2> parts;
        std::size_t side = 0;
        do {
            part& own = parts[side];
            char* const chunk = pinned_.chunk(thread, side);
            side = 1 - side;
            if (own.bytes != 0) finish(own, chunk);
            own = take_part(parts[side].bytes == 0);
            if (own.bytes != 0) begin(own, chunk);
        } while (parts[0].bytes != 0 || parts[1].bytes != 0);
    } catch (...) {
        stop(std::current_exception());
    }

    /// A thread waits for a leg to be released only when it has no part to finish.
    part take_part(bool waits) {
        std::unique_lock<std::mutex> lock(mutex_);
        const auto is_settled = [&] {
            for (; next_leg_ < legs_.size() && taken_ == legs_[next_leg_].bytes; ++next_leg_) taken_ = 0;
            return next_leg_ == legs_.size() || next_leg_ < released_;
        };
        has_work_.wait(lock, [&] { return is_settled() || !waits; });
        if (next_leg_ >= released_) return {};
        const std::size_t size = (std::min)(part_bytes_, legs_[next_leg_].bytes - taken_);
        return {next_leg_, std::exchange(taken_, taken_ + size), size, {}};
    }

    void begin(part& own, char* chunk) {
        const transfer_leg& leg = legs_[own.leg];
        if (is_upload_) std::memcpy(chunk, leg.host + own.first, own.bytes);
        const std::lock_guard<std::mutex> lock(call_mutex_);
        own.moved = call_.event_of([&] {
            is_upload_ ? call_.write(chunk, leg.buffer, own.bytes, leg.offset + own.first, false)
                       : call_.read(leg.buffer, chunk, own.bytes, leg.offset + own.first, false);
        });
        check(clFlush(call_.queue().get()), "starting a transfer");
    }

    void finish(part& own, const char* chunk) {
        check(clWaitForEvents(1, &own.moved.get()), "waiting for a transfer");
        if (!is_upload_) std::memcpy(legs_[own.leg].host + own.first, chunk, own.bytes);
        const std::lock_guard<std::mutex> lock(mutex_);
        unfinished_[own.leg] -= own.bytes;
        if (unfinished_[own.leg] == 0) has_arrival_.notify_all();
    }

    void stop(const std::exception_ptr& failure) {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (failure_ == nullptr) failure_ = failure;
        next_leg_ = legs_.size();
        has_work_.notify_all();
        has_arrival_.notify_all();
    }

    device_call& call_;
    std::mutex call_mutex_;
    pinned_chunks& pinned_;
    std::unique_lock<std::mutex> chunks_held_;
    const bool is_upload_;
    const std::vector<transfer_leg> legs_;
    std::size_t bytes_ = 0, part_bytes_ = 0;
    std::vector<std::thread> threads_;

    std::mutex mutex_;  // It guards all that follows.
    std::condition_variable has_work_, has_arrival_;
    std::size_t released_ = 0, next_leg_ = 0;
    std::size_t taken_ = 0;                // These bytes of the next leg are in parts already.
    std::vector<std::size_t> unfinished_;  // These bytes of each leg have yet to arrive.
    std::exception_ptr failure_;
};

}  // namespace kiln::detail
