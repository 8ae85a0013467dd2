// Inputs for calls under kiln::on(queue).limit().
#pragma once

#include <kiln/kiln.hpp>

#include "support/primitives.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace support {

using numbers = std::vector<std::uint32_t>;

/// An input whose elements past the limit would change any result, and an output of the same length.
struct limited_input {
    limited_input(numbers given, std::int64_t limit)
        : all(std::move(given)),
          size(std::clamp<std::ptrdiff_t>(limit, 0, static_cast<std::ptrdiff_t>(all.size()))),
          count({limit}) {}

    numbers all;
    std::ptrdiff_t size;
    guarded<std::int64_t> count;
    numbers live{all.begin(), all.begin() + size};
    numbers blank = numbers(all.size(), 77);
    guarded<std::uint32_t> data{all}, output{blank, 1};
    guarded<std::int64_t> result{{-5}};
    kiln::execution where = kiln::on(queue()).limit(count.begin());

    auto into() const { return where.into(result.begin()); }
    std::ptrdiff_t found() const { return result.to_host()[0]; }
};

inline void for_each_limit(const std::vector<std::size_t>& capacities, const std::function<numbers(std::size_t)>& make,
                           const std::function<void(limited_input&)>& check) {
    for (const std::size_t capacity : capacities) {
        const auto most = static_cast<std::int64_t>(capacity);
        for (const std::int64_t limit : std::vector<std::int64_t>{-1, 1, 2, most / 7, most / 2 + 1, most + 9}) {
            BOOST_TEST_CONTEXT(limit << " of " << capacity) {
                limited_input input(make(capacity), limit);
                check(input);
            }
        }
    }
    kiln::finish(queue());
}

inline void for_each_limit(const std::function<numbers(std::size_t)>& make,
                           const std::function<void(limited_input&)>& check) {
    for_each_limit({1, is_emulated() ? 300U : 150001U}, make, check);
}

inline numbers random_numbers(std::size_t size) { return random_bits<std::uint32_t>(size); }

}  // namespace support
