// A vector of trivially copyable elements that allocates nothing until it outgrows InlineCount.
//
// boost::container::small_vector would do. But the templates of every call use this, so Boost's would be compiled in
// each of the user's files even with KILN_SEPARATE_COMPILATION, where it doubles the time that Kiln adds.
#pragma once

#include <kiln/detail/config.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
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
        void* outgrown = nullptr;
        if (size_ + bytes > capacity_) {
            void* const larger = ::operator new(2 * (size_ + bytes));
            data_ = static_cast<char*>(std::memcpy(larger, data_, size_));
            capacity_ = 2 * (size_ + bytes);
            outgrown = std::exchange(heap_, larger);
        }
        std::memcpy(data_ + size_, from, bytes);
        size_ += bytes;
        ::operator delete(outgrown);
    }

private:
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

    friend bool operator==(const small_vector& a, const small_vector& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    static constexpr std::size_t element_bytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer

    alignas(T) std::array<char, InlineCount * element_bytes> room_;
    small_bytes bytes_{&room_, sizeof(room_)};
};

}  // namespace kiln::detail
