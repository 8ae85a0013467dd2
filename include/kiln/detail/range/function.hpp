// Calls any function that Kiln accepts with symbolic arguments: a generic lambda, or one of Boost.Compute's functions,
// closures, functional objects or placeholder expressions.
//
// Boost.Compute's own answer a call with a record of it, meant for its meta_kernel. Kiln reads that record instead.
#pragma once

#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/language/ordered_key.hpp>
#include <kiln/detail/language/user_function.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/named_type.hpp>
#include <kiln/detail/range/placeholders.hpp>

#include <boost/compute/closure.hpp>
#include <boost/compute/function.hpp>
#include <boost/compute/functional.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace boost::compute {
namespace placeholders {
template <int Number>
struct placeholder;
}
namespace detail {
template <class Function, class Bound>
struct bound_function;
}
}  // namespace boost::compute

namespace kiln::detail {

/// Keeps a function's name and text for an operation::call.
inline std::size_t keep_function(const std::string& name, const std::string& text,
                                 const std::map<std::string, std::string>& definitions) {
    std::string whole;
    for (const auto& [macro, value] : definitions) whole += join({"#define ", macro, " ", value, "\n"});
    trace& record = trace::current();
    record.add_function = add_user_function;
    const std::size_t number = record.keep(name);
    record.keep(text.empty() ? text : whole + text);
    return number;
}

template <class Tuple, std::size_t... Number>
auto tie_parts(const Tuple& tuple, std::index_sequence<Number...> /*numbers*/) {
    return std::tie(boost::get<Number>(tuple)...);
}

template <class Tuple>
auto tie_parts(const Tuple& tuple) {
    return detail::tie_parts(tuple, std::make_index_sequence<boost::tuples::length<Tuple>::value>{});
}

/// Whether a lambda could see nothing of a T.
template <class T>
inline constexpr bool is_opaque = !is_number<T> && !kiln_members<T>::kiln_has_members && parts_of<T>::count == 0;

/// Boost.Compute's functions have a result_type, and see types through their OpenCL C. So do Kiln's wrappers, which
/// leave it to the function inside whether it can see into a type.
template <class Function, class = void>
inline constexpr bool is_text_function = false;

template <class Function>
inline constexpr bool is_text_function<Function, std::void_t<typename Function::result_type>> = true;

/// Whether this is one of the standard library's operators for one type, which would take no expr.
template <class Function>
inline constexpr bool is_typed_standard = false;

template <template <class> class Operator, class T>
inline constexpr bool is_typed_standard<Operator<T>> =
    !std::is_void_v<T> &&
    is_one_of<Operator<T>, std::plus<T>, std::minus<T>, std::multiplies<T>, std::divides<T>, std::modulus<T>,
              std::negate<T>, std::bit_and<T>, std::bit_or<T>, std::bit_xor<T>, std::bit_not<T>, std::logical_and<T>,
              std::logical_or<T>, std::logical_not<T>, std::equal_to<T>, std::not_equal_to<T>, std::less<T>,
              std::less_equal<T>, std::greater<T>, std::greater_equal<T>>;

/// Stands for an argument when a function is recorded again.
template <class T>
T new_parameter([[maybe_unused]] trace& record, [[maybe_unused]] const T& argument) {
    if constexpr (any_expr<T>) {
        return T(record.parameter(raw_type(sizeof(plain_t<T>))));
    } else {
        return argument;
    }
}

/// Shows an audit what a function returned, which may be a plain value or a key made of several.
template <class T>
void sign_result(const T& result) {
    if constexpr (any_expr<T>) {
        detail::symbol_of(result);
    } else if constexpr (key_bytes<T> != 0) {
        detail::for_each_key_number(result, false,
                                    [](const auto& number, bool /*descending*/) { detail::lift(number); });
    } else if constexpr (kiln_members<T>::kiln_has_members && std::is_trivially_copyable_v<T>) {
        detail::lift(result);
    }
}

// This is a struct so that its overloads all see each other.
// NOLINTBEGIN(misc-no-recursion): each level has its own type
struct function_caller {
    template <class Function, class... Arguments>
    static auto call(const Function& function, const Arguments&... arguments) {
        if constexpr (is_typed_standard<Function>) {
            return call_typed(function, arguments...);
        } else if constexpr (!is_text_function<Function> && (is_opaque<plain_t<Arguments>> || ...)) {
            static_assert(never<Function>,
                          "kiln: a lambda cannot see into this type. Declare it with KILN_STRUCT or KILN_STRONG_TYPE");
            return expr<bool>{};
        } else if constexpr (std::is_invocable_v<const Function&, const Arguments&...>) {
            return call_audited(function, arguments...);
        } else {
            static_assert(
                never<Function>,
                "kiln: this function cannot run on the device. Write a lambda whose parameters are `auto`, with as "
                "many as the call passes, or a BOOST_COMPUTE_FUNCTION");
            return expr<bool>{};
        }
    }

    template <template <class> class Operator, class T, class... Arguments>
    static auto call_typed(const Operator<T>& /*function*/, const Arguments&... arguments) {
        using result = std::invoke_result_t<Operator<T>, std::conditional_t<true, T, Arguments>...>;
        return detail::convert<result>(Operator<void>()(detail::convert<T>(arguments)...));
    }

    template <class Expression, class... Arguments>
    static auto call(const compute::lambda::expression<Expression>& expression, const Arguments&... arguments) {
        std::tuple<Arguments...> copies(arguments...);
        const auto evaluate = [&](Arguments&... each) {
            return placeholder_evaluator<Arguments...>{each...}.without_writes(expression);
        };
        return std::apply(evaluate, copies);
    }

    template <std::size_t Number, class Argument>
    static auto call(const compute::get<Number>& /*function*/, const Argument& argument) {
        return detail::get_part<Number>(argument);
    }

    template <class Function, class Bound, class... Arguments>
    static auto call(const compute::detail::bound_function<Function, Bound>& bound, const Arguments&... arguments) {
        const auto given = std::tie(arguments...);
        return std::apply([&](const auto&... each) { return call(bound.m_function, fill_in(each, given)...); },
                          detail::tie_parts(bound.m_args));
    }

private:
    template <class Function, class... Arguments>
    static auto call_audited(const Function& function, const Arguments&... arguments) {
        const user_function frame;
        auto result = read(function(arguments...));
        frame.audit_once([&]([[maybe_unused]] trace& record) {
            detail::sign_result(
                read(function(static_cast<const Arguments&>(detail::new_parameter(record, arguments))...)));
        });
        return result;
    }

    template <int Number, class Given>
    static auto fill_in(const compute::placeholders::placeholder<Number>& /*placeholder*/, const Given& given) {
        return std::get<Number>(given);
    }

    template <class T, class Given>
    static auto fill_in(const T& value, const Given& /*given*/) {
        return detail::lift(value);
    }

    /// Whatever is not one of the records below is a result already.
    template <class T>
    static T read(const T& value) {
        return value;
    }

    template <class Result, class Record, class Captures>
    static expr<Result> call_text(const Record& record, const Captures& captures) {
        const std::size_t text = keep_function(record.name(), record.source(), record.definitions());
        return std::apply(
            [&](const auto&... each) {
                return std::apply(
                    [&](const auto&... captured) {
                        return detail::text_operation<Result>(operation::call, text, read(each)..., captured...);
                    },
                    captures);
            },
            detail::tie_parts(record.args()));
    }

    template <class Result, class Arguments>
    static expr<Result> read(const compute::detail::invoked_function<Result, Arguments>& record) {
        return call_text<Result>(record, std::tuple<>{});
    }

    template <class Result, class Arguments, class Captures>
    static expr<Result> read(const compute::detail::invoked_closure<Result, Arguments, Captures>& record) {
        return call_text<Result>(record, detail::tie_parts(record.capture()));
    }

    template <class A, class B, class T>
    static expr<T> read(const compute::detail::invoked_binary_operator<A, B, T>& record) {
        return detail::text_formula<T>(join({"$0 ", record.op(), " $1"}), detail::convert<T>(read(record.arg1())),
                                       detail::convert<T>(read(record.arg2())));
    }

    template <class A, class B, class T>
    static auto read(const compute::detail::invoked_complex_multiplies<A, B, T>& record) {
        return detail::text_formula<std::complex<T>>(
            join({"$0.x * $1 + $0.y * (", compute::type_name<T>(), "2)(-$1.y, $1.x)"}), read(record.m_x),
            read(record.m_y));
    }

    template <class Argument, class T>
    static auto read(const compute::detail::invoked_complex_conj<Argument, T>& record) {
        return detail::text_formula<std::complex<T>>(join({"(", compute::type_name<T>(), "2)($0.x, -$0.y)"}),
                                                     read(record.m_arg));
    }

    template <std::size_t Number, class Argument, class T>
    static expr<T> read(const compute::detail::invoked_get<Number, Argument, std::complex<T>>& record) {
        return detail::text_formula<T>(Number == 0 ? "$0.x" : "$0.y", read(record.m_arg));
    }

    template <class T, class Argument>
    static expr<T> read(const compute::detail::invoked_field<T, Argument>& record) {
        if (!is_identifier(record.m_field))
            throw invalid_argument(join({"kiln: '", record.m_field, "' is not the name of a field"}));
        return detail::text_formula<T>("$0." + record.m_field, read(record.m_arg));
    }

    template <class T, class Argument>
    static expr<T> read(const compute::detail::invoked_convert<T, Argument>& record) {
        return detail::text_formula<T>(join({"convert_", compute::type_name<T>(), "($0)"}), read(record.m_arg));
    }

    template <class T, class Argument>
    static expr<T> read(const compute::detail::invoked_as<T, Argument>& record) {
        return detail::text_formula<T>(join({"as_", compute::type_name<T>(), "($0)"}), read(record.m_arg));
    }

    template <class T, class Argument>
    static expr<T> read(const compute::detail::invoked_identity<T, Argument>& record) {
        return detail::convert<T>(read(record.m_arg));
    }

    template <class Predicate, class Argument>
    static expr<bool> read(const compute::detail::invoked_unary_negate_function<Predicate, Argument>& record) {
        return !detail::lift(call(record.pred(), read(record.expr())));
    }

    template <class Predicate, class A, class B>
    static expr<bool> read(const compute::detail::invoked_binary_negate_function<Predicate, A, B>& record) {
        return !detail::lift(call(record.pred(), read(record.expr1()), read(record.expr2())));
    }
};
// NOLINTEND(misc-no-recursion)

/// Returns an expr, unless a lambda returns a plain value or a key.
template <class Function, class... Arguments>
auto call_function(const Function& function, const Arguments&... arguments) {
    return function_caller::call(function, arguments...);
}

template <class Function, class... Parameters>
using result_of_call = plain_t<decltype(detail::call_function(std::declval<const Function&>(),
                                                              std::declval<const expr<Parameters>&>()...))>;

/// Adds the memory that a function of these parameter types reads through views and closures.
template <class... Parameters, class Function>
void list_views(memory_list& list, const Function& function) {
    const auto body = [&]([[maybe_unused]] trace& record) {
        detail::call_function(function, expr<Parameters>(record.parameter(raw_type(sizeof(Parameters))))...);
    };
    const trace recorded(body, &list);
}

}  // namespace kiln::detail
