// kiln::vector<T>: device memory of a fixed size that is never copied by accident. It can be moved; clone() and
// to_host() are the only copies. Its iterators are Boost.Compute's buffer iterators, so both libraries' algorithms take
// them.
//
// Cost: one allocation. A copy from or to the host is one transfer, and returns when that is done.
// Throws kiln::out_of_memory if the device cannot hold it, unless the driver puts off allocating until first use.
#pragma once

#include <kiln/detail/range/queue.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/error.hpp>

#include <boost/compute/iterator/buffer_iterator.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln {

template <class T>
class vector {
    static_assert(detail::is_storable<T>, "kiln: keep only trivially copyable types in device memory");

public:
    using value_type = T;
    using size_type = std::size_t;
    using iterator = boost::compute::buffer_iterator<T>;
    using const_iterator = iterator;

    vector() = default;

    /// The elements are not initialised. The queue is the one on which clone() and to_host() will run.
    explicit vector(size_type size, detail::optional_queue queue = {}) : queue_(queue.get()), size_(size) {
        const size_type bytes = size > SIZE_MAX / sizeof(T) ? SIZE_MAX : size * sizeof(T);
        if (size != 0) buffer_ = detail::call(queue_).allocate(bytes);
    }

    /// Copies a host range, and returns when that is done.
    template <class Iterator, class = typename std::iterator_traits<Iterator>::iterator_category>
    vector(Iterator first, Iterator last, detail::optional_queue queue = {})
        : vector(std::vector<T>(first, last), queue) {
        static_assert(!boost::compute::is_device_iterator<Iterator>::value,
                      "kiln::vector: pass a host range, or use clone()");
    }

    explicit vector(const std::vector<T>& host, detail::optional_queue queue = {}) : vector(host.size(), queue) {
        if constexpr (std::is_same_v<T, bool>) {
            write(std::vector<host_type>(host.begin(), host.end()).data());
        } else {
            write(host.data());
        }
    }

    vector(std::initializer_list<T> host, detail::optional_queue queue = {})
        : vector(host.begin(), host.end(), queue) {}

    vector(const vector&) = delete;
    vector& operator=(const vector&) = delete;
    vector(vector&& other) noexcept { swap(other); }
    vector& operator=(vector&& other) noexcept {
        vector(std::move(other)).swap(*this);
        return *this;
    }
    ~vector() = default;

    void swap(vector& other) noexcept {
        std::swap(queue_.get(), other.queue_.get());
        std::swap(buffer_.get(), other.buffer_.get());
        std::swap(size_, other.size_);
    }

    size_type size() const { return size_; }
    bool empty() const { return size_ == 0; }
    iterator begin() const { return {buffer_, 0}; }
    iterator end() const { return {buffer_, size_}; }
    const boost::compute::buffer& get_buffer() const { return buffer_; }

    /// A copy on the device, after all that is enqueued on the vector's queue.
    vector clone() const {
        if (queue_.get() == nullptr) return {};
        vector copy(size_, queue_);
        detail::call(queue_).copy({buffer_.get(), 0}, {copy.buffer_.get(), 0}, size_ * sizeof(T));
        return copy;
    }

    /// Waits for all that is enqueued on the vector's queue.
    std::vector<T> to_host() const {
        std::vector<host_type> host(size_);
        if (size_ != 0) detail::call(queue_).read(buffer_.get(), host.data(), size_ * sizeof(T));
        if constexpr (std::is_same_v<T, bool>) {
            return {host.begin(), host.end()};
        } else {
            return host;
        }
    }

private:
    using host_type = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;  // std::vector<bool> packs bits

    void write(const host_type* host) {
        if (size_ != 0) detail::call(queue_).write(host, buffer_.get(), size_ * sizeof(T));
    }

    boost::compute::command_queue queue_;
    boost::compute::buffer buffer_;
    size_type size_ = 0;
};

}  // namespace kiln
