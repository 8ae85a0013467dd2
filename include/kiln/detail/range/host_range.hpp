// Tells host iterators from device ones, and checks the ranges that they make.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/text.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/iterator.hpp>
#include <kiln/error.hpp>

#include <boost/compute/type_traits/is_device_iterator.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>
#include <vector>

namespace kiln::detail {

template <class Iterator>
inline constexpr bool is_host_iterator = !compute::is_device_iterator<Iterator>::value;

template <class Range>
inline constexpr bool is_host_iterator<range_iterator<Range>> = false;

/// Whether a call is one on host ranges. If only some are, it is taken for one on device ranges, which rejects them.
template <class... Iterators>
inline constexpr bool are_on_host = (is_host_iterator<Iterators> && ...);

template <class Iterator>
using host_element = typename std::iterator_traits<Iterator>::value_type;

template <class Iterator>
inline constexpr bool is_random_access =
    std::is_base_of_v<std::random_access_iterator_tag, typename std::iterator_traits<Iterator>::iterator_category>;

/// C++17 cannot ask. But standard libraries make the iterators of vectors and strings, whatever their allocators, by
/// wrapping a pointer.
template <class Iterator>
inline constexpr bool wraps_pointer = false;

#if defined(__GLIBCXX__)
template <class T, class Container>
inline constexpr bool wraps_pointer<__gnu_cxx::__normal_iterator<T*, Container>> = true;
#elif defined(_LIBCPP_VERSION)
template <class T>
inline constexpr bool wraps_pointer<std::__wrap_iter<T*>> = true;
#endif

template <class Iterator>
constexpr bool is_known_contiguous() {
    using element = host_element<Iterator>;
    if constexpr (std::is_pointer_v<Iterator> || wraps_pointer<Iterator>) {
        return true;
    } else if constexpr (std::is_void_v<element> || std::is_same_v<element, bool>) {
        return false;
    } else {
        return std::is_same_v<Iterator, typename std::vector<element>::iterator> ||
               std::is_same_v<Iterator, typename std::vector<element>::const_iterator>;
    }
}

template <class Iterator>
inline constexpr bool is_contiguous = is_known_contiguous<Iterator>();

/// Whether a device can work on these ranges as they are.
template <class... Iterators>
inline constexpr bool are_transferable = ((is_contiguous<Iterators> && is_storable<host_element<Iterators>>)&&...);

/// Of a contiguous range that is not empty.
template <class Iterator>
auto* address_of(const Iterator& first) {
    return std::addressof(*first);
}

[[noreturn]] KILN_DETAIL_COLD inline void reject_call(const char* algorithm, text_parts reason) {
    throw invalid_argument(join({"kiln::", algorithm, ": ", join(reason)}));
}

inline std::size_t checked_count(const char* algorithm, const char* role, std::ptrdiff_t distance) {
    if (distance < 0) reject_call(algorithm, {"the ", role, " is reversed: it ends before it begins"});
    return static_cast<std::size_t>(distance);
}

/// A negative offset becomes one beyond any size.
template <class Offsets>
std::vector<std::uint64_t> read_offsets(const char* algorithm, Offsets first, const Offsets& last) {
    std::vector<std::uint64_t> offsets(checked_count(algorithm, "offset range", std::distance(first, last)));
    for (std::uint64_t& each : offsets) each = static_cast<std::uint64_t>(detail::to_number(*first++));
    return offsets;
}

/// Overlap can be seen only between contiguous ranges.
template <class First, class Second>
bool overlap_on_host(const First& first, std::size_t first_count, const Second& second, std::size_t second_count) {
    if constexpr (is_contiguous<First> && is_contiguous<Second>) {
        if (first_count == 0 || second_count == 0) return false;
        const auto a = reinterpret_cast<std::uintptr_t>(detail::address_of(first));
        const auto b = reinterpret_cast<std::uintptr_t>(detail::address_of(second));
        return a < b + second_count * sizeof(*second) && b < a + first_count * sizeof(*first);
    } else {
        return false;
    }
}

}  // namespace kiln::detail
