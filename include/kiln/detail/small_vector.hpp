// A vector of trivially copyable elements that allocates nothing until it outgrows InlineCount.
//
// boost::container::small_vector would do. But the templates of every call use this, so Boost's would be compiled in
// each of the user's files even with KILN_SEPARATE_COMPILATION, where it doubles the time that Kiln adds.
#pragma once

#include <kiln/detail/config.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// The part that is compiled once for all types.
class small_bytes {
public:
    KILN_DETAIL_NOINLINE small_bytes(void* own_room, std::size_t bytes)
        : data_(static_cast<char*>(own_room)), capacity_(bytes) {}
    small_bytes(const small_bytes&) = delete;
    small_bytes& operator=(const small_bytes&) = delete;
    KILN_DETAIL_NOINLINE ~small_bytes() { ::operator delete(heap_); }

    char* data() const { return data_; }
    std::size_t size() const { return size_; }
    void truncate(std::size_t size) { size_ = size; }

    /// `from` may lie in this vector.
    KILN_DETAIL_NOINLINE void append(const void* from, std::size_t bytes) {
        if (bytes == 0) return;
        void* const outgrown = size_ + bytes > capacity_ ? move_to_heap(2 * (size_ + bytes)) : nullptr;
        std::memcpy(data_ + size_, from, bytes);
        size_ += bytes;
        ::operator delete(outgrown);
    }

    /// Moves to a larger room, which must outlive this.
    void move_to(void* room, std::size_t bytes) {
        data_ = static_cast<char*>(std::memcpy(room, data_, size_));
        capacity_ = bytes;
    }

    /// Appends bytes for the caller to fill in. If they do not fit, the new block has at least `least_capacity`.
    char* extend(std::size_t bytes, std::size_t least_capacity) {
        if (size_ + bytes > capacity_) ::operator delete(move_to_heap((std::max)(2 * (size_ + bytes), least_capacity)));
        return data_ + std::exchange(size_, size_ + bytes);
    }

private:
    /// Returns the block that is outgrown, for the caller to free.
    KILN_DETAIL_NOINLINE void* move_to_heap(std::size_t capacity) {
        void* const larger = ::operator new(capacity);
        move_to(larger, capacity);
        return std::exchange(heap_, larger);
    }

    char* data_;
    void* heap_ = nullptr;
    std::size_t size_ = 0, capacity_;
};

template <class T, std::size_t InlineCount>
class small_vector {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    small_vector() {}  // If this were defaulted, `{}` would clear the room.
    small_vector(const small_vector& other) { append(other.begin(), other.size()); }
    ~small_vector() = default;

    small_vector& operator=(const small_vector&) = delete;

    const T* begin() const { return reinterpret_cast<const T*>(bytes_.data()); }
    const T* end() const { return reinterpret_cast<const T*>(bytes_.data() + bytes_.size()); }
    std::size_t size() const { return bytes_.size() / element_bytes; }
    bool empty() const { return bytes_.size() == 0; }
    const T& operator[](std::size_t at) const { return begin()[at]; }

    void append(const T* first, std::size_t count) { bytes_.append(first, count * element_bytes); }
    T& operator[](std::size_t at) { return reinterpret_cast<T*>(bytes_.data())[at]; }
    const T* data() const { return begin(); }
    void truncate(std::size_t size) { bytes_.truncate(size * element_bytes); }
    void push_back(const T& item) { append(&item, 1); }

    template <std::size_t Count>
    void move_to(std::array<std::uint64_t, Count>& larger_room) {
        bytes_.move_to(&larger_room, sizeof(larger_room));
    }

    /// Appends elements for the caller to fill in. It is for a vector that grows fast once it has outgrown its room.
    T* extend(std::size_t count) {
        return reinterpret_cast<T*>(bytes_.extend(count * element_bytes, 16 * sizeof(room_)));
    }

    friend bool operator==(const small_vector& a, const small_vector& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    static constexpr std::size_t element_bytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer

    alignas(T) std::array<char, InlineCount * element_bytes> room_;
    small_bytes bytes_{&room_, sizeof(room_)};
};

}  // namespace kiln::detail
