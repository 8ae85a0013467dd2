// Turns a user's operator into one that the reduce and scan engines take, with the conversions to and from its totals.
//
// Integers that go to a floating output must not wrap around on their way, since that output could hold them. A sum
// that might is kept exactly in 128 bits, and a product in the output's type. Any other operator works on 64 bits.
#pragma once

#include <kiln/detail/range/argument_checker.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/reduce/total_type.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// The low word and the high word of a signed number.
using int128 = std::pair<std::uint64_t, std::int64_t>;

template <class T>
symbol to_int128(const kiln_expr<T>& value) {
    using word = std::conditional_t<std::is_signed_v<number_t<T>>, std::int64_t, std::uint64_t>;
    const expr<word> low = detail::convert<word>(value);
    // The sign comes from a shift, since Mesa 22 can get `low < 0` wrong for an int that was widened.
    const expr<std::int64_t> high = formula<std::int64_t>(std::is_signed_v<word> ? "$0 >> 63" : "$0 & 0", low);
    return detail::symbol_of(detail::compose<int128>(low, high));
}

inline symbol add_int128(const expr<int128>& a, const expr<int128>& b) {
    const expr<std::uint64_t> low = a.first + b.first;
    return symbol_of(
        compose<int128>(low, formula<std::int64_t>("$0 + $1 + ($2 < $3)", a.second, b.second, low, a.first)));
}

template <class Real>
expr<Real> from_int128(const expr<int128>& value) {
    // With the low word taken as signed, a number that fits 64 bits is rounded only once.
    const expr<std::int64_t> low(symbol_of(value.first));
    const expr<Real> high = detail::convert<Real>(formula<std::int64_t>("$0 + ($1 < 0)", value.second, low));
    return formula<Real>("$0 * 0x1p64f + $1", high, detail::convert<Real>(low));
}

/// Returns whether a traced function of two integers is just this formula of them, such as "$0 + $1".
inline bool is_formula(const graph& function, const char* pattern) {
    const auto origin = [&](node_id id) -> const node& {
        while (function.nodes[id].what == operation::slice ||
               (function.nodes[id].type.bytes == 8 && std::strcmp(function.nodes[id].pattern, "$0") == 0)) {
            id = function.operand(function.nodes[id], 0);
        }
        return function.nodes[id];
    };
    const node& result = origin(function.result);
    if (std::strcmp(result.pattern, pattern) != 0) return false;
    const node& a = origin(function.operand(result, 0));
    const node& b = origin(function.operand(result, 1));
    return a.what == operation::parameter && b.what == operation::parameter && &a != &b;
}

template <class Total, class Result, class T>
Total initial_total([[maybe_unused]] const char* algorithm, const T& init) {
    auto converted = detail::to_element<Total>(init);
    if constexpr (std::is_floating_point_v<Total> && std::is_integral_v<T> && std::is_integral_v<Result>) {
        if (static_cast<long double>(converted) != static_cast<long double>(init))
            reject_call(algorithm, {"floating values cannot be added to this initial value exactly. Make it a double"});
    }
    return converted;
}

template <class Operator, class Value, class Result, class Init = void>
class accumulator {
    using total = total_t<Operator, Value, Result, Init>;
    using start_type = std::conditional_t<is_number<Init>, Init, char>;
    using checked_operator =
        decltype(std::declval<argument_checker&>().function<total, total, total>("", std::declval<const Operator&>()));
    static constexpr bool may_wrap =
        std::is_integral_v<total> && std::is_floating_point_v<number_t<Result>> && !is_typed_operator<Operator>;

public:
    /// What `leave` gives.
    using output = std::conditional_t<may_wrap, number_t<Result>, total>;

    accumulator(argument_checker& check, const Operator& combine, [[maybe_unused]] std::size_t count)
        : check_(check), combine_(check.function<total, total, total>("operator's view", combine)) {
        if constexpr (may_wrap) {
            const trace traced = trace_binary(combine_, sizeof(total), sizeof(total));
            const bool sum_fits = sizeof(Value) < 8 && sizeof(start_type) < 8 && count < std::size_t{1} << 30;
            if (!sum_fits && is_formula(traced, "$0 + $1")) mode_ = mode::wide_sum;
            if (is_formula(traced, "$0 * $1")) mode_ = mode::floating_product;
        }
    }

    /// The result refers to this object.
    any_operator as_operator() const {
        const std::size_t bytes = mode_ == mode::plain      ? sizeof(total)
                                  : mode_ == mode::wide_sum ? sizeof(int128)
                                                            : sizeof(output);
        return {bytes, *this, mode_ != mode::plain || commutes<Operator, total>};
    }

    /// Makes a total of one value.
    template <class T>
    symbol enter(const kiln_expr<T>& value) const {
        if constexpr (may_wrap) {
            if (mode_ == mode::wide_sum) return detail::to_int128(value);
            if (mode_ == mode::floating_product) return detail::symbol_of(detail::convert<output>(value));
        }
        return detail::symbol_of(detail::convert<total>(value));
    }

    /// Makes a total of the initial value.
    template <class T>
    symbol start(const T& init) const {
        if constexpr (may_wrap && is_number<T>) {
            if (mode_ != mode::plain) return enter(detail::lift(init));
        }
        return detail::symbol_of(detail::lift(detail::initial_total<total, Result>(check_.algorithm(), init)));
    }

    symbol operator()(symbol a, symbol b) const {
        if constexpr (may_wrap) {
            if (mode_ == mode::wide_sum) return add_int128(expr<int128>(a), expr<int128>(b));
            if (mode_ == mode::floating_product) return detail::symbol_of(expr<output>(a) * expr<output>(b));
        }
        return combine_(a, b);
    }

    expr<output> leave(symbol value) const {
        if constexpr (may_wrap) {
            if (mode_ == mode::wide_sum) return detail::from_int128<output>(expr<int128>(value));
            if (mode_ == mode::floating_product) return expr<output>(value);
        }
        return detail::convert<output>(expr<total>(value));
    }

    /// Whether the totals are integers, which `leave` may round and `leave_exactly` does not.
    bool is_exact() const { return std::is_integral_v<total> && mode_ != mode::floating_product; }

    symbol leave_exactly(symbol value) const {
        return mode_ == mode::wide_sum ? value : detail::to_int128(expr<total>(value));
    }

    /// Erases an input as a range of totals. The result refers to this object and to `range`.
    template <class Range>
    any_range erase_input(const Range& range) const {
        if (mode_ == mode::plain) return detail::erase_input<total>(range);
        const auto load = [this, &range](const index_expr& i) { return enter(range.load(i)); };
        return {as_operator().bytes, std::nullopt, load, {}};
    }

    /// Erases an output in the same way.
    template <class Range>
    any_range erase_output(const Range& range) const {
        if (mode_ == mode::plain) return detail::erase_output<total>(range);
        const auto store = [this, &range](const index_expr& i, symbol value) { range.store(i, leave(value)); };
        return {as_operator().bytes, std::nullopt, {}, store};
    }

private:
    enum class mode { plain, wide_sum, floating_product };

    const argument_checker& check_;
    checked_operator combine_;
    mode mode_ = mode::plain;
};

}  // namespace kiln::detail
