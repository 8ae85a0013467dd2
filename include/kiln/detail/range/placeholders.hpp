// Evaluates Boost.Compute's placeholder expressions, such as _1 * 2 < _2, on exprs. Numbers then follow C++'s rules,
// and constants become kernel arguments.
//
// Everything here depends on the expression's type, so that a program without placeholders does not compile
// Boost.Proto.
#pragma once

#include <kiln/detail/range/text_operation.hpp>
#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/operators.hpp>

#include <boost/preprocessor/repetition/repeat.hpp>
#include <boost/proto/proto_fwd.hpp>
#include <boost/tuple/tuple.hpp>

#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace boost::compute::lambda {

template <class Expression>
struct expression;
template <int Number>
struct placeholder;

namespace detail {
template <std::size_t Number>
struct get_func;
struct make_pair_func;
struct make_tuple_func;
}  // namespace detail

}  // namespace boost::compute::lambda

namespace kiln::detail {

/// Stands where Boost.Compute has a kernel and a sub-expression, to learn how one of its built-ins is written.
struct built_in_spelling {
    struct text_sink {
        std::string text;
        text_sink& operator<<(const char* more) {
            text += more;
            return *this;
        }
    } stream;

    template <class Operand>
    struct eval {
        using result_type = void;
        void operator()(std::size_t number, built_in_spelling& spelling) const {
            spelling.stream.text += "$" + std::to_string(number);
        }
    };
};

template <class Name>
inline constexpr bool is_get = false;

template <std::size_t Part>
inline constexpr bool is_get<compute::lambda::detail::get_func<Part>> = true;

// NOLINTBEGIN(misc-no-recursion): each level has its own type
template <class... Arguments>
class placeholder_evaluator {
public:
    explicit placeholder_evaluator(const Arguments&... arguments) : arguments_(arguments...) {}

    template <class Expression>
    auto operator()(const Expression& expression) const {
        using tag = typename Expression::proto_tag;
        constexpr auto arity = static_cast<std::size_t>(Expression::proto_arity_c);
        if constexpr (std::is_same_v<tag, boost::proto::tag::terminal>) {
            return terminal(expression.proto_base().child0);
        } else if constexpr (std::is_same_v<tag, boost::proto::tag::function>) {
            return function(expression, std::make_index_sequence<arity - 1>{});
        } else {
            return operation_on(expression, std::make_index_sequence<arity>{});
        }
    }

private:
#define KILN_DETAIL_CHILD(z, number, unused)                                                              \
    template <class Expression>                                                                           \
    static const auto& child(const Expression& expression, std::integral_constant<std::size_t, number>) { \
        return expression.proto_base().child##number;                                                     \
    }
    BOOST_PP_REPEAT(10, KILN_DETAIL_CHILD, ~)
#undef KILN_DETAIL_CHILD

    template <std::size_t Number, class Expression>
    auto evaluate_child(const Expression& expression) const {
        return (*this)(child(expression, std::integral_constant<std::size_t, Number>{}));
    }

    template <int Number>
    auto terminal(const compute::lambda::placeholder<Number>& /*placeholder*/) const {
        return std::get<Number>(arguments_);
    }

    template <class T>
    static auto terminal(const T& value) {
        return detail::lift(value);
    }

    template <class Expression, std::size_t... Number>
    auto operation_on(const Expression& expression, std::index_sequence<Number...> /*numbers*/) const {
        return apply(typename Expression::proto_tag{}, evaluate_child<Number>(expression)...);
    }

    /// Arithmetic on a vector type is OpenCL's own, since the host has none.
    template <class A, class B>
    static auto on_vectors(const char* pattern, const A& a, const B& b) {
        using vector = std::conditional_t<lanes<plain_t<A>> != 0, plain_t<A>, plain_t<B>>;
        using scalar = typename vector::scalar_type;
        return detail::text_formula<vector>(
            pattern, detail::convert<std::conditional_t<is_number<plain_t<A>>, scalar, vector>>(a),
            detail::convert<std::conditional_t<is_number<plain_t<B>>, scalar, vector>>(b));
    }

#define KILN_DETAIL_SCALAR(name, symbol)                                        \
    template <class A, class B>                                                 \
    static auto apply(const boost::proto::tag::name&, const A& a, const B& b) { \
        return a symbol b;                                                      \
    }
#define KILN_DETAIL_SCALAR_OR_VECTOR(name, symbol)                              \
    template <class A, class B>                                                 \
    static auto apply(const boost::proto::tag::name&, const A& a, const B& b) { \
        if constexpr (lanes<plain_t<A>> + lanes<plain_t<B>> == 0) {             \
            return a symbol b;                                                  \
        } else {                                                                \
            return on_vectors("$0 " #symbol " $1", a, b);                       \
        }                                                                       \
    }
    KILN_DETAIL_SCALAR_OR_VECTOR(plus, +)
    KILN_DETAIL_SCALAR_OR_VECTOR(minus, -)
    KILN_DETAIL_SCALAR_OR_VECTOR(multiplies, *)
    KILN_DETAIL_SCALAR_OR_VECTOR(divides, /)
    KILN_DETAIL_SCALAR_OR_VECTOR(modulus, %)
    KILN_DETAIL_SCALAR_OR_VECTOR(bitwise_and, &)
    KILN_DETAIL_SCALAR_OR_VECTOR(bitwise_or, |)
    KILN_DETAIL_SCALAR_OR_VECTOR(bitwise_xor, ^)
    KILN_DETAIL_SCALAR(less, <)
    KILN_DETAIL_SCALAR(greater, >)
    KILN_DETAIL_SCALAR(less_equal, <=)
    KILN_DETAIL_SCALAR(greater_equal, >=)
    KILN_DETAIL_SCALAR(equal_to, ==)
    KILN_DETAIL_SCALAR(not_equal_to, !=)
    KILN_DETAIL_SCALAR(logical_and, &&)
    KILN_DETAIL_SCALAR(logical_or, ||)
#undef KILN_DETAIL_SCALAR_OR_VECTOR
#undef KILN_DETAIL_SCALAR

    template <class Condition, class A, class B>
    static auto apply(const boost::proto::tag::if_else_& /*tag*/, const Condition& condition, const A& a, const B& b) {
        using result = std::common_type_t<plain_t<A>, plain_t<B>>;
        return detail::choose(detail::convert<bool>(condition), detail::convert<result>(a), detail::convert<result>(b));
    }

    template <class Array, class Index>
    static auto apply(const boost::proto::tag::subscript& /*tag*/, const Array& array, const Index& index) {
        return array[index];
    }

    template <class Tag, class... Operands>
    static expr<bool> apply(const Tag& /*tag*/, const Operands&... /*operands*/) {
        static_assert(never<Tag>, "kiln: this operator is not available on placeholders. Write a C++ lambda instead");
        return {};
    }

    template <class Expression, std::size_t... Number>
    auto function(const Expression& expression, std::index_sequence<Number...> /*numbers*/) const {
        using name = std::decay_t<decltype(expression.proto_base().child0.proto_base().child0)>;
        if constexpr (std::is_same_v<name, compute::lambda::detail::make_pair_func>) {
            return detail::compose<std::pair<plain_t<decltype(evaluate_child<Number + 1>(expression))>...>>(
                evaluate_child<Number + 1>(expression)...);
        } else if constexpr (std::is_same_v<name, compute::lambda::detail::make_tuple_func>) {
            return detail::compose<boost::tuple<plain_t<decltype(evaluate_child<Number + 1>(expression))>...>>(
                evaluate_child<Number + 1>(expression)...);
        } else {
            return built_in<Expression, Number...>(name{}, evaluate_child<Number + 1>(expression)...);
        }
    }

    template <class Expression, std::size_t Number, std::size_t Part, class Operand>
    static auto built_in(compute::lambda::detail::get_func<Part> /*name*/, const Operand& operand) {
        return detail::get_part<Part>(operand);
    }

    template <class Expression, std::size_t... Number, class Name, class... Operands,
              class = std::enable_if_t<!is_get<Name>>>
    static auto built_in(Name /*name*/, const Operands&... operands) {
        using result = typename Name::template lambda_result<Expression, boost::tuple<plain_t<Arguments>...>>::type;
        static const std::string pattern = [] {
            built_in_spelling spelling;
            Name::apply(spelling, Number...);
            return spelling.stream.text;
        }();
        return detail::text_formula<std::decay_t<result>>(pattern, operands...);
    }

    std::tuple<const Arguments&...> arguments_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace kiln::detail
