// Fills each share with its part of one sequence. An element is computed from its index in the joined range, so floats
// have the bits that one device gives them.
#pragma once

#include <kiln/detail/mpi/device_share.hpp>
#include <kiln/detail/mpi/layout.hpp>
#include <kiln/detail/sequence/sequence.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail::mpi {

template <class Iterator, class Number>
void sequence_share(team& ranks, Iterator first, Iterator last, Number init, Number step, const execution& where) {
    const auto find_start = [&](std::size_t count) {
        const std::uint64_t start = layout(ranks, count, sizeof(Number)).start(ranks.rank());
        ranks.start_changing_data();
        return start;
    };
    if constexpr (are_on_host<Iterator>) {
        begin_on_host(ranks.algorithm(), where);
        std::uint64_t index = find_start(detail::host_count(ranks.algorithm(), "range", first, last));
        for (; first != last; ++first)
            *first = detail::sequence_element_on_host<host_element<Iterator>>(init, step, index++);
    } else {
        checked_call call(ranks.algorithm(), where);
        const auto data = call.writes("range", first, last);
        const std::size_t count = exact_count(call, data.count);
        detail::sequence_by_element(call, data.range, static_cast<std::size_t>(find_start(count)), count, init, step);
    }
}

}  // namespace kiln::detail::mpi
