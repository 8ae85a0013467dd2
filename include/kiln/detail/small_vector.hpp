// A vector of trivially copyable elements that allocates nothing until it outgrows InlineCount. Boost's would do, but
// costs every file that uses Kiln most of a second to compile.
#pragma once

#include <kiln/detail/attributes.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// The part that is compiled once for all types.
class small_bytes {
public:
    KILN_DETAIL_SHARED small_bytes(void* own_room, std::size_t bytes)
        : data_(static_cast<char*>(own_room)), capacity_(bytes) {}
    small_bytes(const small_bytes&) = delete;
    small_bytes& operator=(const small_bytes&) = delete;
    KILN_DETAIL_SHARED ~small_bytes() { ::operator delete(heap_); }

    char* data() const { return data_; }
    std::size_t size() const { return size_; }
    void clear() { size_ = 0; }

    /// `from` may lie in this vector.
    KILN_DETAIL_SHARED void append(const void* from, std::size_t bytes) {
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
    small_vector() {}  // not defaulted, or `{}` would clear the room
    small_vector(std::initializer_list<T> items) { append(items.begin(), items.size()); }
    small_vector(const small_vector& other) { append(other.begin(), other.size()); }
    ~small_vector() = default;

    small_vector& operator=(const small_vector& other) {
        if (this == &other) return *this;
        bytes_.clear();
        append(other.begin(), other.size());
        return *this;
    }

    const T* begin() const { return reinterpret_cast<const T*>(bytes_.data()); }
    const T* end() const { return reinterpret_cast<const T*>(bytes_.data() + bytes_.size()); }
    std::size_t size() const { return bytes_.size() / element_bytes; }
    bool empty() const { return bytes_.size() == 0; }
    const T& operator[](std::size_t at) const { return begin()[at]; }

    void append(const T* first, std::size_t count) { bytes_.append(first, count * element_bytes); }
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
