// kiln::vector<T>: device memory of a fixed size that is never copied by accident. It can be moved; clone() and
// to_host() are the only copies. Its iterators are Boost.Compute's buffer iterators, so both libraries' algorithms take
// them.
//
// Do not dereference an iterator. Boost.Compute reads `*it` on a fresh queue, which does not wait for the work that you
// have enqueued, so the value may be stale. Use at(), front(), back() or kiln::read, which do wait.
//
// Cost: one allocation. A copy from or to the host is one transfer, and returns when that is done.
// Throws kiln::out_of_memory if the device cannot hold it, unless the driver puts off allocating until first use.
#pragma once

#include <kiln/detail/language/types.hpp>
#include <kiln/detail/map/transfer.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/error.hpp>
#include <kiln/on.hpp>
#include <kiln/read.hpp>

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

    /// The elements are not initialised. The queue is the one on which the members below run, unless given another.
    explicit vector(size_type size, const execution& where = {}) : queue_(where.queue()), size_(size) {
        const size_type bytes = size > SIZE_MAX / sizeof(T) ? SIZE_MAX : size * sizeof(T);
        if (size != 0) buffer_ = detail::device_call(queue_).allocate(bytes);
    }

    /// Copies a host range, and returns when that is done.
    template <class Iterator, class = typename std::iterator_traits<Iterator>::iterator_category>
    vector(Iterator first, Iterator last, const execution& where = {}) : vector(std::vector<T>(first, last), where) {
        static_assert(detail::is_host_iterator<Iterator>, "kiln::vector: pass a host range, or use clone()");
    }

    explicit vector(const std::vector<T>& host, const execution& where = {}) : vector(host.size(), where) {
        if constexpr (std::is_same_v<T, bool>) {
            write(std::vector<host_type>(host.begin(), host.end()).data());
        } else {
            write(host.data());
        }
    }

    vector(std::initializer_list<T> host, const execution& where = {}) : vector(host.begin(), host.end(), where) {}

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
        detail::device_call(queue_).copy(memory(), copy.memory(), size_);
        return copy;
    }

    /// These wait for all that is enqueued on the vector's queue, or on the one that is given. Reading an element that
    /// the vector does not have throws kiln::invalid_argument.
    std::vector<T> to_host() const { return empty() ? std::vector<T>() : to_host(queue_); }
    T at(size_type index) const { return at(index, queue_); }
    T front() const { return at(0); }
    T back() const { return back(queue_); }

    std::vector<T> to_host(const execution& where) const {
        detail::checked_call call("vector::to_host", where);
        std::vector<T> host;
        if constexpr (detail::is_array_of<typename std::vector<T>::iterator, T> && std::is_default_constructible_v<T>) {
            host.resize(size_);
            detail::copy_to_host_range(call, begin(), end(), host.begin());
        } else {
            host.reserve(size_);
            detail::copy_to_host_range(call, begin(), end(), std::back_inserter(host));
        }
        return host;
    }

    T at(size_type index, const execution& where) const {
        if (empty()) detail::reject_call("vector", {"an empty vector has no element to read"});
        if (index >= size_)
            detail::reject_call("vector",
                                {"there is no element ", detail::decimal(index), " among ", detail::decimal(size_)});
        return kiln::read(iterator(buffer_, index), where);
    }

    T front(const execution& where) const { return at(0, where); }
    T back(const execution& where) const { return at(size_ - 1, where); }

private:
    detail::device_memory memory() const { return detail::as_range(begin()).memory; }

    using host_type = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;  // std::vector<bool> packs bits.

    void write(const host_type* host) {
        if (size_ != 0) detail::device_call(queue_).write(host, buffer_.get(), size_ * sizeof(T));
    }

    boost::compute::command_queue queue_;
    boost::compute::buffer buffer_;
    size_type size_ = 0;
};

}  // namespace kiln
