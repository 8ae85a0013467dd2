// Where each rank's share lies in the joined range.
#pragma once

#include <kiln/detail/mpi/team.hpp>
#include <kiln/detail/text.hpp>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <vector>

namespace kiln::detail::mpi {

/// Returns the sums of the counts before each one, and then the sum of all.
inline count_vector starts_of(const count_vector& counts) {
    count_vector starts(counts.size() + 1);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    return starts;
}

inline std::uint64_t hash_text(std::uint64_t hash, std::string_view text) {
    for (const char letter : text) hash = mix(hash, static_cast<unsigned char>(letter));
    return mix(hash, text.size());
}

class layout {
public:
    /// This is the first operation of each call. So it also checks that all ranks are in the same call, with types of
    /// the same sizes, without which their messages would not match.
    layout(team& ranks, std::size_t count, std::size_t bytes, std::size_t other_bytes = 0) {
        struct share {
            std::uint64_t count, signature;
        };
        const share own{count, hash_text(mix(mix(1, bytes), other_bytes), ranks.algorithm())};
        const std::vector<share> shares = ranks.gather(&own);
        count_vector counts;
        for (const share& each : shares) {
            if (each.signature != own.signature)
                ranks.reject({"rank ", decimal(counts.size()), " makes another call, or has another element type"});
            counts.push_back(each.count);
        }
        starts_ = starts_of(counts);
    }

    std::uint64_t start(std::size_t rank) const { return starts_[rank]; }
    std::uint64_t end(std::size_t rank) const { return starts_[rank + 1]; }
    std::size_t count(std::size_t rank) const { return static_cast<std::size_t>(end(rank) - start(rank)); }
    std::uint64_t total() const { return starts_.back(); }

private:
    count_vector starts_;
};

}  // namespace kiln::detail::mpi
