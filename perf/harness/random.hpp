// Random data is a function of the index, so that it is the same on every machine and for any number of threads.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace perf {

/// Returns output `index` of SplitMix64 (Steele, Lea and Flood, 2014). It is one-to-one, so it serves as a hash too.
inline std::uint64_t scramble(std::uint64_t index) {
    std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/// Returns a number that is uniform over [0, 1).
inline double fraction(std::uint64_t index) { return static_cast<double>(scramble(index) >> 11) * 0x1p-53; }

/// Takes the bits as a signed number, and scales that to [-1, 1].
template <class T>
T signed_fraction(std::uint64_t bits) {
    return static_cast<T>(static_cast<std::int64_t>(bits)) / static_cast<T>(std::numeric_limits<std::int64_t>::max());
}

template <class T>
std::uint64_t bits_of(T value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(value));
    return bits;
}

/// Returns a number that is uniform over all values of an integer type, or over [-1, 1] for a floating one. It is never
/// NaN or -0, which libraries order differently.
template <class T>
T uniform(std::uint64_t index) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(scramble(index));
    } else {
        return signed_fraction<T>(scramble(index));
    }
}

}  // namespace perf
