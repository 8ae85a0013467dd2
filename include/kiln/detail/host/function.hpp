// The functions and orders of a call on host ranges: where each can run, and how the host calls it.
//
// The host gives a lambda plain values, which is fast. But a lambda that is written for a device may count on what only
// stand-ins do: that kiln::select guards a division, that a shift wraps around, or that kiln::return_ leaves it. Its
// trace shows that, and the host then gives it stand-ins that compute at once.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/control.hpp>
#include <kiln/detail/range/function.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/range/visit.hpp>
#include <kiln/detail/sort/host_order.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace kiln::detail::host {

/// What the arguments of a call need, as far as that is known only when it runs.
struct needs {
    bool device = false;
    bool stand_ins = false;
    bool may_differ = false;  // A function might mean something else on a device.
    bool may_round = false;   // It might round otherwise there.
    double nanoseconds = 0;   // The host takes about this long for each element.
};

/// Traces a function, and adds what it needs.
void add_needs(needs& all, function_ref<void(trace&)> body);

[[noreturn]] void refuse_device_function();

template <class T, class Other, class = void>
inline constexpr bool has_equality = false;

template <class T, class Other>
inline constexpr bool has_equality<T, Other, std::void_t<decltype(std::declval<T>() == std::declval<Other>())>> = true;

/// Does what detail::equality does on a device, and uses the == of any other type.
template <class A, class B>
bool are_equal(const A& a, const B& b) {  // NOLINT(misc-no-recursion): each level has its own type
    constexpr std::size_t parts = parts_of<A>::count;
    if constexpr (parts != 0 && parts == parts_of<B>::count) {
        bool all = true;
        detail::for_each_number<parts>([&](auto number) {
            all = all && host::are_equal(detail::get_part<number>(a), detail::get_part<number>(b));
        });
        return all;
    } else if constexpr (is_number<A> && is_number<B> && !has_equality<const A&, const B&>) {
        return std::equal_to<>()(detail::to_number(a), detail::to_number(b));
    } else {
        return std::equal_to<>()(a, b);
    }
}

template <class T>
inline constexpr bool has_device_equality = key_bytes<T> != 0 || lanes<T> != 0;

template <class Function>
inline constexpr bool is_standard_operator = is_typed_standard<Function>;

template <template <class> class Operator>
inline constexpr bool is_standard_operator<Operator<void>> =
    is_one_of<Operator<void>, std::plus<>, std::minus<>, std::multiplies<>, std::divides<>, std::modulus<>,
              std::negate<>, std::bit_and<>, std::bit_or<>, std::bit_xor<>, std::bit_not<>, std::logical_and<>,
              std::logical_or<>, std::logical_not<>, std::equal_to<>, std::not_equal_to<>, std::less<>,
              std::less_equal<>, std::greater<>, std::greater_equal<>>;

/// Boost.Compute's functions answer a call with a record that has a result_type.
template <class Function, class... Parameters>
constexpr bool is_opencl_function() {
    if constexpr (is_placeholder_expression<std::remove_const_t<Function>>) {
        return true;
    } else if constexpr (is_standard_operator<std::remove_const_t<Function>>) {
        return false;
    } else {
        return is_text_function<std::decay_t<std::invoke_result_t<Function&, Parameters...>>>;
    }
}

template <class Function, class... Parameters>
constexpr bool takes_stand_ins() {
    if constexpr (is_standard_operator<Function>) {
        return (is_number<Parameters> && ...);
    } else if constexpr (((is_storable<Parameters> && !is_opaque<Parameters>)&&...)) {
        return std::is_invocable_v<const Function&, expr<Parameters>&...>;
    } else {
        return false;
    }
}

/// Tells how a Function of Parameters runs. Those are references, which are const unless it may change an element.
template <class Function, class Enable, class... Parameters>
struct caller_for {
    using plain = std::remove_const_t<Function>;
    static constexpr bool runs_on_device = takes_stand_ins<plain, std::decay_t<Parameters>...>();
    static constexpr bool is_visitor = (!std::is_const_v<std::remove_reference_t<Parameters>> || ...);
    static constexpr bool gives_stand_in = any_expr<std::decay_t<std::invoke_result_t<Function&, Parameters...>>>;
    static constexpr bool may_need_stand_ins =
        runs_on_device && !is_standard_operator<plain> && (sizeof...(Parameters) != 0 || gives_stand_in);

    static void add_needs([[maybe_unused]] needs& all, [[maybe_unused]] const Function& function) {
        if constexpr (may_need_stand_ins) {
            all.stand_ins = all.stand_ins || gives_stand_in;
            host::add_needs(all, [&]([[maybe_unused]] trace& record) {
                std::tuple<expr<std::decay_t<Parameters>>...> any{
                    expr<std::decay_t<Parameters>>(record.parameter(raw_type(sizeof(Parameters))))...};
                if constexpr (is_visitor) {
                    detail::call_for_effects(function, std::get<0>(any), [] {});
                } else {
                    std::apply([&](const auto&... each) { detail::call_function(function, each...); }, any);
                }
            });
        } else {
            // A function without parameters may count its calls, and an enum may have its own operators.
            all.may_differ = all.may_differ || sizeof...(Parameters) == 0 ||
                             !(std::is_arithmetic_v<std::decay_t<Parameters>> && ...);
        }
    }

    template <bool StandIns, class... Arguments>
    static auto call(Function& function, Arguments&&... arguments) {
        if constexpr (!may_need_stand_ins || !(StandIns || gives_stand_in)) {
            return function(std::forward<Arguments>(arguments)...);
        } else if constexpr (is_visitor) {
            visit(function, arguments...);
        } else {
            std::optional<result_of_call<plain, std::decay_t<Parameters>...>> result;
            run_function(
                [&] { result.emplace(detail::native(function(stand_in<std::decay_t<Parameters>>(arguments)...))); });
            return *result;
        }
    }

private:
    /// A comparator of two types gets them in either order. Any other argument is a proxy for its parameter.
    template <class Parameter, class Argument>
    static auto stand_in(const Argument& argument) {
        constexpr bool is_own = is_one_of<Argument, std::decay_t<Parameters>...>;
        return detail::from_native<std::conditional_t<is_own, Argument, Parameter>>(argument);
    }

    template <class Element>
    static void visit(Function& function, Element& element) {
        auto own = detail::from_native<std::decay_t<Parameters>...>(element);
        run_function([&] { function(own); });
        if constexpr (!std::is_const_v<Element>) element = detail::native(own);
    }
};

/// The host's version of a call is compiled for these too, so that it gives the type of the result. It never runs.
template <class Function, class... Parameters>
struct caller_for<Function, std::enable_if_t<is_opencl_function<Function, Parameters...>()>, Parameters...> {
    static constexpr bool runs_on_device = true, may_need_stand_ins = false;

    static void add_needs(needs& all, const Function& /*function*/) { all.device = true; }

    template <bool StandIns, class... Arguments>
    static auto call(Function& /*function*/, const Arguments&... /*arguments*/) {
        refuse_device_function();
        if constexpr ((std::is_const_v<std::remove_reference_t<Parameters>> && ...))
            return detail::zero<result_of_call<std::remove_const_t<Function>, std::decay_t<Parameters>...>>();
    }
};

template <class Function, class... Parameters>
struct caller : caller_for<Function, void, Parameters...> {};

template <class A, class B>
struct caller<const equality, const A&, const B&> {
    static constexpr bool runs_on_device = has_device_equality<A> && has_device_equality<B>, may_need_stand_ins = false;

    static void add_needs(needs& all, const equality& /*function*/) {
        all.may_differ = all.may_differ || !std::is_arithmetic_v<A>;
    }

    template <bool StandIns>
    static bool call(const equality& /*function*/, const A& a, const B& b) {
        return host::are_equal(a, b);
    }
};

template <class T, class Element>
struct caller<const equality_with<T>, const Element&> : caller<const equality, const Element&, const T&> {
    static void add_needs(needs& all, const equality_with<T>& /*function*/) {
        caller<const equality, const Element&, const T&>::add_needs(all, {});
    }

    template <bool StandIns>
    static bool call(const equality_with<T>& function, const Element& element) {
        return host::are_equal(element, function.wanted);
    }
};

template <class Predicate, class... Parameters>
struct caller<const negation_of<Predicate>, Parameters...> : caller<const Predicate, Parameters...> {
    using inner = caller<const Predicate, Parameters...>;

    static void add_needs(needs& all, const negation_of<Predicate>& function) {
        inner::add_needs(all, function.predicate);
    }

    template <bool StandIns>
    static bool call(const negation_of<Predicate>& function, Parameters... arguments) {
        return !static_cast<bool>(inner::template call<StandIns>(function.predicate, arguments...));
    }
};

/// These are the default operators of complex numbers, which the host has too.
template <template <class> class Operator, class T>
struct caller<const Operator<std::complex<T>>, const std::complex<T>&, const std::complex<T>&> {
    using number = std::complex<T>;
    static constexpr bool runs_on_device = is_opencl_function<const Operator<number>, const number&, const number&>();
    static constexpr bool may_need_stand_ins = false;

    static void add_needs(needs& all, const Operator<number>& /*function*/) { all.may_round = true; }

    template <bool StandIns>
    static auto call([[maybe_unused]] const Operator<number>& function, const number& a, const number& b) {
        if constexpr (std::is_same_v<Operator<number>, compute::plus<number>>) {
            return a + b;
        } else if constexpr (std::is_same_v<Operator<number>, compute::minus<number>>) {
            return a - b;
        } else if constexpr (std::is_same_v<Operator<number>, compute::multiplies<number>>) {
            return a * b;
        } else if constexpr (std::is_same_v<Operator<number>, compute::divides<number>>) {
            return a / b;
        } else {
            return function(a, b);
        }
    }
};

/// Calls an order that is no comparator: that of the elements themselves, or of a key.
template <class Order, class A, class B>
struct key_caller {
    static constexpr bool runs_on_device = detail::runs_on_device<Order, A>() && detail::runs_on_device<Order, B>();
    static constexpr bool is_mixed = !std::is_same_v<A, B> && is_one_of<Order, std::less<>, std::greater<>>;
    static constexpr bool may_need_stand_ins = false;

    static void add_needs(needs& all, [[maybe_unused]] const Order& order) {
        if constexpr (is_key_order<Order> && !runs_on_host<Order, A>()) {
            all.device = true;
        } else if constexpr (runs_on_device) {
            all.may_differ = all.may_differ || detail::differs_on_device<A>(order, nullptr, 0);
        }
    }

    template <bool StandIns, class X, class Y>
    static bool call([[maybe_unused]] const Order& order, [[maybe_unused]] const X& x, [[maybe_unused]] const Y& y) {
        if constexpr (is_key_order<Order> && !runs_on_host<Order, A>()) {
            refuse_device_function();
        } else if constexpr (is_key_order<Order> || (is_mixed && !runs_on_device)) {
            return order(x, y);
        } else if constexpr (!is_mixed) {
            return detail::goes_before<Order, std::conditional_t<is_natural<Order, A>, A, B>>(order, x, y);
        } else {
            return (is_descending<Order, A> ? detail::compare_keys(y, x) : detail::compare_keys(x, y)) < 0;
        }
    }
};

/// What the host's version of a call gets in place of a function.
template <class Function, class Caller, bool StandIns>
struct host_function {
    Function* given;

    template <class... Arguments>
    auto operator()(Arguments&&... arguments) const {
        return Caller::template call<StandIns>(*given, std::forward<Arguments>(arguments)...);
    }
};

template <class Function, class Caller>
struct function_argument {
    static constexpr bool runs_on_device = Caller::runs_on_device, may_need_stand_ins = Caller::may_need_stand_ins;

    Function& given;

    void add_needs(needs& all) const { Caller::add_needs(all, given); }

    template <bool StandIns>
    auto on_host() const {
        return std::make_tuple(host_function<Function, Caller, StandIns>{&given});
    }
};

template <class Argument, class... Parameters>
using result_of =
    std::invoke_result_t<std::tuple_element_t<0, decltype(std::declval<Argument>().template on_host<false>())>,
                         const Parameters&...>;

/// A function of values of these types. One that is `mutable` stays so, and only the host can run it.
template <class... Parameters, class Function>
auto calls(Function& function) {
    using used = std::conditional_t<is_text_function<std::remove_const_t<Function>>, const Function, Function>;
    return function_argument<used, caller<used, const Parameters&...>>{function};
}

/// A function that may change the element that it gets.
template <class Element, class Function>
auto visits(Function& function) {
    return function_argument<Function, caller<Function, Element&>>{function};
}

/// The test of a selection, which with a Lead of 1 also gets the element before.
template <std::size_t Lead, class Element, class Test>
auto selects(const Test& keeps) {
    if constexpr (Lead == 1) {
        return host::calls<Element, Element>(keeps);
    } else {
        return host::calls<Element>(keeps);
    }
}

/// Any order that a sort takes.
template <class A, class B = A, class Order>
auto orders(const Order& order) {
    if constexpr (is_natural<Order, A> || is_natural<Order, B> || is_key_order<Order>) {
        return function_argument<const Order, key_caller<Order, A, B>>{order};
    } else {
        return host::calls<A, B>(order);
    }
}

}  // namespace kiln::detail::host

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/host/function.ipp>
#endif
