// Sends each element straight to its new rank, into the spare of its column.
//
// In step s, rank r meets rank s - r, modulo the number of ranks. So all ranks are paired off at each step, and each
// pair meets once. A pair with nothing to swap sends nothing. Elements pass through two buffers on the host, a message
// at a time, so no count comes near the limit of MPI's int.
#pragma once

#include <kiln/detail/mpi/column.hpp>
#include <kiln/detail/mpi/team.hpp>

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

/// What goes from the range to one rank, and what comes from that rank into the spare.
struct transfer {
    run sent, received;
};

inline void exchange(team& ranks, const std::vector<transfer>& transfers, column& data) {
    const std::size_t bytes = data.element_bytes;
    if (bytes == 0) return;
    const std::size_t most = std::max<std::size_t>(message_bytes / bytes, 1);
    byte_vector outgoing((std::min)(most, data.count) * bytes), incoming(outgoing.size());

    // A rank that fails goes on swapping messages, or its partners would wait for ever. None of them is committed.
    std::exception_ptr failure;
    const auto attempt = [&](const run& elements, const auto& work) {
        try {
            if (elements.size != 0 && !failure) work();
        } catch (...) {
            failure = std::current_exception();
        }
    };

    ranks.vote();
    const transfer& own = transfers[ranks.rank()];
    attempt(own.sent, [&] { data.copy_to_spare(own.sent.first, own.sent.size, own.received.first); });
    for (std::size_t step = 0; step < ranks.size(); ++step) {
        const std::size_t partner = (step + ranks.size() - ranks.rank()) % ranks.size();
        if (partner == ranks.rank()) continue;
        for (transfer left = transfers[partner]; left.sent.size + left.received.size != 0;) {
            const run sent = left.sent.take(most), received = left.received.take(most);
            attempt(sent, [&] { data.read(sent.first, sent.size, outgoing.data()); });
            ranks.swap(partner, outgoing.data(), sent.size * bytes, incoming.data(), received.size * bytes);
            attempt(received, [&] { data.write_spare(received.first, received.size, incoming.data()); });
        }
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace kiln::detail::mpi
