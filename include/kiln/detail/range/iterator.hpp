// The iterator of the ranges that kiln/iterator.hpp makes.
#pragma once

#include <cstddef>
#include <iterator>
#include <utility>

namespace kiln::detail {

/// It moves and compares on the host, and is dereferenced only on the device.
template <class Range>
class range_iterator {
public:
    using value_type = typename Range::value_type;
    using difference_type = std::ptrdiff_t;
    using reference = void;
    using pointer = void;
    using iterator_category = std::random_access_iterator_tag;

    explicit range_iterator(Range range) : range_(std::move(range)) {}

    const Range& range() const { return range_; }

    range_iterator& operator+=(difference_type distance) {
        range_.advance(distance);
        return *this;
    }
    range_iterator& operator-=(difference_type distance) { return *this += -distance; }
    range_iterator& operator++() { return *this += 1; }
    range_iterator& operator--() { return *this -= 1; }
    range_iterator operator++(int) { return (*this += 1) - 1; }
    range_iterator operator--(int) { return (*this -= 1) + 1; }

    friend range_iterator operator+(range_iterator it, difference_type distance) { return it += distance; }
    friend range_iterator operator+(difference_type distance, range_iterator it) { return it += distance; }
    friend range_iterator operator-(range_iterator it, difference_type distance) { return it -= distance; }
    friend difference_type operator-(const range_iterator& a, const range_iterator& b) {
        return b.range_.distance_to(a.range_);
    }
    friend bool operator==(const range_iterator& a, const range_iterator& b) { return a - b == 0; }
    friend bool operator!=(const range_iterator& a, const range_iterator& b) { return a - b != 0; }
    friend bool operator<(const range_iterator& a, const range_iterator& b) { return a - b < 0; }
    friend bool operator>(const range_iterator& a, const range_iterator& b) { return b < a; }
    friend bool operator<=(const range_iterator& a, const range_iterator& b) { return !(b < a); }
    friend bool operator>=(const range_iterator& a, const range_iterator& b) { return !(a < b); }

private:
    Range range_;
};

}  // namespace kiln::detail
