// Checks the ranges and functions of one call, before it changes anything. Each failure throws kiln::invalid_argument,
// which names the call and the argument.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/from_iterator.hpp>
#include <kiln/detail/range/function.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/detail/range/order.hpp>
#include <kiln/detail/text.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

namespace kiln::detail {

template <class Range>
struct counted_range {
    Range range;
    std::size_t count;

    symbol load(const index_expr& i) const { return detail::symbol_of(range.load(i)); }
};

/// Returns the largest position or count that a range's elements hold exactly, along with all smaller ones.
template <class Range>
constexpr std::uint64_t largest_position() {
    using element = typename Range::value_type;
    using limits = std::numeric_limits<std::conditional_t<is_number<element>, number_t<element>, std::uint64_t>>;
    if constexpr (std::is_same_v<Range, discard_range>) {
        return UINT64_MAX;
    } else if constexpr (std::is_same_v<element, bool>) {
        return 1;
    } else if constexpr (limits::is_integer) {
        return static_cast<std::uint64_t>((limits::max)());
    } else {
        return std::uint64_t{1} << limits::digits;
    }
}

class argument_checker {
public:
    argument_checker(const char* algorithm, cl_context context) : algorithm_(algorithm), context_(context) {}

    const char* algorithm() const { return algorithm_; }
    [[noreturn]] void reject(text_parts reason) const { reject_call(algorithm_, reason); }

    [[noreturn]] void reject_position(const char* role, std::uint64_t largest) const {
        reject({"a position or count is over ", decimal(largest), ", which is the most that the ", role,
                " can hold. Give it a wider type"});
    }

    /// These check a range and return it. `end` is an iterator or a count.
    template <class Iterator, class End>
    auto reads(const char* role, const Iterator& first, const End& end) {
        return uses(role, first, {count_of(role, first, end), false});
    }

    template <class Iterator, class End>
    auto writes(const char* role, const Iterator& first, const End& end) {
        return uses(role, first, {count_of(role, first, end), true});
    }

    /// These are for a call that works element by element. What it writes in step may be the very range that it reads
    /// in step.
    template <class Iterator, class End>
    auto reads_in_step(const char* role, const Iterator& first, const End& end) {
        return uses(role, first, {count_of(role, first, end), false, 1, true, true});
    }

    template <class Iterator>
    auto writes_in_step(const char* role, const Iterator& first, std::size_t count) {
        return uses(role, first, {count, true, 1, true, true});
    }

    /// These check outputs whose length only the device knows, and claim(count) checks them for a length. The first
    /// returns whether they can take that many. The second finds the most that they can take, up to `count`.
    bool try_claim(std::size_t count, function_ref<void(std::size_t)> claim);
    std::size_t writes_most_of(std::size_t count, function_ref<void(std::size_t)> claim);

    /// Checks the memory that a function of these parameter types reads through views. Returns the function as a hook,
    /// which takes symbols and gives that of a Result.
    template <class Result, class... Parameters, class Function>
    auto function(const char* role, const Function& given) {
        memory_.role = role;
        detail::list_views<Parameters...>(memory_, given);
        check_new_memory();
        return [given](std::conditional_t<true, symbol, Parameters>... arguments) {
            const auto result = detail::call_function(given, expr<Parameters>(arguments)...);
            return detail::symbol_of(detail::convert<Result>(result));
        };
    }

    /// Does the same for any order that a sort takes, as a comparator of an A and a B. The result refers to `given`.
    template <class A, class B, class Order>
    auto order(const Order& given) {
        return function<bool, A, B>("order's view", comparator_for<Order>{given});
    }

    /// Checks a function of one element from each range. Returns it as a function of their index, which refers to the
    /// ranges.
    template <class Result, class Function, class... Ranges>
    auto applies(const char* role, const Function& given, const counted_range<Ranges>&... inputs) {
        auto checked = function<Result, typename Ranges::value_type...>(role, given);
        return [of_elements = std::move(checked), &inputs...](const index_expr& i) {
            return std::apply(of_elements, std::array{inputs.load(i)...});  // The braces fix the order of the loads.
        };
    }

    template <class Predicate, class... Ranges>
    auto tests(const Predicate& predicate, const counted_range<Ranges>&... inputs) {
        return applies<bool>("predicate's view", predicate, inputs...);
    }

    /// Calls a sort's function in the current trace, and the first time checks the memory that it reads through views.
    /// That spares the sort the second trace of function(), which allocates if the function is long or is text.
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

    /// Checks memory that was listed beforehand.
    void touches(const memory_use& use);

    /// Whether the call reads or writes any of this memory, as far as the host can tell.
    bool uses_any_of(memory_use use) const;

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

    void check_capacity(const char* role, std::size_t count, std::size_t capacity) const;
    void check_new_memory();
    void forget_after(std::size_t kept);

    const char* algorithm_;
    cl_context context_;
    memory_list memory_;
    std::size_t checked_ = 0;
    bool has_seen_views_ = false;
};

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/range/argument_checker.ipp>
#endif
