// A stable radix sort on the calling thread, a byte at a time from the lowest. It beats comparison sorts from a few
// hundred keys, and devices until their launches and transfers have paid off.
#pragma once

#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/types.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// Returns an unsigned number of the same order, as language/ordered_key.hpp makes it on the device.
template <class T>
unsigned_of<sizeof(T)> ordered_bits_on_host(const T& value) {
    using number = number_t<T>;
    using bits = unsigned_of<sizeof(T)>;
    constexpr bits sign = bits{1} << (8 * sizeof(T) - 1);
    bits raw = 0;
    std::memcpy(&raw, std::addressof(value), sizeof(T));
    if constexpr (std::is_floating_point_v<number>) {
        constexpr bits infinity = sign - (bits{1} << (std::numeric_limits<number>::digits - 1));
        const bits negative = bits{0} - (raw >> (8 * sizeof(T) - 1));
        return (raw & ~sign) > infinity ? ~bits{0} : (raw ^ (negative | sign)) - negative;
    } else {
        return std::is_signed_v<number> ? static_cast<bits>(raw ^ sign) : raw;
    }
}

/// This also takes pairs and tuples, which are not trivially copyable, without a warning.
inline void copy_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

using digit_counts = std::array<std::size_t, 256>;

/// It takes everything by value, so that the compiler need not fear that a store changes any of it.
template <class Record, class DigitOf>
void distribute(const Record* from, Record* to, std::size_t count, const digit_counts& counts, DigitOf digit_of) {
    std::array<Record*, 256> next;
    for (std::size_t digit = 0; digit < next.size(); to += counts[digit++]) next[digit] = to;
    for (const Record* const end = from + count; from != end; ++from) {
        copy_bytes(next[digit_of(*from)]++, from, sizeof(Record));
    }
}

/// Returns memory in which no record is constructed, or null.
template <class Record>
auto room_for(std::size_t count) {
    struct alignas(Record) slot {
        std::array<char, sizeof(Record)> bytes;
    };
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would clear it
    return std::unique_ptr<slot[]>(new (std::nothrow) slot[count]);
}

/// Sorts by the unsigned number bits_of(record). Does nothing and returns false if there is no memory for a copy.
template <class Record, class BitsOf>
bool radix_sort_on_host(Record* records, std::size_t count, const BitsOf& bits_of) {
    const auto copy = detail::room_for<Record>(count);
    if (copy == nullptr) return false;

    constexpr std::size_t digits = sizeof(bits_of(*records));
    const auto digit_of = [bits_of](const Record& record, std::size_t pass) {
        return static_cast<std::size_t>(bits_of(record) >> (8 * pass)) & 0xff;
    };
    std::array<digit_counts, digits> counts{};
    for (std::size_t i = 0; i < count; ++i) {
        detail::for_each_number<digits>([&](auto pass) { ++counts[pass][digit_of(records[i], pass)]; });
    }

    Record* from = records;
    auto* to = reinterpret_cast<Record*>(copy.get());
    detail::for_each_number<digits>([&](auto pass) {
        if (counts[pass][digit_of(*from, pass)] == count) return;  // All keys have this digit.
        detail::distribute(from, to, count, counts[pass], [=](const Record& record) { return digit_of(record, pass); });
        std::swap(from, to);
    });
    if (from != records) copy_bytes(records, from, count * sizeof(Record));
    return true;
}

}  // namespace kiln::detail
