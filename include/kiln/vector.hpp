/// \file
/// An array in device memory.
#pragma once

#include <kiln/algorithm/copy.hpp>
#include <kiln/algorithm/fill.hpp>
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

/// Device memory that is never copied by accident. It can be moved, and clone() and to_host() are the only copies. Its
/// iterators are Boost.Compute's buffer iterators, so both libraries' algorithms take them.
///
///     kiln::vector<int> v{1, 2};
///     v.resize(3);
///     assert((v.to_host() == std::vector{1, 2, 0} && v.at(1) == 2));
///
/// Do not dereference an iterator. Boost.Compute reads `*it` on a fresh queue, which does not wait for the work that
/// you have enqueued, so the value may be stale. Use at(), front(), back() or kiln::read, which do wait.
///
/// \cost It takes one allocation. A copy from or to the host is one transfer, and returns when that is done. Growing
/// takes a new buffer of just the new size, and so ends the use of earlier iterators. Shrinking keeps the buffer, and
/// clear() frees it.
/// \errors It throws kiln::out_of_memory if the device cannot hold it, unless the driver puts off allocating until
/// first use.
template <class T>
class vector {
    static_assert(detail::is_storable<T>, "kiln: keep only trivially copyable types in device memory");

    /// A queue converts to a bool, but is no value.
    template <class Value>
    using if_value = std::enable_if_t<std::is_constructible_v<T, const Value&>, detail::unless_execution<Value>>;

public:
    /// The type of an element.
    using value_type = T;
    /// The type of a size or an index.
    using size_type = std::size_t;
    /// A position in the buffer, which algorithms take.
    using iterator = boost::compute::buffer_iterator<T>;
    /// The same type, since a const vector's elements can be written too.
    using const_iterator = iterator;

    /// Makes an empty vector, without an OpenCL call.
    vector() = default;

    /// The elements are not initialised. The queue is the one on which the members below run, unless given another.
    explicit vector(size_type size, const execution& where = {}) : queue_(where.queue()), size_(size) {
        const size_type bytes = size > SIZE_MAX / sizeof(T) ? SIZE_MAX : size * sizeof(T);
        if (size != 0) buffer_ = detail::device_call(queue_).allocate(bytes);
    }

    /// Makes `size` copies of a value.
    template <class Value = T, if_value<Value> = 0>
    vector(size_type size, const Value& value, const execution& where = {}) : vector(size, where.queue()) {
        kiln::fill(begin(), end(), value, where);
    }

    /// Copies a host range, and returns when that is done.
    template <class Iterator, class = typename std::iterator_traits<Iterator>::iterator_category>
    vector(Iterator first, Iterator last, const execution& where = {}) {
        static_assert(detail::is_host_iterator<Iterator>, "kiln::vector: pass a host range, or use clone()");
        if constexpr (detail::is_array_of<Iterator, T> && std::is_same_v<T, host_type>) {
            vector(detail::checked_count("vector", "range", last - first), where).swap(*this);
            if (!empty()) write(detail::address_of(first));
        } else {
            vector(std::vector<T>(first, last), where).swap(*this);
        }
    }

    /// Copies a `std::vector`, and returns when that is done.
    explicit vector(const std::vector<T>& host, const execution& where = {}) : vector(host.size(), where) {
        if constexpr (std::is_same_v<T, bool>) {
            write(std::vector<host_type>(host.begin(), host.end()).data());
        } else {
            write(host.data());
        }
    }

    /// Copies a list, and returns when that is done.
    vector(std::initializer_list<T> host, const execution& where = {}) : vector(host.begin(), host.end(), where) {}

    vector(const vector&) = delete;
    vector& operator=(const vector&) = delete;
    /// Takes the other's buffer and queue, and leaves it empty.
    vector(vector&& other) noexcept { swap(other); }
    /// Takes the other's buffer and queue, and leaves it empty.
    vector& operator=(vector&& other) noexcept {
        vector(std::move(other)).swap(*this);
        return *this;
    }
    ~vector() = default;

    /// Exchanges the buffers and the queues of two vectors.
    void swap(vector& other) noexcept {
        std::swap(queue_.get(), other.queue_.get());
        std::swap(buffer_.get(), other.buffer_.get());
        std::swap(size_, other.size_);
    }

    /// Exchanges the buffers and the queues of two vectors.
    friend void swap(vector& a, vector& b) noexcept { a.swap(b); }

    /// Changes the size. The elements that are added get the value, or zero bytes without one. If this throws, the
    /// vector stays as it was.
    template <class Value = T, if_value<Value> = 0>
    void resize(size_type size, const Value& value, const execution& where) {
        detail::checked_call call("vector::resize", where);
        call.reads("vector", begin(), end());
        vector resized = with_room(size, call.queue());
        if (resized.buffer_ != buffer_) call.copy(memory(), resized.memory(), size_);
        const T added = detail::to_element<T>(value);
        const auto load = [&](const detail::index_expr& /*i*/) { return detail::symbol_of(detail::lift(added)); };
        if (size > size_)
            detail::run_map(call, size - size_, load, detail::tail_of(detail::plain_range(resized.memory()), size_));
        swap(resized);
    }

    /// \overload
    template <class Value = T, if_value<Value> = 0>
    void resize(size_type size, const Value& value) {
        resize(size, value, own_queue());
    }
    /// \overload
    void resize(size_type size, const execution& where) { resize(size, detail::zero<T>(), where); }
    /// \overload
    void resize(size_type size) { resize(size, own_queue()); }

    /// Replaces the elements by copies of a value, by a range on the host or on the device, or by a list.
    template <class Value = T, if_value<Value> = 0>
    void assign(size_type size, const Value& value, const execution& where) {
        vector assigned = with_room(size, where.queue());
        kiln::fill(assigned.begin(), assigned.end(), value, where);
        swap(assigned);
    }

    /// \overload
    template <class Iterator, class = typename std::iterator_traits<Iterator>::iterator_category>
    void assign(Iterator first, Iterator last, const execution& where) {
        if constexpr (detail::is_host_iterator<Iterator> && !detail::is_random_access<Iterator>) {
            const std::vector<T> host(first, last);
            assign(host.begin(), host.end(), where);
        } else {
            // A device range may be a part of this vector, and so goes to a new buffer.
            const size_type size = detail::checked_count("vector::assign", "range", last - first);
            vector assigned = with_room(size, where.queue(), detail::is_host_iterator<Iterator>);
            kiln::copy(first, last, assigned.begin(), where);
            swap(assigned);
        }
    }

    /// \overload
    template <class Value = T, if_value<Value> = 0>
    void assign(size_type size, const Value& value) {
        assign(size, value, own_queue());
    }

    /// \overload
    template <class Iterator, class = typename std::iterator_traits<Iterator>::iterator_category>
    void assign(Iterator first, Iterator last) {
        assign(first, last, own_queue());
    }

    /// \overload
    void assign(std::initializer_list<T> host, const execution& where) { assign(host.begin(), host.end(), where); }
    /// \overload
    void assign(std::initializer_list<T> host) { assign(host, own_queue()); }

    /// Empties the vector, and frees its buffer.
    void clear() noexcept {
        buffer_ = {};
        size_ = 0;
    }

    /// Returns the number of elements.
    size_type size() const { return size_; }
    /// Whether there is no element.
    bool empty() const { return size_ == 0; }
    /// Returns the position of the first element.
    iterator begin() const { return {buffer_, 0}; }
    /// Returns the position behind the last element.
    iterator end() const { return {buffer_, size_}; }
    /// Returns the buffer, which may be null or larger than the elements need.
    const boost::compute::buffer& get_buffer() const { return buffer_; }

    /// A copy on the device, after all that is enqueued on the vector's queue.
    vector clone() const {
        if (queue_.get() == nullptr) return {};
        vector copy(size_, queue_);
        detail::device_call(queue_).copy(memory(), copy.memory(), size_);
        return copy;
    }

    /// Returns a copy on the host. It waits for all that is enqueued on the vector's queue, or on the one that is
    /// given.
    std::vector<T> to_host() const { return empty() ? std::vector<T>() : to_host(queue_); }
    /// Returns one element, and waits as to_host() does. It throws kiln::invalid_argument if there is no such element.
    T at(size_type index) const { return at(index, queue_); }
    /// Returns the first element, as at() does.
    T front() const { return at(0); }
    /// Returns the last element, as at() does.
    T back() const { return back(queue_); }

    /// \overload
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

    /// \overload
    T at(size_type index, const execution& where) const {
        if (empty()) detail::reject_call("vector", {"an empty vector has no element to read"});
        if (index >= size_)
            detail::reject_call("vector",
                                {"there is no element ", detail::decimal(index), " among ", detail::decimal(size_)});
        return kiln::read(iterator(buffer_, index), where);
    }

    /// \overload
    T front(const execution& where) const { return at(0, where); }
    /// \overload
    T back(const execution& where) const { return at(size_ - 1, where); }

private:
    execution own_queue() const { return queue_.get() == nullptr ? execution() : execution(queue_); }

    /// Returns a vector of that size that can take this one's place. It has the same buffer if that is large enough.
    vector with_room(size_type size, const boost::compute::command_queue& queue, bool may_share = true) const {
        const bool shares = may_share && size <= detail::capacity_of(memory());
        vector result(shares ? 0 : size, queue_.get() == nullptr ? queue : queue_);
        if (shares) result.buffer_ = buffer_;
        result.size_ = size;
        return result;
    }

    detail::device_memory memory() const { return detail::as_range(begin()).memory; }

    using host_type = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;  // std::vector<bool> packs bits.

    void write(const host_type* host) {
        if (size_ == 0) return;
        detail::device_call call(queue_);
        detail::upload(call, host, buffer_.get(), size_ * sizeof(T));
        call.wait();
    }

    boost::compute::command_queue queue_;
    boost::compute::buffer buffer_;
    size_type size_ = 0;
};

}  // namespace kiln
