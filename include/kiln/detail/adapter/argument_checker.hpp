// Checks the ranges and functions of one call, before it changes anything. Each failure throws kiln::invalid_argument,
// naming the call and the argument.
#pragma once

#include <kiln/detail/adapter/function.hpp>
#include <kiln/detail/adapter/iterator.hpp>
#include <kiln/detail/codegen/source.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/footprint.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/error.hpp>

#include <cstddef>
#include <string>

namespace kiln::detail {

template <class Range>
struct counted_range {
    Range range;
    std::size_t count;
};

class argument_checker {
public:
    argument_checker(const char* algorithm, const compute::command_queue& queue)
        : algorithm_(algorithm), context_(query<cl_context>(clGetCommandQueueInfo, queue.get(), CL_QUEUE_CONTEXT)) {}

    [[noreturn]] KILN_DETAIL_COLD void reject(text_parts reason) const {
        throw invalid_argument(join({"kiln::", algorithm_, ": ", join(reason)}));
    }

    /// `end` is an iterator or a count.
    template <class Iterator, class End>
    auto reads(const char* role, const Iterator& first, const End& end) {
        return uses(role, first, {count_of(role, first, end), false});
    }

    template <class Iterator, class End>
    auto writes(const char* role, const Iterator& first, const End& end) {
        return uses(role, first, {count_of(role, first, end), true});
    }

    /// A function of these parameter types, which may read memory through views.
    template <class... Parameters, class Function>
    void calls(const char* role, const Function& function) {
        memory_.role = role;
        detail::list_views<Parameters...>(memory_, function);
        check_new_memory();
    }

    /// Memory that was listed beforehand.
    void touches(const memory_use& use) {
        memory_.uses.push_back(use);
        check_new_memory();
    }

private:
    template <class Iterator>
    std::size_t count_of(const char* role, const Iterator& first, const Iterator& last) const {
        const std::ptrdiff_t distance = detail::distance_between(first, last);
        if (distance < 0) reject({"the ", role, " is reversed: it ends before it begins"});
        return static_cast<std::size_t>(distance);
    }

    template <class Iterator>
    static std::size_t count_of(const char* /*role*/, const Iterator& /*first*/, std::size_t count) {
        return count;
    }

    template <class Iterator>
    counted_range<range_of<Iterator>> uses(const char* role, const Iterator& first, extent used) {
        counted_range<range_of<Iterator>> result{detail::as_range(first), used.count};
        check_capacity(role, used.count, result.range.capacity());
        memory_.role = role;
        result.range.list_memory(memory_, used);
        check_new_memory();
        return result;
    }

    void check_capacity(const char* role, std::size_t count, std::size_t capacity) const {
        if (count <= capacity) return;
        reject({"the ", role, " has ", decimal(count), " elements, but its buffer holds ", decimal(capacity),
                " from where it begins"});
    }

    void check_new_memory() {
        for (; checked_ < memory_.uses.size(); ++checked_) {
            const memory_use& use = memory_.uses[checked_];
            if (use.memory.handle == nullptr) continue;
            if (context_of(use.memory) != context_) {
                reject({"the ", use.role, " is in another context than the queue. Pass a queue of its context"});
            }
            if (use.used.is_written && use.used.count != 0 && is_read_only(use.memory)) {
                reject({"the ", use.role, " is written, but its buffer is read-only"});
            }
            for (std::size_t earlier = 0; earlier < checked_; ++earlier) {
                const memory_use& other = memory_.uses[earlier];
                if (conflict(use, other)) reject({"the ", use.role, " overlaps the ", other.role});
            }
        }
    }

    const char* algorithm_;
    cl_context context_;
    memory_list memory_;
    std::size_t checked_ = 0;
};

}  // namespace kiln::detail
