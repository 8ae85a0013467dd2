/// \file
/// Access to ranges by index, from inside a lambda.
#pragma once

#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/range/from_iterator.hpp>
#include <kiln/detail/range/indexed.hpp>
#include <kiln/error.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

inline std::size_t checked_view_size(std::ptrdiff_t size, std::size_t capacity) {
    if (size < 0) throw invalid_argument("kiln: a range is reversed: it ends before it begins");
    if (static_cast<std::size_t>(size) > capacity)
        throw invalid_argument("kiln: a range has more elements than its buffer holds");
    return static_cast<std::size_t>(size);
}

/// A view or a span of elements in a row.
template <class T, bool IsWritable>
class array_view {
    static_assert(is_storable<T>, "kiln: keep only trivially copyable types in device memory");

public:
    using value_type = T;
    static constexpr bool is_writable = IsWritable;

    array_view(const device_memory& memory, std::size_t size, bool is_on_host)
        : elements_(memory, size, is_on_host, IsWritable), buffer_(is_on_host ? nullptr : memory.buffer()) {}

    std::size_t size() const { return elements_.size; }

    /// This is the range for kiln::launch.
    memory_range<T, false> range() const {
        if (elements_.is_on_host) throw invalid_argument("kiln::launch: a view or a span must be of device memory");
        return {elements_.memory};
    }

    /// The same elements, where an index out of range is undefined behaviour on a device.
    array_view unchecked() const {
        array_view result = *this;
        result.elements_.is_checked = false;
        return result;
    }

    template <class Index>
    decltype(auto) operator[](const Index& index) const {
        const location at = locate(index);
        if constexpr (IsWritable) {
            return detail::reference_to<T>(at);
        } else if constexpr (moves_as_bits) {
            return recording_trace != nullptr ? expr<T>(read_at(at, element)) : expr<T>(at);
        } else {
            return detail::read_element<T>(at);
        }
    }

private:
    /// A double that is only moved or sorted needs no fp64.
    static constexpr bool moves_as_bits = std::is_same_v<number_t<T>, double> && !IsWritable;
    static constexpr device_type element = moves_as_bits ? raw_type(sizeof(T)) : variable_type<T>;

    template <class Index>
    location locate(const Index& index) const {
        check_index<Index>();
        trace* const record = recording_trace;
        if (record == nullptr) return elements_.locate_on_host(detail::number_on_host<std::uint64_t>(index));
        return elements_.locate(*record, element,
                                elements_.is_short() ? detail::number_node<narrow_index_t<Index>>(*record, index)
                                                     : detail::number_node<std::uint64_t>(*record, index),
                                std::is_signed_v<number_t<plain_t<Index>>>);
    }

    indexed_memory elements_;
    compute::buffer buffer_;
};

/// A view of a composed or computed range.
template <class Range>
class range_view {
public:
    using value_type = typename Range::value_type;
    static constexpr bool is_writable = false;

    range_view(Range range, std::size_t size) : range_(std::move(range)), size_(size) {}

    std::size_t size() const { return size_; }
    const Range& range() const { return range_; }

    template <class Index>
    expr<value_type> operator[](const Index& index) const {
        if (recording_trace == nullptr) refuse_index_on_host();
        if (memory_list* const list = recording_trace->memory) {
            extent all{size_};
            all.is_indexed = true;
            range_.list_memory(*list, all);
        }
        return detail::load_within(range_, size_, detail::to_index(index));
    }

private:
    Range range_;
    std::size_t size_;
};

template <class T>
inline constexpr bool is_view_or_span = false;

template <class T, bool IsWritable>
inline constexpr bool is_view_or_span<array_view<T, IsWritable>> = true;

template <class Range>
inline constexpr bool is_view_or_span<range_view<Range>> = true;

template <class Range>
inline constexpr bool is_in_a_row = false;

template <class T, bool IsBuffer>
inline constexpr bool is_in_a_row<memory_range<T, IsBuffer>> = true;

template <bool IsWritable, class Iterator>
auto make_view(const Iterator& first, const Iterator& last) {
    if constexpr (is_host_iterator<Iterator>) {
        using element = host_element<Iterator>;
        using reference = typename std::iterator_traits<Iterator>::reference;
        static_assert(is_contiguous<Iterator>, "kiln: a view or a span of host memory needs an array or a std::vector");
        static_assert(!IsWritable || !std::is_const_v<std::remove_reference_t<reference>>,
                      "kiln::span: these elements are const. Read them through a kiln::view");
        const std::size_t size = checked_view_size(std::distance(first, last), unbounded);
        void* const data = size == 0 ? nullptr : const_cast<element*>(std::addressof(*first));
        return array_view<element, IsWritable>({data, nullptr, 0, sizeof(element)}, size, true);
    } else {
        auto range = detail::as_range(first);
        const std::size_t size = checked_view_size(detail::distance_between(first, last), range.capacity());
        if constexpr (is_in_a_row<decltype(range)>) {
            return array_view<element_of<Iterator>, IsWritable>(range.memory, size, false);
        } else {
            static_assert(!IsWritable, "kiln::span: pass elements in a row. For a zip, capture a span of each part");
            return range_view(std::move(range), size);
        }
    }
}

template <bool IsWritable, class Container>
auto make_view(Container&& container) {
    static_assert(std::is_lvalue_reference_v<Container> || !is_host_iterator<decltype(std::begin(container))>,
                  "kiln: a view or a span does not keep host memory alive. Give the container a name");
    return detail::make_view<IsWritable>(std::begin(container), std::end(container));
}

}  // namespace detail

/// Returns a view of a device range of any kind, which a lambda can capture and read by index.
///
///     kiln::vector<int> table{10, 20, 30}, v{2, 0, 9};
///     kiln::transform(v, v, [at = kiln::view(table)](auto i) { return at[i]; });
///     assert((v.to_host() == std::vector{30, 10, 0}));
///
/// The index is an integer, an enum or a KILN_STRONG_TYPE id. One that is out of range reads zero bytes. `size()` gives
/// the number of elements. A view of a container or of buffer iterators keeps that buffer alive, so the container may
/// be a temporary. A view can be indexed only while Kiln runs the lambda. It also takes a host array, for
/// kiln::for_each_index with kiln::on_host.
///
/// \cost Each access takes a comparison. For elements in a row, `unchecked()` returns a view that leaves that out, and
/// an index out of range is then undefined behaviour.
/// \errors It throws kiln::invalid_argument for a range that is reversed or leaves its buffer.
template <class Iterator>
auto view(const Iterator& first, const Iterator& last) {
    return detail::make_view<false>(first, last);
}

/// Returns a view of anything that has `begin()` and `end()`.
template <class Container>
auto view(Container&& container) {
    if constexpr (std::is_lvalue_reference_v<Container>) {
        return detail::make_view<false>(std::as_const(container));
    } else {
        return detail::make_view<false>(static_cast<const Container&&>(container));
    }
}

/// Returns a kiln::view of elements in a row, through which a lambda can write too. An index that is out of range
/// writes nothing. Views and spans may overlap each other, and a lambda sees its own writes in their order.
///
///     kiln::vector<int> v{1, 2, 3};
///     kiln::for_each_index(3, [out = kiln::span(v)](auto i) { out[i] *= 2; });
///     assert((v.to_host() == std::vector{2, 4, 6}));
template <class Iterator>
auto span(const Iterator& first, const Iterator& last) {
    return detail::make_view<true>(first, last);
}

/// Returns a span of anything that has `begin()` and `end()`.
template <class Container>
auto span(Container&& container) {
    return detail::make_view<true>(std::forward<Container>(container));
}

}  // namespace kiln
