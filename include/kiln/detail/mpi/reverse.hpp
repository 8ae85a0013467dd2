// Reverses the joined range. Each rank receives the mirror image of its share in its old order, and reverses that.
#pragma once

#include <kiln/detail/mpi/column.hpp>
#include <kiln/detail/mpi/exchange.hpp>
#include <kiln/detail/mpi/layout.hpp>
#include <kiln/detail/reverse/reverse.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln::detail::mpi {

inline void reverse_shares(team& ranks, column& data, function_ref<void()> reverse_spare) {
    const layout shares(ranks, data.count, data.element_bytes);
    const std::uint64_t total = shares.total(), start = shares.start(ranks.rank()), end = shares.end(ranks.rank());
    transfer_plan plan;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        // These of this rank's positions have their mirror images on that one.
        const std::uint64_t low = std::clamp(total - shares.end(rank), start, end);
        const std::uint64_t high = std::clamp(total - shares.start(rank), start, end);
        plan.push_back({run_of(low - start, high - low), run_of(end - high, high - low)});
    }
    data.exchange(ranks, plan);
    commit(ranks, {&data}, reverse_spare);
}

inline void reverse_device_share(team& ranks, device_call& call, const any_range& range, std::size_t count) {
    device_column data(call, range, count);
    data.borrow_spare();
    reverse_shares(ranks, data, [&] {
        run_reverse_copy(call, reverse_variant::automatic, plain_range(data.spare()), plain_range(data.data()), count);
        data.is_in_spare = false;
    });
}

template <class T>
void reverse_host_share(team& ranks, T* array, std::size_t count, const execution& where) {
    host_column data(array, count);
    reverse_shares(ranks, data, [&] {
        data.leave_spare();
        detail::reverse_host_range(array, array + count, where);
    });
}

}  // namespace kiln::detail::mpi
