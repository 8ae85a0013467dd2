// The memory for the exprs that `span[i]` and `array[i]` return references to.
//
// They must be references, so that `auto x = span[i]` copies and `auto& x = span[i]` does not, as in C++. An arena
// lasts as long as its trace, or on the host as long as its block, and no such reference is valid beyond that.
#pragma once

#include <kiln/detail/config.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace kiln::detail {

class arena {
public:
    /// The new arena is this thread's until it is destroyed.
    arena() : outer_(std::exchange(innermost, this)) {}
    arena(const arena&) = delete;
    arena& operator=(const arena&) = delete;

    ~arena() {
        innermost = outer_;
        while (chunks_ != nullptr) ::operator delete(std::exchange(chunks_, *static_cast<void**>(chunks_)));
    }

    /// What is made here is never destroyed, so it must have nothing to release.
    KILN_DETAIL_NOINLINE void* allocate(std::size_t bytes, std::size_t alignment) {
        while (std::align(alignment, bytes, next_, left_) == nullptr) {
            // Each chunk starts with a pointer to the one before it.
            left_ = std::max<std::size_t>(16 << 10, bytes + alignment);
            auto** const chunk = static_cast<void**>(::operator new(sizeof(void*) + left_));
            *chunk = std::exchange(chunks_, chunk);
            next_ = chunk + 1;
        }
        left_ -= bytes;
        return std::exchange(next_, static_cast<char*>(next_) + bytes);
    }

    static inline thread_local arena* innermost = nullptr;

private:
    std::array<char, 2048> room_;
    arena* outer_;
    void* next_ = &room_;
    std::size_t left_ = sizeof(room_);
    void* chunks_ = nullptr;
};

}  // namespace kiln::detail
