// Sends each element straight to its new rank.
//
// In step s, rank r meets rank s - r, modulo the number of ranks. So all ranks are paired off at each step, and each
// pair meets once. A pair with nothing to swap sends nothing. Messages are short, so that no count comes near the limit
// of MPI's int, and a GPU's elements need only two small buffers on the host.
#pragma once

#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/mpi/team.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <vector>

namespace kiln::detail::mpi {

/// A message is as many whole elements as fit this, or else one. The tests lower it, on all ranks alike.
inline std::size_t message_bytes = std::size_t{2} << 20;

/// Elements in a row.
struct run {
    std::size_t first = 0, size = 0;

    /// Removes at most `most` elements from the front, and returns them.
    run take(std::size_t most) {
        const run taken{first, (std::min)(most, size)};
        first += taken.size;
        size -= taken.size;
        return taken;
    }
};

inline run run_of(std::uint64_t first, std::uint64_t size) {
    return {static_cast<std::size_t>(first), static_cast<std::size_t>(size)};
}

/// What goes to one rank, and where what comes from that rank goes.
struct transfer {
    run sent, received;
};

/// It has an entry for each rank, this one included.
using transfer_plan = std::vector<transfer>;

inline std::size_t elements_per_message(std::size_t bytes) { return std::max<std::size_t>(message_bytes / bytes, 1); }

/// `swap` must not throw, or the partners would wait for ever.
inline void for_each_message(team& ranks, const transfer_plan& plan, std::size_t bytes,
                             function_ref<void(std::size_t partner, run sent, run received)> swap) {
    const std::size_t most = elements_per_message(bytes);
    for (std::size_t step = 0; step < ranks.size(); ++step) {
        const std::size_t partner = (step + ranks.size() - ranks.rank()) % ranks.size();
        if (partner == ranks.rank()) continue;
        for (transfer left = plan[partner]; left.sent.size + left.received.size != 0;)
            swap(partner, left.sent.take(most), left.received.take(most));
    }
}

inline void exchange_on_host(team& ranks, const transfer_plan& plan, std::size_t bytes, const unsigned char* from,
                             unsigned char* to) {
    ranks.vote();
    for_each_message(ranks, plan, bytes, [&](std::size_t partner, run sent, run received) {
        ranks.send_and_receive(partner, from + sent.first * bytes, sent.size * bytes, to + received.first * bytes,
                               received.size * bytes);
    });
    const transfer& own = plan[ranks.rank()];
    std::copy_n(from + own.sent.first * bytes, own.sent.size * bytes, to + own.received.first * bytes);
}

inline device_memory from_element(device_memory memory, std::size_t first) {
    memory.offset += first;
    return memory;
}

/// A device that fails does not stop the messages. None of them is committed.
inline void exchange_through_buffers(team& ranks, const transfer_plan& plan, device_call& call,
                                     const device_memory& from, const device_memory& to, std::size_t count) {
    const std::size_t bytes = from.element_bytes;
    byte_vector outgoing((std::min)(elements_per_message(bytes), count) * bytes), incoming(outgoing.size());
    const transfer& own = plan[ranks.rank()];
    call.copy(from_element(from, own.sent.first), from_element(to, own.received.first), own.sent.size);

    std::exception_ptr failure;
    const auto attempt = [&](run elements, const auto& work) {
        try {
            if (elements.size != 0 && !failure) work(elements.size * bytes);
        } catch (...) {
            failure = std::current_exception();
        }
    };
    ranks.vote();
    for_each_message(ranks, plan, bytes, [&](std::size_t partner, run sent, run received) {
        attempt(sent, [&](std::size_t size) {
            call.read(from.buffer(), outgoing.data(), size, (from.offset + sent.first) * bytes);
        });
        ranks.send_and_receive(partner, outgoing.data(), sent.size * bytes, incoming.data(), received.size * bytes);
        attempt(received, [&](std::size_t size) {
            call.write(incoming.data(), to.buffer(), size, (to.offset + received.first) * bytes);
        });
    });
    if (failure) std::rethrow_exception(failure);
}

class mapped_elements {
public:
    mapped_elements(device_call& call, const device_memory& memory, std::size_t count, cl_map_flags access)
        : queue_(call.queue().get()), buffer_(memory.buffer()) {
        cl_int status = CL_SUCCESS;
        first_ = clEnqueueMapBuffer(queue_, buffer_, CL_TRUE, access, memory.offset * memory.element_bytes,
                                    count * memory.element_bytes, 0, nullptr, nullptr, &status);
        check(status, "mapping a share to the host");
    }

    mapped_elements(const mapped_elements&) = delete;
    mapped_elements& operator=(const mapped_elements&) = delete;

    /// It waits, since the call does not know of this command, and cannot order its own after it.
    ~mapped_elements() {
        compute::event done;
        if (clEnqueueUnmapMemObject(queue_, buffer_, first_, 0, nullptr, &done.get()) == CL_SUCCESS)
            clWaitForEvents(1, &done.get());
    }

    unsigned char* data() const { return static_cast<unsigned char*>(first_); }

private:
    cl_command_queue queue_;
    cl_mem buffer_;
    void* first_ = nullptr;
};

/// If the device shares the host's memory, MPI works on the elements where they lie. The messages are the same.
inline void exchange_on_device(team& ranks, const transfer_plan& plan, device_call& call, const device_memory& from,
                               const device_memory& to, std::size_t count) {
    if (count == 0 || !call.device().shares_host_memory)
        return exchange_through_buffers(ranks, plan, call, from, to, count);
    unsigned char any = 0;
    call.read(from.buffer(), &any, 1);  // This waits for the call's work so far, on any kind of queue.
    const mapped_elements source(call, from, count, CL_MAP_READ),
        spare(call, to, count, CL_MAP_WRITE_INVALIDATE_REGION);
    exchange_on_host(ranks, plan, from.element_bytes, source.data(), spare.data());
}

}  // namespace kiln::detail::mpi
