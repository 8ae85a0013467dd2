/// \file
/// Ranges that are computed or rearranged as they are read. They compose with each other and with Boost.Compute's
/// iterators, and every algorithm takes them. The names and arguments are Boost.Compute's.
///
///     const auto numbers = kiln::make_counting_iterator(1);
///     const auto squares = kiln::make_transform_iterator(numbers, [](auto x) { return x * x; });
///     assert(kiln::accumulate(squares, squares + 3, 0) == 14);
///
/// Zip, permutation, strided and reverse ranges can be written if what they are made of can. Counting, constant and
/// transform ranges can only be read.
#pragma once

#include <kiln/detail/range/from_iterator.hpp>
#include <kiln/detail/range/handles.hpp>

#include <boost/tuple/tuple.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace kiln {

/// The iterator of element `index` in a buffer: a cl_mem, a cl::Buffer or Boost.Compute's. It does not keep that alive.
template <class T, class Buffer>
boost::compute::buffer_iterator<T> make_buffer_iterator(const Buffer& buffer, std::size_t index = 0) {
    if constexpr (detail::is_handle<Buffer, cl_mem>) {
        return {boost::compute::buffer(detail::handle_of(buffer)), index};
    } else {
        return {buffer, index};
    }
}

/// Returns the range `init`, `init + 1` and so on, of a number, an enum or a KILN_STRONG_TYPE id.
template <class T>
auto make_counting_iterator(const T& init) {
    return detail::range_iterator(detail::counting_range<T>(init));
}

/// Returns a range in which every element is `value`, at the position `index`.
template <class T>
auto make_constant_iterator(const T& value, std::size_t index = 0) {
    return detail::range_iterator(detail::constant_range<T>(value, static_cast<std::ptrdiff_t>(index)));
}

/// Returns the range of `function(it[i])`, for a lambda or any function of Boost.Compute's.
template <class Iterator, class Function>
auto make_transform_iterator(const Iterator& it, Function function) {
    return detail::range_iterator(detail::transform_range(detail::as_range(it), std::move(function)));
}

/// A boost::tuple of one element from each range. kiln::get<N> takes it apart.
template <class... Iterators>
auto make_zip_iterator(const Iterators&... parts) {
    return detail::range_iterator(detail::range_maker::zip(parts...));
}

/// \overload
template <class... Iterators>
auto make_zip_iterator(const boost::tuple<Iterators...>& parts) {
    return std::apply([](const auto&... part) { return kiln::make_zip_iterator(part...); }, detail::tie_parts(parts));
}

/// Returns the range of `elements[map[i]]`. Advancing it advances the map. An index outside the elements' buffer reads
/// zero bytes and writes nothing. When it is written, the map must not repeat an index.
template <class Elements, class Map>
auto make_permutation_iterator(const Elements& elements, const Map& map) {
    return detail::range_iterator(detail::range_maker::permutation(elements, map));
}

/// Every stride-th element. Made from a range's end, it is the end of the strided range. Throws kiln::invalid_argument
/// for a stride below 1.
template <class Iterator>
auto make_strided_iterator(const Iterator& it, std::ptrdiff_t stride) {
    return detail::range_iterator(detail::strided_range(detail::as_range(it), stride));
}

/// Returns the end of the range of every stride-th element from `first` up to `last`.
template <class Iterator>
auto make_strided_iterator_end(const Iterator& first, const Iterator& last, std::ptrdiff_t stride) {
    const auto begin = kiln::make_strided_iterator(first, stride);
    return begin + (kiln::make_strided_iterator(last, stride) - begin);
}

/// The elements before `end`, from the last to the first. std::reverse_iterator of a device iterator works as well.
template <class Iterator>
auto make_reverse_iterator(const Iterator& end) {
    return detail::range_iterator(detail::range_maker::reversed(end));
}

/// Drops whatever is written to it.
inline auto make_discard_iterator(std::size_t index = 0) {
    return detail::range_iterator(detail::discard_range{{static_cast<std::ptrdiff_t>(index)}});
}

}  // namespace kiln
