// Device ranges with guard elements on both sides, compared with the host bit for bit.
#pragma once

#include "support/device.hpp"

#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/test/unit_test.hpp>

#include <cstddef>
#include <cstring>
#include <vector>

namespace support {

class guarded_bytes {
public:
    guarded_bytes(const void* data, std::size_t count, std::size_t element_bytes, std::size_t offset,
                  compute::command_queue queue);

    /// Copies the range to `data`, and fails the test if a guard has changed.
    void read(void* data) const;

    /// Whether the range equals `count` elements at `expected`, with all guards intact.
    boost::test_tools::predicate_result holds(const void* expected, std::size_t count) const;

protected:
    std::size_t count_, element_bytes_, offset_;
    mutable compute::command_queue queue_;
    compute::buffer buffer_;
};

template <class T>
class guarded : guarded_bytes {
public:
    explicit guarded(const std::vector<T>& data, std::size_t offset = 3,
                     const compute::command_queue& queue = support::queue())
        : guarded_bytes(data.data(), data.size(), sizeof(T), offset, queue) {}

    compute::buffer_iterator<T> begin() const { return {buffer_, offset_}; }
    compute::buffer_iterator<T> end() const { return {buffer_, offset_ + count_}; }

    std::ptrdiff_t index_of(const compute::buffer_iterator<T>& it) const { return it - begin(); }

    std::vector<T> to_host() const {
        std::vector<T> result(count_);
        read(result.data());
        return result;
    }

    boost::test_tools::predicate_result holds(const std::vector<T>& expected) const {
        return guarded_bytes::holds(expected.data(), expected.size());
    }
};

void fill_randomly(void* data, std::size_t bytes, std::size_t seed);

/// Random bit patterns: for floats that includes NaNs and denormals.
template <class T>
std::vector<T> random_bits(std::size_t count, std::size_t seed = 1) {
    std::vector<T> result(count);
    fill_randomly(result.data(), count * sizeof(T), seed + count);
    return result;
}

}  // namespace support
