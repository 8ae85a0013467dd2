// Takes Boost.Compute's buffer iterators apart, and checks the ranges that they form.
#pragma once

#include <kiln/detail/codegen/source.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/arguments.hpp>
#include <kiln/error.hpp>

#include <boost/compute/iterator/buffer_iterator.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace kiln::detail {

template <class Iterator>
struct buffer_element {
    static_assert(never<Iterator>, "kiln: pass iterators of a Boost.Compute vector, or from make_buffer_iterator");
};

template <class T>
struct buffer_element<compute::buffer_iterator<T>> {
    // std::pair and Boost.Compute's vector types copy bytes too, though they spell out their assignment.
    static_assert(std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T>,
                  "kiln: keep only trivially copyable types in device memory");
    using type = T;
};

template <class Iterator>
using element_of = typename buffer_element<Iterator>::type;

/// A run of elements in a buffer.
struct buffer_span {
    position first;
    std::size_t count = 0;
    std::size_t element_bytes = 0;
};

/// Checks the arguments of one call. Each failure throws kiln::invalid_argument, naming the call and the range.
class argument_checker {
public:
    argument_checker(const char* algorithm, const compute::command_queue& queue)
        : algorithm_(algorithm), context_(query<cl_context>(clGetCommandQueueInfo, queue.get(), CL_QUEUE_CONTEXT)) {}

    [[noreturn]] void reject(text_parts reason) const {
        throw invalid_argument(join({"kiln::", algorithm_, ": ", join(reason)}));
    }

    template <class T>
    buffer_span range(const char* role, const compute::buffer_iterator<T>& first,
                      const compute::buffer_iterator<T>& last) const {
        if (first.get_buffer().get() != last.get_buffer().get()) {
            reject({"the ", role, " range begins in one buffer and ends in another"});
        }
        if (last - first < 0) reject({"the ", role, " range is reversed: it ends before it begins"});
        return range(role, first, static_cast<std::size_t>(last - first));
    }

    template <class T>
    buffer_span range(const char* role, const compute::buffer_iterator<T>& first, std::size_t count) const {
        const buffer_span span{{first.get_buffer().get(), first.get_index()}, count, sizeof(T)};
        check_within_buffer(role, span);
        return span;
    }

    void writable(const char* role, const buffer_span& span) const {
        if (span.count != 0 && (property<cl_mem_flags>(span.first.buffer, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0) {
            reject({"the ", role, " range is written, but its buffer is read-only"});
        }
    }

    void disjoint(const char* role, const buffer_span& span, const char* other_role, const buffer_span& other) const {
        if (span.count == 0 || other.count == 0) return;
        const footprint a = footprint_of(span);
        const footprint b = footprint_of(other);
        if (a.allocation == b.allocation && a.begin < b.end && b.begin < a.end) {
            reject({"the ", role, " range overlaps the ", other_role, " range"});
        }
    }

private:
    /// Bytes of one allocation, or of host memory if that is null.
    struct footprint {
        cl_mem allocation;
        std::uintptr_t begin, end;
    };

    template <class Value>
    static Value property(cl_mem buffer, cl_mem_info name) {
        return query<Value>(clGetMemObjectInfo, buffer, name);
    }

    /// Two buffers can share memory: as sub-buffers of one parent, or over one host pointer.
    static footprint footprint_of(const buffer_span& span) {
        cl_mem allocation = span.first.buffer;
        std::uintptr_t begin = span.first.offset * span.element_bytes;
        if (auto* const parent = property<cl_mem>(allocation, CL_MEM_ASSOCIATED_MEMOBJECT)) {
            begin += property<std::size_t>(allocation, CL_MEM_OFFSET);
            allocation = parent;
        }
        if ((property<cl_mem_flags>(allocation, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0) {
            begin += reinterpret_cast<std::uintptr_t>(property<void*>(allocation, CL_MEM_HOST_PTR));
            allocation = nullptr;
        }
        return {allocation, begin, begin + span.count * span.element_bytes};
    }

    void check_within_buffer(const char* role, const buffer_span& span) const {
        cl_mem buffer = span.first.buffer;
        const std::size_t offset = span.first.offset;
        const std::size_t capacity =
            buffer == nullptr ? 0 : property<std::size_t>(buffer, CL_MEM_SIZE) / span.element_bytes;
        if (offset > capacity || span.count > capacity - offset) {
            reject({"the ", role, " range has ", std::to_string(span.count), " elements from index ",
                    std::to_string(static_cast<std::ptrdiff_t>(offset)), ", but its buffer holds ",
                    std::to_string(capacity)});
        }
        if (buffer != nullptr && property<cl_context>(buffer, CL_MEM_CONTEXT) != context_) {
            reject({"the ", role, " range is in another context than the queue. Pass a queue of the range's context"});
        }
    }

    const char* algorithm_;
    cl_context context_;
};

}  // namespace kiln::detail
