// Finds where to cut each rank's sorted share, so that every rank receives exactly as many elements as it has.
//
// Equal keys are ordered by rank and then by index. That is the order of a stable sort, and in it no two elements tie,
// so an exact cut exists even if all keys are equal.
//
// Each boundary between two ranks has a window in every share, within which its cut must lie. A round draws pivots
// evenly from each boundary's windows, and the ranks count their elements before each pivot. The two pivots nearest the
// boundary become the ends of its windows. With k pivots those shrink by about k / 2, whatever the keys are. This is a
// quickselect with many pivots, for all boundaries at once, and it uses nothing but the comparison.
#pragma once

#include <kiln/detail/mpi/layout.hpp>
#include <kiln/detail/mpi/team.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace kiln::detail::mpi {

/// A rank's sorted keys, on the device or on the host. Neither function is called if there are none.
class sorted_keys {
public:
    /// Returns the keys at these indices.
    virtual byte_vector pick(const count_vector& indices) = 0;

    /// Returns each pivot's lower bound, or its upper bound where `follows_equals` is 1.
    virtual count_vector bounds_of(const byte_vector& pivots, const byte_vector& follows_equals) = 0;

protected:
    ~sorted_keys() = default;
};

class splitter_search {
public:
    splitter_search(team& ranks, const layout& shares, sorted_keys& keys, std::size_t key_bytes)
        : ranks_(ranks), keys_(keys), key_bytes_(key_bytes), count_(shares.count(ranks.rank())) {
        for (std::size_t rank = 1; rank < ranks.size(); ++rank)
            boundaries_.push_back({shares.start(rank), {0, 0}, {count_, shares.total()}});
    }

    /// Returns how many of this rank's elements go to each rank. If the order contradicts itself, there may be no such
    /// cuts, and then every rank gets nothing.
    std::optional<count_vector> find() {
        const auto is_open = [](const boundary& each) { return each.is_open(); };
        for (std::uint64_t round = 0; std::any_of(boundaries_.begin(), boundaries_.end(), is_open); ++round) {
            const std::vector<pivot> pivots = draw_pivots(round);
            const count_vector own = count_before(pivots);
            count_vector all = own;
            all.push_back(contradictions_);
            ranks_.sum(all);
            if (all.back() != 0) return std::nullopt;
            for (std::size_t i = 0; i < pivots.size(); ++i) pivots[i].narrow({own[i], all[i]});
            for (boundary& each : boundaries_) keep_in_order(each.low.own, each.high.own);
        }
        return sizes_between_cuts();
    }

private:
    /// A place in the sorted order, as the number of elements before it: those of this rank, and those of all.
    struct cut {
        std::uint64_t own, all;
    };

    struct boundary {
        std::uint64_t target;  // This many elements of all ranks go before it.
        cut low, high;

        bool is_open() const { return low.all < target && target < high.all; }
    };

    struct pivot {
        boundary* bounded;
        enum { lower_rank, this_rank, higher_rank } owner;
        std::uint64_t index;  // This counts only if this rank is the owner.

        void narrow(const cut& before) const {
            if (before.all >= bounded->target) {
                if (before.all < bounded->high.all) bounded->high = before;
            } else if (before.all >= bounded->low.all) {
                bounded->low = {before.own + (owner == this_rank ? 1 : 0), before.all + 1};
            }
        }
    };

    /// More pivots save rounds, which pays until their bytes cost more than a round's latency.
    std::uint64_t pivots_per_boundary() const { return std::clamp<std::uint64_t>(4096 / ranks_.size(), 16, 256); }

    /// Lays a boundary's windows end to end, divides them into equal strata, and takes a random element of each. All
    /// ranks draw the same numbers.
    std::vector<pivot> draw_pivots(std::uint64_t round) {
        count_vector sizes;
        for (const boundary& each : boundaries_) sizes.push_back(each.high.own - each.low.own);
        const count_vector starts = ranks_.sum_of_lower_ranks(sizes);

        std::vector<pivot> pivots;
        for (std::size_t i = 0; i < boundaries_.size(); ++i) {
            boundary& each = boundaries_[i];
            if (!each.is_open()) continue;
            const std::uint64_t candidates = each.high.all - each.low.all;
            const std::uint64_t strata = (std::min)(candidates, pivots_per_boundary());
            for (std::uint64_t stratum = 0, first = 0; stratum < strata; ++stratum) {
                const std::uint64_t size = (candidates - first) / (strata - stratum);
                const std::uint64_t drawn = first + mix(mix(1, round), pivots.size()) % size;
                first += size;
                if (drawn < starts[i]) {
                    pivots.push_back({&each, pivot::lower_rank, 0});
                } else if (drawn < starts[i] + sizes[i]) {
                    pivots.push_back({&each, pivot::this_rank, each.low.own + drawn - starts[i]});
                } else {
                    pivots.push_back({&each, pivot::higher_rank, 0});
                }
            }
        }
        return pivots;
    }

    /// Each owner gives its pivots' keys, and all others give zeros.
    byte_vector share_keys(const std::vector<pivot>& pivots) {
        count_vector indices;
        for (const pivot& each : pivots) indices.push_back(each.index);
        byte_vector keys = count_ == 0 ? byte_vector(pivots.size() * key_bytes_) : keys_.pick(indices);
        for (std::size_t i = 0; i < pivots.size(); ++i) {
            if (pivots[i].owner != pivot::this_rank) std::fill_n(&keys[i * key_bytes_], key_bytes_, 0);
        }
        ranks_.overlay(keys);
        return keys;
    }

    count_vector count_before(const std::vector<pivot>& pivots) {
        const byte_vector keys = share_keys(pivots);
        byte_vector follows_equals;
        for (const pivot& each : pivots) follows_equals.push_back(each.owner == pivot::higher_rank ? 1 : 0);
        count_vector counts = count_ == 0 ? count_vector(pivots.size()) : keys_.bounds_of(keys, follows_equals);
        for (std::size_t i = 0; i < pivots.size(); ++i) {
            const pivot& each = pivots[i];
            counts[i] = each.owner == pivot::this_rank
                            ? each.index
                            : std::clamp(counts[i], each.bounded->low.own, each.bounded->high.own);
        }
        return counts;
    }

    std::optional<count_vector> sizes_between_cuts() {
        count_vector sizes;
        std::uint64_t previous = 0;
        for (const boundary& each : boundaries_) {
            std::uint64_t next = each.low.all == each.target ? each.low.own : each.high.own;
            keep_in_order(previous, next);
            sizes.push_back(next - previous);
            previous = next;
        }
        sizes.push_back(count_ - previous);
        count_vector contradictions{contradictions_};
        ranks_.sum(contradictions);
        if (contradictions[0] != 0) return std::nullopt;
        return sizes;
    }

    /// Under a strict weak order, two cuts never cross.
    void keep_in_order(std::uint64_t earlier, std::uint64_t& later) {
        if (earlier <= later) return;
        later = earlier;
        ++contradictions_;
    }

    team& ranks_;
    sorted_keys& keys_;
    std::size_t key_bytes_;
    std::uint64_t count_;
    std::vector<boundary> boundaries_;
    std::uint64_t contradictions_ = 0;
};

}  // namespace kiln::detail::mpi
