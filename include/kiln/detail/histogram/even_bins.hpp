// The bin of a number, among equal bins from `low` up to `high`. A number outside those gets one beyond all bins.
#pragma once

#include <kiln/bit.hpp>
#include <kiln/detail/range/memory.hpp>
#include <kiln/functional.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace kiln::detail {

/// For integers the bin is (x - low) * bins / (high - low), exactly. It takes no division: bins / (high - low) is kept
/// as a fixed-point number, rounded up, with twice as many bits after the point as the width has. Its error times the
/// width is then too small to reach the next multiple of 1 / width.
template <class Element, class Level>
class integer_bins {
public:
    integer_bins(Level low, Level high, std::uint64_t bins)
        : low_(static_cast<std::uint64_t>(low)),
          width_(static_cast<std::uint64_t>(high) - low_),
          whole_(bins / width_) {
        std::uint64_t rest = bins % width_;
        for (std::size_t bit = 0; bit < (is_wide ? 128 : 64); ++bit) {
            const bool is_set = rest >= width_ - rest;
            rest = is_set ? rest - (width_ - rest) : 2 * rest;
            std::uint64_t& word = bit < 64 ? upper_ : lower_;
            word = 2 * word + (is_set ? 1 : 0);
        }
        if (rest != 0 && (!is_wide || ++lower_ == 0)) ++upper_;
    }

    index_expr operator()(const expr<Element>& x) const {
        const index_expr number = detail::convert<std::uint64_t>(x), distance = number - low_;
        index_expr bin = distance * whole_ + kiln::mul_hi(distance, upper_);
        if constexpr (is_wide) {
            const index_expr below = kiln::mul_hi(distance, lower_);
            bin += distance * upper_ + below < below;
        }
        // A negative number and an unsigned one of 64 bits can have the same bits.
        if constexpr (std::is_signed_v<number_t<Element>> != std::is_signed_v<Level>)
            bin |= constant<0U> - (number >> constant<63>);
        return kiln::select(distance < width_, bin, constant<UINT64_MAX>);
    }

    std::uint64_t on_host(const Element& x) const {
        const auto number = kiln::cast<std::uint64_t>(x), distance = number - low_;
        const bool has_other_sign = std::is_signed_v<number_t<Element>> != std::is_signed_v<Level> && number >> 63 != 0;
        if (distance >= width_ || has_other_sign) return UINT64_MAX;
        const std::uint64_t below = is_wide ? kiln::mul_hi(distance, lower_) : 0;
        return distance * whole_ + kiln::mul_hi(distance, upper_) + (distance * upper_ + below < below ? 1 : 0);
    }

private:
    static constexpr bool is_wide = sizeof(Level) == 8;

    std::uint64_t low_, width_, whole_, upper_ = 0, lower_ = 0;
};

/// For floats it is the same expression, in that order, so an edge that the type can hold begins its bin. All numbers
/// are first scaled by a power of two, which keeps any of them from overflowing.
template <class Element, class Real>
class floating_bins {
public:
    floating_bins(Real low, Real high, std::uint64_t bins) : low_(low), high_(high), bins_(bins) {
        constexpr int most = std::numeric_limits<Real>::max_exponent - 2;
        scale_ = std::ldexp(Real{1}, -std::clamp(std::ilogb((std::max)(std::abs(low), std::abs(high))), -most, most));
    }

    index_expr operator()(const expr<Element>& x) const {
        const expr<Real> number = detail::convert<Real>(x);
        const expr<Real> bin = position_of(number);
        return kiln::select(low_ <= number && number < high_, (kiln::min)(kiln::cast<std::uint64_t>(bin), bins_ - 1),
                            constant<UINT64_MAX>);
    }

    std::uint64_t on_host(const Element& x) const {
        const auto number = kiln::cast<Real>(x);
        if (!(low_ <= number && number < high_)) return UINT64_MAX;
        return (std::min)(static_cast<std::uint64_t>(position_of(number)), bins_ - 1);
    }

private:
    template <class Number>
    Number position_of(const Number& number) const {
        return (number * scale_ - low_ * scale_) * static_cast<Real>(bins_) / (high_ * scale_ - low_ * scale_);
    }

    Real low_, high_, scale_;
    std::uint64_t bins_;
};

}  // namespace kiln::detail
