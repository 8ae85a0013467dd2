// The plan of a sort across ranks: each sorts its share, the splitters cut those, each run goes to its rank, and that
// merges what it has received. The runs lie in rank order, so the result is stable.
#pragma once

#include <kiln/detail/mpi/column.hpp>
#include <kiln/detail/mpi/exchange.hpp>
#include <kiln/detail/mpi/layout.hpp>
#include <kiln/detail/mpi/splitters.hpp>
#include <kiln/detail/mpi/team.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace kiln::detail::mpi {

/// A rank's share of a sort, on the device or on the host.
class sortable_share : public sorted_keys {
public:
    /// Sorts the share where it lies. It needs its spares no longer, or not yet.
    virtual void sort() = 0;
    virtual void borrow_spares() {}

    /// Merges each even run of the keys with the next one. `starts` ends with the end of the last, and has an odd size.
    virtual void merge_pairs(const count_vector& starts) = 0;

protected:
    ~sortable_share() = default;
};

/// A radix sort costs about as much as three passes of merging.
inline constexpr std::size_t most_runs_against_radix = 8;

/// The merge engine moves one column. So values, like too many runs, are put in order by a second sort.
inline void join_runs(sortable_share& share, column& keys, column& values, bool is_radix, count_vector starts) {
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    const std::size_t runs = starts.size() - 1;
    if (runs > 1 && (values.element_bytes != 0 || (is_radix && runs > most_runs_against_radix))) {
        keys.leave_spare();
        values.leave_spare();
        return share.sort();
    }
    while (starts.size() > 2) {
        if (starts.size() % 2 == 0) starts.push_back(starts.back());
        share.merge_pairs(starts);
        for (std::size_t i = 0; 2 * i < starts.size(); ++i) starts[i] = starts[2 * i];
        starts.resize(starts.size() / 2 + 1);
    }
}

inline void sort_shares(team& ranks, sortable_share& share, column& keys, column& values, bool is_radix) {
    const layout shares(ranks, keys.count, keys.element_bytes, values.element_bytes);
    ranks.start_changing_data();
    share.sort();

    // Without cuts, the shares stay as they are: an order that contradicts itself is promised no particular result.
    const std::optional<count_vector> sent = splitter_search(ranks, shares, share, keys.element_bytes).find();
    if (!sent) {
        keys.store();
        return values.store();
    }
    const count_vector received = ranks.transpose(*sent);
    const count_vector sent_starts = starts_of(*sent), received_starts = starts_of(received);
    transfer_plan plan;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank)
        plan.push_back({run_of(sent_starts[rank], (*sent)[rank]), run_of(received_starts[rank], received[rank])});

    share.borrow_spares();
    keys.exchange(ranks, plan);
    if (values.element_bytes != 0) values.exchange(ranks, plan);
    commit(ranks, {&keys, &values}, [&] { join_runs(share, keys, values, is_radix, received_starts); });
}

}  // namespace kiln::detail::mpi
