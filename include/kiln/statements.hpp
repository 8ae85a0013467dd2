/// \file
/// Variables, branches and loops for use in lambdas. A block is a lambda of its own, which captures by reference.
///
///     kiln::vector<int> v{3, 40};
///     kiln::for_each(v, [](auto& x) { kiln::while_([&] { return x < 100; }, [&] { x *= 2; }); });
///     assert((v.to_host() == std::vector{192, 160}));
///
/// On a device, each block is recorded once and then runs as often as the device decides. So it must not change a host
/// variable. A parameter, a copy of one, and anything computed from them are device variables already.
///
/// \cost Each costs what the same statement does in OpenCL C. On the host, kiln::break_, kiln::continue_ and
/// kiln::return_ each throw and catch an exception, so do not put them inside a `catch (...)` of your own.
/// \errors They throw kiln::invalid_argument, before anything runs, if a block changes a host variable that the device
/// then depends on, or for a jump that has nothing to leave.
#pragma once

#include <kiln/detail/language/control.hpp>
#include <kiln/detail/language/operators.hpp>

#include <type_traits>

namespace kiln {

/// A device variable: a number, an array or a KILN_STRUCT. It is zero unless it is given a value.
template <class T>
using var = detail::kiln_expr<T>;

/// `kiln::var<T> x(kiln::uninitialized)` saves zeroing a large array. Read only what you have written to it.
inline constexpr detail::no_initial_value uninitialized{};

// NOLINTBEGIN(misc-no-recursion): a block may call the function that it stands in
namespace detail {

template <class Block, class... Parameters>
void run_block(Block& block, Parameters&... arguments) {
    if constexpr (std::is_invocable_v<Block&, Parameters&...>) {
        static_assert(std::is_void_v<std::invoke_result_t<Block&, Parameters&...>>,
                      "kiln: a block cannot return a value. Assign it to a kiln::var<T>, or use kiln::select");
        block(arguments...);
    } else if constexpr (sizeof...(Parameters) == 0) {
        static_assert(never<Block>, "kiln: write a block as a lambda with no parameters: [&] { ... }");
    } else {
        static_assert(never<Block>, "kiln::for_: write the body as a lambda of the index: [&](auto k) { ... }");
    }
}

template <class Condition>
node_id condition_node(const Condition& condition) {
    return detail::node_of(detail::convert<bool>(condition));
}

}  // namespace detail

/// Runs a block if the condition holds.
template <class Condition, class IfTrue>
void if_(const Condition& condition, IfTrue&& if_true) {
    const auto then = [&] { detail::run_block(if_true); };
    if (detail::trace* const record = detail::recording_trace) {
        detail::record_branch(*record, detail::condition_node(condition), then);
    } else if (detail::number_on_host<bool>(condition)) {
        then();
    }
}

/// Runs the first block if the condition holds, and otherwise the second.
template <class Condition, class IfTrue, class IfFalse>
void if_(const Condition& condition, IfTrue&& if_true, IfFalse&& if_false) {
    const auto then = [&] { detail::run_block(if_true); };
    const auto otherwise = [&] { detail::run_block(if_false); };
    if (detail::trace* const record = detail::recording_trace) {
        const detail::block_body other_block = otherwise;
        detail::record_branch(*record, detail::condition_node(condition), then, &other_block);
    } else {
        detail::number_on_host<bool>(condition) ? then() : otherwise();
    }
}

/// Runs a block as long as the condition holds. The condition is a lambda too, since it is evaluated before each
/// iteration.
template <class Condition, class Body>
void while_([[maybe_unused]] Condition&& condition, Body&& body) {
    const auto iteration = [&] { detail::run_block(body); };
    if constexpr (!std::is_invocable_v<Condition&>) {
        static_assert(detail::never<Condition>, "kiln::while_: write the condition as a lambda: [&] { return ...; }");
    } else if (detail::trace* const record = detail::recording_trace) {
        const auto test = [&] { return detail::condition_node(condition()); };
        detail::record_loop(*record, test, iteration);
    } else {
        bool holds = true;
        const auto step = [&] {
            holds = detail::number_on_host<bool>(condition());
            if (holds) iteration();
        };
        while (detail::run_iteration(step) && holds) continue;
    }
}

/// Calls body(k) for each k from `first` up to `last`, in their common type. Both are evaluated once, and k is a copy.
template <class First, class Last, class Body>
void for_(const First& first, const Last& last, Body&& body) {
    using common = std::common_type_t<detail::plain_t<First>, detail::plain_t<Last>>;
    static_assert(std::is_integral_v<common> && !std::is_same_v<common, bool>,
                  "kiln::for_: count with integers. For anything else use kiln::while_");
    using index = detail::integer_or_int<common>;
    const auto iteration = [&](var<index> k) { detail::run_block(body, k); };
    if (detail::trace* const record = detail::recording_trace) {
        const detail::node_id from = detail::number_node<index>(*record, first);
        detail::record_counted_loop(*record, from, detail::number_node<index>(*record, last),
                                    [&](detail::symbol k) { iteration(var<index>(k)); });
    } else {
        const auto end = detail::number_on_host<index>(last);
        auto k = detail::number_on_host<index>(first);
        while (k < end && detail::run_iteration([&] { iteration(k); })) ++k;
    }
}

// NOLINTEND(misc-no-recursion)

/// Leaves the innermost kiln::for_ or kiln::while_.
inline void break_() { detail::jump_to(detail::jump::leave_loop); }
/// Goes on to the next iteration of the innermost kiln::for_ or kiln::while_.
inline void continue_() { detail::jump_to(detail::jump::next_iteration); }

/// Ends the work on this index or element of kiln::for_each_index or kiln::for_each, also from inside a helper.
inline void return_() { detail::jump_to(detail::jump::leave_function); }

}  // namespace kiln
