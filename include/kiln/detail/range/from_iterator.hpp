// Turns any device iterator, Kiln's or Boost.Compute's, into the range that starts at it.
#pragma once

#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/composed.hpp>
#include <kiln/detail/range/computed.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/iterator.hpp>
#include <kiln/detail/range/memory.hpp>
#include <kiln/functional.hpp>

#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/memory/svm_ptr.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <tuple>
#include <type_traits>

// These are only declared, since a program that uses one has included it.
namespace boost::iterators {
template <class Iterator>
class reverse_iterator;
}

namespace boost::compute {
template <class T>
class counting_iterator;
template <class T>
class constant_iterator;
template <class Iterator, class Function>
class transform_iterator;
template <class Iterators>
class zip_iterator;
template <class Elements, class Map>
class permutation_iterator;
template <class Iterator>
class strided_iterator;
template <class T>
class constant_buffer_iterator;
template <class Function>
class function_input_iterator;
class discard_iterator;
namespace detail {
template <class T>
class device_ptr;
template <class Iterator, std::size_t Size>
class swizzle_iterator;
}  // namespace detail
}  // namespace boost::compute

namespace kiln::detail {

/// Picks the lanes that a swizzle such as "zx" names.
template <class Result, std::size_t Size>
struct swizzle {
    explicit swizzle(std::string_view names) {
        for (std::size_t i = 0; i < Size; ++i) {
            lanes[i] = names.size() == Size ? std::string_view("xyzw").find(names[i]) : std::string_view::npos;
            if (lanes[i] == std::string_view::npos)
                throw invalid_argument("kiln: name each lane of a swizzle as x, y, z or w");
        }
    }

    template <class Vector>
    auto operator()(const Vector& all) const {
        if constexpr (Size == 1) {
            return all[lanes[0]];
        } else {
            return std::apply([&](auto... lane) { return kiln::make<Result>(all[lane]...); }, lanes);
        }
    }

    std::array<std::size_t, Size> lanes{};
};

// This is a struct so that its overloads all see each other. Where an iterator keeps a part private, the expression
// that its operator[] builds has it in the open. NOLINTBEGIN(misc-no-recursion): each level has its own type
struct range_maker {
    template <class Iterator>
    static auto from(const Iterator& it) {
        if constexpr (std::is_same_v<Iterator, compute::discard_iterator>) {
            return discard_range{{it - Iterator()}};
        } else {
            static_assert(!is_host_iterator<Iterator>,
                          "kiln: this call needs a device iterator here. Copy host data to a kiln::vector or a "
                          "Boost.Compute vector first");
            static_assert(is_host_iterator<Iterator>,
                          "kiln: this iterator wraps a device iterator in a way that Kiln does not know. Pass the "
                          "device iterator itself, or wrap it with one of the kiln::make_..._iterator functions");
            return buffer_range<int>{};
        }
    }

    template <class Range>
    static Range from(const range_iterator<Range>& it) {
        return it.range();
    }

    template <class T>
    static buffer_range<std::remove_cv_t<T>> from(const compute::buffer_iterator<T>& it) {
        return {{it.get_buffer().get(), nullptr, it.get_index(), sizeof(T)}};
    }

    template <class T>
    static buffer_range<std::remove_cv_t<T>> from(const compute::constant_buffer_iterator<T>& it) {
        return {{it.get_buffer().get(), nullptr, it.get_index(), sizeof(T)}};
    }

    template <class T>
    static buffer_range<T> from(const compute::detail::device_ptr<T>& pointer) {
        return {{pointer.get_buffer().get(), nullptr, pointer.get_index(), sizeof(T)}};
    }

    template <class T>
    static memory_range<T, false> from(const compute::svm_ptr<T>& pointer) {
        return {{pointer.get(), pointer.get_context().get(), 0, sizeof(T)}};
    }

    template <class T>
    static auto from(const compute::counting_iterator<T>& it) {
        return counting_range<T>(it[0].m_init);
    }

    template <class T>
    static auto from(const compute::constant_iterator<T>& it) {
        return constant_range<T>(it[0].value(), static_cast<std::ptrdiff_t>(it.get_index()));
    }

    template <class Iterator, class Function>
    static auto from(const compute::transform_iterator<Iterator, Function>& it) {
        return transform_range(from(it.base()), it[0].m_transform_expr);
    }

    template <class Iterator, std::size_t Size>
    static auto from(const compute::detail::swizzle_iterator<Iterator, Size>& it) {
        using result = typename compute::detail::swizzle_iterator<Iterator, Size>::value_type;
        return transform_range(from(it.base()), swizzle<result, Size>(it[0].m_components));
    }

    template <class Iterators>
    static auto from(const compute::zip_iterator<Iterators>& it) {
        return std::apply([](const auto&... part) { return zip(part...); }, detail::tie_parts(it.get_iterator_tuple()));
    }

    template <class Elements, class Map>
    static auto from(const compute::permutation_iterator<Elements, Map>& it) {
        return permutation(it.base(), it[0].m_index_iter);
    }

    template <class Iterator>
    static auto from(const compute::strided_iterator<Iterator>& it) {
        return strided_range(from(it.base()), it[0].m_stride);
    }

    template <class Function>
    static auto from(const compute::function_input_iterator<Function>& it) {
        return generated_range<Function>(it[0].m_function, static_cast<std::ptrdiff_t>(it.get_index()));
    }

    template <class Iterator>
    static auto from(const std::reverse_iterator<Iterator>& it) {
        return reversed(it.base());
    }

    template <class Iterator>
    static auto from(const boost::iterators::reverse_iterator<Iterator>& it) {
        return reversed(it.base());
    }

    template <class Iterator>
    static auto from(const std::move_iterator<Iterator>& it) {
        return from(it.base());
    }

    template <class Iterator>
    static auto reversed(const Iterator& end) {
        return reversed_range<decltype(from(end))>{from(end)};
    }

    template <class... Iterators>
    static auto zip(const Iterators&... parts) {
        return zip_range<decltype(from(parts))...>{{from(parts)...}};
    }

    template <class Elements, class Map>
    static auto permutation(const Elements& elements, const Map& map) {
        return permutation_range<decltype(from(elements)), decltype(from(map))>{from(elements), from(map)};
    }
};
// NOLINTEND(misc-no-recursion)

template <class Iterator>
auto as_range(const Iterator& it) {
    return range_maker::from(it);
}

template <class Iterator>
using range_of = decltype(detail::as_range(std::declval<const Iterator&>()));

template <class Iterator>
using element_of = typename range_of<Iterator>::value_type;

template <class Iterator>
auto element_holder() {
    if constexpr (is_host_iterator<Iterator>) {
        return type_holder<host_element<Iterator>>{};
    } else {
        return type_holder<element_of<Iterator>>{};
    }
}

/// The element of a host range or of a device range.
template <class Iterator>
using any_element_of = typename decltype(detail::element_holder<Iterator>())::type;

template <class Iterator>
Iterator advanced(Iterator it, std::uint64_t distance) {
    return it + static_cast<std::ptrdiff_t>(distance);
}

/// Returns last - first, as the iterators' own library counts it, after making sure that they are of one buffer.
template <class Iterator>
std::ptrdiff_t distance_between(const Iterator& first, Iterator last) {
    detail::as_range(first).distance_to(detail::as_range(last));
    return last - first;
}

/// The difference of two reverse iterators subtracts const iterators, which not all of Boost.Compute's allow.
template <class Iterator>
std::ptrdiff_t distance_between(const std::reverse_iterator<Iterator>& first, std::reverse_iterator<Iterator> last) {
    detail::as_range(first).distance_to(detail::as_range(last));
    return detail::distance_between(last.base(), first.base());
}

}  // namespace kiln::detail
