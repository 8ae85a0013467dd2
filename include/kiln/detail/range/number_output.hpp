// Erases an output of counts or indices, which an algorithm can write as a plain buffer whatever the sign of its type.
#pragma once

#include <kiln/detail/range/any_range.hpp>

#include <type_traits>

namespace kiln::detail {

/// The values are of the type From. The result refers to `range`.
template <class From, class Range>
any_range erase_number_output(const Range& range) {
    using number = number_t<typename Range::value_type>;
    if constexpr (is_plain<Range> && std::is_integral_v<number> && std::is_integral_v<From> &&
                  sizeof(typename Range::value_type) == sizeof(From)) {
        return plain_range(range.memory);
    } else {
        return detail::erase_output<From>(range);
    }
}

}  // namespace kiln::detail
