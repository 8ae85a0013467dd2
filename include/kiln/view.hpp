// kiln::view lets a lambda read a device range by index:
//
//     kiln::by([energy = kiln::view(energies)](auto slot) { return energy[slot]; })
//
// The index is an integer, an enum or a KILN_STRONG_TYPE id. One that is out of range reads zero bytes. A view can be
// indexed only while Kiln runs the lambda. One of a container or of buffer iterators keeps that buffer alive, so the
// container may be a temporary.
//
// Throws kiln::invalid_argument for a range that is reversed or leaves its buffer.
#pragma once

#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/range/from_iterator.hpp>
#include <kiln/error.hpp>

#include <cstddef>
#include <utility>

namespace kiln {
namespace detail {

template <class Range>
class range_view {
public:
    range_view(Range range, std::ptrdiff_t size) : range_(std::move(range)), size_(static_cast<std::size_t>(size)) {
        if (size < 0) throw invalid_argument("kiln: a range is reversed: it ends before it begins");
        if (size_ > range_.capacity()) throw invalid_argument("kiln: a range has more elements than its buffer holds");
        if constexpr (is_plain<Range>) buffer_ = compute::buffer(range_.memory.buffer());
    }

    std::size_t size() const { return size_; }

    template <class Index>
    expr<typename Range::value_type> operator[](const Index& index) const {
        if (memory_list* const list = trace::current().memory) range_.list_memory(*list, {size_});
        return detail::load_within(range_, size_, detail::to_index(index));
    }

private:
    Range range_;
    std::size_t size_;
    compute::buffer buffer_;
};

}  // namespace detail

template <class Iterator>
auto view(const Iterator& first, const Iterator& last) {
    return detail::range_view(detail::as_range(first), detail::distance_between(first, last));
}

/// Of anything whose begin() and end() are device iterators.
template <class Container>
auto view(const Container& container) {
    return kiln::view(container.begin(), container.end());
}

}  // namespace kiln
