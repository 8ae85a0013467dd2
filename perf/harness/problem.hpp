// A problem is the data that every contender starts from, and the test of what a contender makes of it.
#pragma once

#include "harness/distribution.hpp"
#include "harness/element_type.hpp"
#include "harness/parallel.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace perf {

struct workload {
    static constexpr std::size_t skewed = 0;

    element_type type = element_type::uint32;
    std::size_t size = 0;    ///< This counts elements, or balls.
    std::size_t offset = 0;  ///< This many elements of each buffer lie before the range.
    std::size_t points = 6;  ///< Each ball has this many.

    distribution keys = distribution::uniform;
    std::size_t segment_length = skewed;  ///< This counts keys.
    std::size_t bins = 256;
    std::size_t dimension = 3;  ///< A ball's points have this many coordinates.
};

/// Holds the bytes of one buffer on the host: guard elements, the range, and more guard elements.
struct array {
    static constexpr std::size_t trailing_guards = 64;

    std::size_t offset = 0;
    std::size_t count = 0;
    std::size_t element_bytes = 0;
    std::vector<std::byte> bytes;

    template <class T>
    T* begin() {
        return reinterpret_cast<T*>(bytes.data()) + offset;
    }

    template <class T>
    const T* begin() const {
        return reinterpret_cast<const T*>(bytes.data()) + offset;
    }
};

using arrays = std::vector<array>;

struct problem {
    workload load;
    arrays initial;

    /// Says what is wrong with the ranges of a result, or returns "" if it is right.
    std::function<std::string(const arrays& initial, const arrays& result)> find_fault;
};

/// Makes an array whose guards hold a fixed pattern and whose range is zero.
array make_guarded_array(std::size_t offset, std::size_t count, std::size_t element_bytes);

/// Makes an array whose element i is element(i).
template <class Element>
array make_array(std::size_t offset, std::size_t count, const Element& element) {
    using T = decltype(element(count));
    array made = make_guarded_array(offset, count, sizeof(T));
    T* const first = made.begin<T>();
    parallel_for(count, [first, &element](std::size_t i) { first[i] = element(i); });
    return made;
}

/// Returns "", or "3 of 1000 " and the complaint, according to how many indices are faulty.
template <class Predicate>
std::string count_faults(std::size_t count, const char* complaint, const Predicate& is_faulty) {
    const std::uint64_t faults = parallel_sum(count, is_faulty);
    return faults == 0 ? "" : std::to_string(faults) + " of " + std::to_string(count) + " " + complaint;
}

/// Says what is wrong with a result, guards included, or returns "" if it is right.
std::string check_result(const problem& task, const arrays& result);

}  // namespace perf
