/// \file
/// A sort key that is some of an integer's bits.
#pragma once

#include <kiln/by.hpp>
#include <kiln/detail/language/expr.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace kiln {

/// A key that is some of an integer's bits. A sort by it looks at those alone, wherever they start.
///
///     kiln::vector<int> v{0x21, 0x13, 0x32};
///     kiln::sort(v, kiln::by(kiln::bit_range(0, 4)));
///     assert((v.to_host() == std::vector{0x21, 0x32, 0x13}));
///
/// The bits are read as an unsigned number, and any beyond the integer's width as zeros.
///
/// \cost A sort by 16 bits or fewer is faster than one by the whole integer. Another range needs no build.
class bit_range {
public:
    /// Takes the bits from `begin` up to `end`, where 0 is the lowest.
    ///
    /// \errors It throws kiln::invalid_argument unless `0 <= begin <= end <= 64`.
    bit_range(int begin, int end) : begin_(static_cast<unsigned>(begin)), end_(static_cast<unsigned>(end)) {
        if (0 <= begin && begin <= end && end <= 64) return;
        throw invalid_argument(detail::join({"kiln::bit_range: the bits from ", std::to_string(begin), " up to ",
                                             std::to_string(end), " are no range within 0 to 64"}));
    }

    /// The number of bits.
    std::size_t size() const { return end_ - begin_; }

    /// Returns those bits of an integer, an enum or an id.
    template <class Integer>
    auto operator()(const Integer& integer) const {
        using number = detail::number_t<detail::plain_t<Integer>>;
        static_assert(std::is_integral_v<number>, "kiln::bit_range: sort integers, enums or ids by it");
        using bits = detail::unsigned_of<sizeof(number)>;
        constexpr unsigned width = 8 * sizeof(bits);
        const unsigned kept = (std::min)(end_, width) - (std::min)(begin_, width);
        const auto shift = static_cast<bits>(begin_ % width);
        const auto mask = static_cast<bits>(kept == 0 ? 0 : UINT64_MAX >> (64 - kept));
        const auto flip = static_cast<bits>(is_descending_ ? mask : 0);
        const auto natively = [](bits all, bits down, bits keep, bits invert) { return (all >> down & keep) ^ invert; };
        return detail::built_in<bits, bits>("($0 >> $1 & $2) ^ $3", natively, integer, shift, mask, flip);
    }

    friend bit_range descending(bit_range range);

private:
    unsigned begin_, end_;
    bool is_descending_ = false;
};

/// Returns the same bits as a key of the opposite order.
inline bit_range descending(bit_range range) {
    range.is_descending_ = !range.is_descending_;
    return range;
}

}  // namespace kiln
