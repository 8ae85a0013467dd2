// These loops run on all cores, so that making and checking 2^28 elements takes no longer than measuring them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace perf {

/// Splits [0, count) into a chunk for each core, and adds up sum_chunk(first, last) of each. It is not a template,
/// because std::async is slow to compile for every loop and element type.
std::uint64_t sum_chunks(std::size_t count, const std::function<std::uint64_t(std::size_t, std::size_t)>& sum_chunk);

/// Returns term(0) + ... + term(count - 1), modulo 2^64.
template <class Term>
std::uint64_t parallel_sum(std::size_t count, const Term& term) {
    return sum_chunks(count, [&term](std::size_t first, std::size_t last) {
        std::uint64_t sum = 0;
        for (std::size_t i = first; i < last; ++i) sum += static_cast<std::uint64_t>(term(i));
        return sum;
    });
}

template <class Body>
void parallel_for(std::size_t count, const Body& body) {
    parallel_sum(count, [&body](std::size_t i) {
        body(i);
        return 0U;
    });
}

}  // namespace perf
