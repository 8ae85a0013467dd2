/// \file
/// Ranges of evenly spaced numbers.
#pragma once

#include <kiln/detail/language/types.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/sequence/sequence.hpp>

#include <type_traits>

namespace kiln {

/// Sets element `i` of a range to `init + i * step`. `init` defaults to 0, and `step` to 1.
///
///     kiln::vector<int> v(4);
///     kiln::sequence(v, 10, 5);
///     assert((v.to_host() == std::vector{10, 15, 20, 25}));
///
/// The elements are integers, `float`, `double`, enums or KILN_STRONG_TYPE types. `init`, `step` and `i` are converted
/// to the element's number type, and a range of integers needs an integer step. Integers wrap around. Floats round as
/// that expression does on a host without fused multiply-add, so errors do not add up.
///
/// \cost It takes one launch, which writes each element once, and no scratch.
/// \shared_errors
template <class Iterator, class Init, class Step, detail::unless_execution<Step> = 0>
void sequence(Iterator first, Iterator last, const Init& init, const Step& step, const execution& where = {}) {
    using element = detail::any_element_of<Iterator>;
    using number = detail::number_t<element>;
    constexpr bool are_numbers = detail::is_number<element> && detail::is_number<Init> && detail::is_number<Step>;
    static_assert(are_numbers,
                  "kiln::sequence: use integers, float, double or an enum, or declare the type with KILN_STRONG_TYPE");
    static_assert(!std::is_integral_v<number> || !std::is_floating_point_v<detail::number_t<Step>>,
                  "kiln::sequence: give a range of integers an integer step");

    if constexpr (are_numbers) {
        const auto start = static_cast<number>(detail::to_number(init));
        const auto stride = static_cast<number>(detail::to_number(step));
        if constexpr (detail::are_on_host<Iterator>) {
            detail::sequence_host_range(first, last, start, stride, where);
        } else {
            detail::checked_call call("sequence", where);
            const auto data = call.writes("range", first, last);
            detail::sequence_device_range(call, data.range, call.limited(data.count), start, stride);
        }
    }
}

/// \overload
template <class Iterator, class Init, detail::unless_execution<Init> = 0>
void sequence(Iterator first, Iterator last, const Init& init, const execution& where = {}) {
    kiln::sequence(first, last, init, 1, where);
}

/// \overload
template <class Iterator>
void sequence(Iterator first, Iterator last, const execution& where = {}) {
    kiln::sequence(first, last, 0, 1, where);
}

/// Does what kiln::sequence does, under the standard library's name.
///
///     kiln::vector<int> v(3);
///     kiln::iota(v, 10);
///     assert((v.to_host() == std::vector{10, 11, 12}));
///
/// \cost It takes one launch and no scratch.
/// \shared_errors
template <class Iterator, class Init>
void iota(Iterator first, Iterator last, const Init& init, const execution& where = {}) {
    kiln::sequence(first, last, init, 1, where);
}

/// \overload
template <class Iterator, class Init, class Step, detail::unless_execution<Step> = 0>
void iota(Iterator first, Iterator last, const Init& init, const Step& step, const execution& where = {}) {
    kiln::sequence(first, last, init, step, where);
}

KILN_DETAIL_TAKES_CONTAINERS(sequence, "[]")
KILN_DETAIL_TAKES_CONTAINERS(iota, "[]")

}  // namespace kiln
