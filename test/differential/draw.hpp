// The random choices of the differential test, and data that lies where a choice says.
#pragma once

#include <kiln/detail/sort/host_ranges.hpp>
#include <kiln/iterator.hpp>

#include "support/guarded.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>
#include <type_traits>
#include <vector>

namespace differential {

enum class range_kind { plain, strided, permuted, host };

struct dice {
    std::mt19937_64 engine;

    std::size_t below(std::size_t end) { return static_cast<std::size_t>(engine() % end); }

    /// As often of 10 as of 10^5. One in three lies next to a threshold: a power of two, as tiles and chunks are, or
    /// the size from which a device sorts host ranges.
    std::size_t size() {
        const std::size_t power = std::size_t{2} << below(18);
        if (below(3) != 0) return below(power);
        return (below(8) == 0 ? kiln::detail::least_sort_for_device : power / 2) - 1 + below(3);
    }

    /// Of either sign and any magnitude. Floats have fractions, and are finite.
    template <class T>
    std::vector<T> numbers(std::size_t count) {
        const std::size_t shift = 31 + below(32);
        std::vector<T> made(count);
        for (T& each : made) {
            each = static_cast<T>(static_cast<std::int64_t>(engine()) >> shift);
            if constexpr (std::is_floating_point_v<T>) each /= 4;
        }
        return made;
    }

    /// From few values or many, with a float's awkward ones among them.
    template <class T>
    std::vector<T> keys(std::size_t count) {
        const std::size_t shift = below(2) == 0 ? 0 : below(64);
        std::vector<T> made(count);
        for (T& each : made) each = static_cast<T>(static_cast<std::int64_t>(engine()) >> shift);
        if constexpr (std::is_floating_point_v<T>) {
            using limits = std::numeric_limits<T>;
            for (const T special : {limits::quiet_NaN(), -limits::quiet_NaN(), -limits::infinity(), -T{0}, T{0}}) {
                if (count != 0 && below(2) == 0) made[below(count)] = special;
            }
        }
        return made;
    }

    /// Whose sums are exact however they are grouped. They also come in runs.
    template <class T>
    std::vector<T> small_numbers(std::size_t count) {
        const std::size_t run = 1 + size() / 100;
        std::vector<T> made(count);
        for (std::size_t i = 0; i < count; ++i)
            made[i] = i != 0 && below(run) != 0 ? made[i - 1] : static_cast<T>(below(16));
        return made;
    }
};

/// A range of the kind, within a buffer whose other elements must not change.
template <class T, range_kind Kind>
class placed {
public:
    placed(const std::vector<T>& values, dice& random, const boost::compute::command_queue& queue)
        : stride_(Kind == range_kind::plain ? 1 : 1 + random.below(3)),
          places_(draw_places(values.size(), random)),
          map_(places_, random.below(5), queue),
          memory_(spread(values), random.below(20), queue) {}

    auto begin() const {
        if constexpr (Kind == range_kind::plain) {
            return memory_.begin();
        } else if constexpr (Kind == range_kind::strided) {
            return kiln::make_strided_iterator(memory_.begin(), static_cast<std::ptrdiff_t>(stride_));
        } else {
            return kiln::make_permutation_iterator(memory_.begin(), map_.begin());
        }
    }

    auto end() const { return begin() + static_cast<std::ptrdiff_t>(places_.size()); }

    boost::test_tools::predicate_result holds(const std::vector<T>& expected) const {
        return memory_.holds(spread(expected));
    }

private:
    std::vector<std::uint32_t> draw_places(std::size_t count, dice& random) const {
        std::vector<std::uint32_t> places(count);
        for (std::size_t i = 0; i < count; ++i) places[i] = static_cast<std::uint32_t>(i * stride_);
        if (Kind == range_kind::permuted) std::shuffle(places.begin(), places.end(), random.engine);
        return places;
    }

    std::vector<T> spread(const std::vector<T>& values) const {
        std::vector<T> all(places_.size() * stride_, T{99});
        for (std::size_t i = 0; i < places_.size(); ++i) all[places_[i]] = values.at(i);
        return all;
    }

    std::size_t stride_;
    std::vector<std::uint32_t> places_;
    support::guarded<std::uint32_t> map_;
    support::guarded<T> memory_;
};

template <class T>
class placed<T, range_kind::host> {
public:
    placed(const std::vector<T>& values, dice& random, const boost::compute::command_queue& /*queue*/)
        : margin_(1 + random.below(20)), memory_(with_margins(values)) {}

    T* begin() const { return memory_.data() + margin_; }
    T* end() const { return memory_.data() + (memory_.size() - margin_); }

    bool holds(const std::vector<T>& expected) const {
        const std::vector<T> all = with_margins(expected);
        return all.size() == memory_.size() && std::memcmp(all.data(), memory_.data(), all.size() * sizeof(T)) == 0;
    }

private:
    std::vector<T> with_margins(const std::vector<T>& values) const {
        std::vector<T> all(values.size() + 2 * margin_, T{99});
        std::copy(values.begin(), values.end(), &all[margin_]);
        return all;
    }

    std::size_t margin_;
    mutable std::vector<T> memory_;  // written through a const range, as a buffer is
};

}  // namespace differential
