// Checks the ranges and functions of one call, before it changes anything. Each failure throws kiln::invalid_argument,
// naming the call and the argument.
#pragma once

#include <kiln/detail/adapter/function.hpp>
#include <kiln/detail/adapter/host_range.hpp>
#include <kiln/detail/adapter/iterator.hpp>
#include <kiln/detail/codegen/source.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/footprint.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/error.hpp>

#include <cstddef>
#include <string>
#include <utility>

namespace kiln::detail {

template <class Range>
struct counted_range {
    Range range;
    std::size_t count;
};

class argument_checker {
public:
    argument_checker(const char* algorithm, cl_context context) : algorithm_(algorithm), context_(context) {}

    argument_checker(const char* algorithm, const compute::command_queue& queue)
        : argument_checker(algorithm, query<cl_context>(clGetCommandQueueInfo, queue.get(), CL_QUEUE_CONTEXT)) {}

    [[noreturn]] void reject(text_parts reason) const { reject_call(algorithm_, reason); }

    /// `end` is an iterator or a count.
    template <class Iterator, class End>
    auto reads(const char* role, const Iterator& first, const End& end) {
        return uses(role, first, {count_of(role, first, end), false});
    }

    template <class Iterator, class End>
    auto writes(const char* role, const Iterator& first, const End& end) {
        return uses(role, first, {count_of(role, first, end), true});
    }

    /// Calls the call's function in the current trace. The first time, it checks the memory that this reads through
    /// views.
    template <class Function, class... Arguments>
    auto calls(const char* role, const Function& function, const Arguments&... arguments) {
        trace& record = trace::current();
        memory_.role = role;
        memory_list* const outer = std::exchange(record.memory, has_seen_views_ ? nullptr : &memory_);
        auto result = detail::call_function(function, arguments...);
        record.memory = outer;
        has_seen_views_ = true;
        check_new_memory();
        return result;
    }

    /// Memory that was listed beforehand.
    void touches(const memory_use& use) {
        memory_.uses.push_back(use);
        check_new_memory();
    }

private:
    template <class Iterator>
    std::size_t count_of(const char* role, const Iterator& first, const Iterator& last) const {
        return checked_count(algorithm_, role, detail::distance_between(first, last));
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
    bool has_seen_views_ = false;
};

}  // namespace kiln::detail
