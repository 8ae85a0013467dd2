// Evaluates Boost.Compute's placeholder expressions, such as _1 * 2 < _2, on exprs. Numbers then follow C++'s rules,
// and constants become kernel arguments. An expression can change its arguments, by assigning to them or by passing
// them to a built-in such as modf.
//
// Everything here depends on the expression's type, so that a program without placeholders does not compile
// Boost.Proto.
#pragma once

#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/range/named_type.hpp>

#include <boost/preprocessor/repetition/repeat.hpp>
#include <boost/proto/proto_fwd.hpp>
#include <boost/tuple/tuple.hpp>

#include <array>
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
struct fract_func;
struct frexp_func;
struct lgamma_r_func;
struct modf_func;
struct remquo_func;
struct sincos_func;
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

/// These built-ins take their last argument by pointer, and write a second result to it.
template <class Name>
inline constexpr bool writes_last_operand =
    is_one_of<Name, compute::lambda::detail::fract_func, compute::lambda::detail::frexp_func,
              compute::lambda::detail::lgamma_r_func, compute::lambda::detail::modf_func,
              compute::lambda::detail::remquo_func, compute::lambda::detail::sincos_func>;

template <class Function>
inline constexpr bool is_placeholder_expression = false;

template <class Expression>
inline constexpr bool is_placeholder_expression<compute::lambda::expression<Expression>> = true;

// NOLINTBEGIN(misc-no-recursion): each level has its own type
template <class... Arguments>
class placeholder_evaluator {
public:
    explicit placeholder_evaluator(Arguments&... arguments) : arguments_(arguments...) {}

    template <class Expression>
    auto operator()(const Expression& expression) const {
        using tag = typename Expression::proto_tag;
        constexpr auto arity = static_cast<std::size_t>(Expression::proto_arity_c);
        if constexpr (std::is_same_v<tag, boost::proto::tag::terminal>) {
            return terminal(expression.proto_base().child0);
        } else if constexpr (std::is_same_v<tag, boost::proto::tag::function>) {
            return function(expression, std::make_index_sequence<arity - 1>{});
        } else if constexpr (std::is_same_v<tag, boost::proto::tag::assign>) {
            return assign(expression.proto_base().child0, evaluate_child<1>(expression));
        } else if constexpr (is_one_of<tag, boost::proto::tag::if_else_, boost::proto::tag::logical_and,
                                       boost::proto::tag::logical_or>) {
            const placeholder_evaluator branch = refusing_writes("under a condition");
            return branch.operation_on(expression, std::make_index_sequence<arity>{});
        } else {
            return operation_on(expression, std::make_index_sequence<arity>{});
        }
    }

    template <class Expression>
    auto without_writes(const Expression& expression) const {
        return refusing_writes("in a call other than kiln::transform or kiln::for_each")(expression);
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

    placeholder_evaluator refusing_writes(const char* where) const {
        placeholder_evaluator copy = *this;
        copy.refusal_ = where;
        return copy;
    }

    template <class Expression>
    using name_of = std::decay_t<decltype(std::declval<const Expression&>().proto_base().child0.proto_base().child0)>;

    /// Writes a value to a placeholder or a part of one, and returns what that then holds.
    template <class Target, class Value>
    auto assign(const Target& target, const Value& value) const {
        using tag = typename Target::proto_tag;
        const auto converted = detail::convert<plain_t<decltype((*this)(target))>>(value);
        if (refusal_ != nullptr)
            throw invalid_argument(join({"kiln: a placeholder expression cannot write its argument ", refusal_}));
        if constexpr (std::is_same_v<tag, boost::proto::tag::terminal>) {
            argument(target.proto_base().child0) = converted;
        } else if constexpr (std::is_same_v<tag, boost::proto::tag::function>) {
            assign_part(name_of<Target>{}, target.proto_base().child1, converted);
        } else {
            static_assert(never<Target>, "kiln: assign to a placeholder, or to get<N>() of one");
        }
        return converted;
    }

    template <std::size_t Part, class Target, class T>
    void assign_part(compute::lambda::detail::get_func<Part> /*name*/, const Target& target,
                     const kiln_expr<T>& value) const {
        const auto whole = (*this)(target);
        using type = plain_t<decltype(whole)>;
        const node_id before = detail::node_of(whole, raw_type(sizeof(type)));
        const node_id after =
            trace::current().splice(before, part_offset<Part, type>(), detail::symbol_of(value), sizeof(T));
        assign(target, expr<type>(symbol{after}));
    }

    template <int Number>
    auto& argument(const compute::lambda::placeholder<Number>& /*placeholder*/) const {
        return std::get<Number>(arguments_);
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
        using name = name_of<Expression>;
        // The braces evaluate the operands from left to right, which matters if they assign.
        const std::tuple<decltype(evaluate_child<Number + 1>(expression))...> operands{
            evaluate_child<Number + 1>(expression)...};
        if constexpr (std::is_same_v<name, compute::lambda::detail::make_pair_func>) {
            return detail::compose<std::pair<plain_t<decltype(std::get<Number>(operands))>...>>(
                std::get<Number>(operands)...);
        } else if constexpr (std::is_same_v<name, compute::lambda::detail::make_tuple_func>) {
            return detail::compose<boost::tuple<plain_t<decltype(std::get<Number>(operands))>...>>(
                std::get<Number>(operands)...);
        } else if constexpr (is_get<name>) {
            return part(name{}, std::get<0>(operands));
        } else {
            return built_in<name, Expression, Number...>(expression, std::get<Number>(operands)...);
        }
    }

    template <std::size_t Part, class Operand>
    static auto part(compute::lambda::detail::get_func<Part> /*name*/, const Operand& operand) {
        return detail::get_part<Part>(operand);
    }

    template <class Name, class Expression, std::size_t... Number, class... Operands>
    auto built_in([[maybe_unused]] const Expression& expression, const Operands&... operands) const {
        using result =
            std::decay_t<typename Name::template lambda_result<Expression, boost::tuple<plain_t<Arguments>...>>::type>;
        static const std::string pattern = [] {
            built_in_spelling spelling;
            Name::apply(spelling, Number...);
            return spelling.stream.text;
        }();
        if constexpr (writes_last_operand<Name>) {
            // The built-in writes to a variable of its own, which is read again once the result has been computed.
            constexpr std::size_t last = sizeof...(Operands) - 1;
            using written = plain_t<std::tuple_element_t<last, std::tuple<Operands...>>>;
            trace& record = trace::current();
            const std::array<node_id, last + 1> given{detail::to_named(operands)...};
            const node_id variable = record.formula(named_type<written>(), "$0", {given[last]});
            const node_id value = record.add(operation::text, named_type<result>(),
                                             {(Number == last ? variable : given[Number])...}, record.keep(pattern));
            const node_id changed = record.formula(named_type<written>(), "((void)$0, $1)", {value, variable});
            assign(child(expression, std::integral_constant<std::size_t, last + 1>{}), from_named<written>({changed}));
            return from_named<result>({value});
        } else {
            return detail::text_formula<result>(pattern, operands...);
        }
    }

    std::tuple<Arguments&...> arguments_;
    const char* refusal_ = nullptr;  // Unless this is null, it says where a write would be, which cannot be made.
};
// NOLINTEND(misc-no-recursion)

}  // namespace kiln::detail
