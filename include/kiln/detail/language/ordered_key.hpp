// Turns a sort key into an unsigned number of the same order, for the radix sorts. It works on the key's raw bits, so
// sorting doubles needs no fp64.
//
// A key is a number, an integer of 128 bits, a kiln::descending key, or a kiln::keys list, pair, tuple or array of
// keys, the first of which matters most.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/expr.hpp>
#include <kiln/detail/language/operators.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace kiln::detail {

template <class Key>
struct descending_key {  // NOLINT(bugprone-exception-escape): moving an expr records it, and so may throw
    Key key;
};

template <class Key>
struct key_traits {
    static constexpr bool is_descending = false;
    using type = plain_t<Key>;

    /// The bytes that a sort must look at, or 0 if this is no key.
    static constexpr std::size_t bytes() {
        if constexpr (is_number<type> || is_wide_integer<type>) {
            return sizeof(type);
        } else {
            constexpr std::size_t parts = lanes<type> != 0 ? 0 : parts_of<type>::count;  // A vector has no order.
            return part_bytes(std::make_index_sequence<parts>{});
        }
    }

    template <std::size_t... Number>
    static constexpr std::size_t part_bytes(std::index_sequence<Number...> /*numbers*/) {
        const bool all_are_keys = ((key_traits<part_t<Number, type>>::bytes() != 0) && ...);
        if (!all_are_keys) return 0;
        return (key_traits<part_t<Number, type>>::bytes() + ... + 0);
    }
};

template <class Key>
struct key_traits<descending_key<Key>> : key_traits<Key> {
    static constexpr bool is_descending = true;
};

template <class Key>
inline constexpr std::size_t key_bytes = key_traits<Key>::bytes();

/// The upper and the lower half of an integer of 128 bits, plain or traced.
template <class Wide>
auto halves_of(const Wide& value) {
    using upper = typename upper_half_of<plain_t<Wide>>::type;
    if constexpr (any_expr<Wide>) {
        return std::pair{expr<upper>(value.kiln_at.at(8)), expr<std::uint64_t>(value.kiln_at)};
    } else {
        return std::pair{static_cast<upper>(value >> 64), static_cast<std::uint64_t>(value)};
    }
}

/// Calls visit(number, descending) for each number of a key, plain or traced, from the one that matters most.
template <class Key, class Visit>
void for_each_key_number(const Key& key, bool descending, const Visit& visit) {
    if constexpr (key_traits<Key>::is_descending) {
        detail::for_each_key_number(key.key, !descending, visit);
    } else if constexpr (is_number<plain_t<Key>>) {
        visit(key, descending);
    } else if constexpr (is_wide_integer<plain_t<Key>>) {
        const auto halves = detail::halves_of(key);
        visit(halves.first, descending);
        visit(halves.second, descending);
    } else {
        detail::for_each_number<parts_of<plain_t<Key>>::count>(
            [&](auto number) { detail::for_each_key_number(detail::get_part<number>(key), descending, visit); });
    }
}

template <class T>
expr<unsigned_of<sizeof(T)>> ordered_bits(const kiln_expr<T>& value, bool descending) {
    using number = number_t<T>;
    using bits = unsigned_of<sizeof(T)>;
    constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
    if constexpr (has_own_order<T>) refuse_overload("<");
    expr<bits> result(detail::symbol_of(value));
    if constexpr (std::is_floating_point_v<number>) {
        // Numbers lie at their magnitude below or above `infinity`, so both zeros meet there. The NaNs lie beyond both
        // ends, which wraps around to the top. A mask stands in for the condition that a CPU would mispredict.
        constexpr std::uint64_t infinity = sign - (std::uint64_t{1} << (std::numeric_limits<number>::digits - 1));
        const auto negative = formula<bits>("0 - ($0 >> $1)", result, literal<bits>(8 * sizeof(T) - 1));
        result = formula<bits>("($0 ^ ($1 | $2)) - $1 - $3", result, negative, literal<bits>(sign),
                               literal<bits>(sign - infinity));
        result = formula<bits>("min($0, $1)", result, literal<bits>(2 * infinity + 1));
    } else if constexpr (std::is_signed_v<number>) {
        result = formula<bits>("$0 ^ $1", result, literal<bits>(sign));
    }
    return descending ? formula<bits>("~$0", result) : result;
}

/// The key as a little-endian number of key_bytes<Key> bytes, filled up with zeros to a multiple of 8.
template <class Key>
symbol ordered_key(const Key& key, bool descending) {
    trace& record = trace::current();
    node_id whole = record.literal(raw_type(8 * divide_up(key_bytes<Key>, 8)), 0);
    std::size_t offset = key_bytes<Key>;
    detail::for_each_key_number(key, descending, [&](const auto& number, bool reversed) {
        constexpr std::size_t bytes = sizeof(plain_t<decltype(number)>);
        offset -= bytes;
        whole = record.splice(whole, offset, detail::symbol_of(detail::ordered_bits(detail::lift(number), reversed)),
                              bytes);
    });
    return {whole};
}

/// Compares two results of ordered_key.
KILN_DETAIL_COLD inline symbol ordered_key_less(symbol a, symbol b, std::size_t key_bytes) {
    expr<bool> is_less = literal<bool>(0);
    for (std::size_t done = 0; done < key_bytes; done += 8)
        is_less = formula<bool>("$0 < $1 || ($0 == $1 && $2)", expr<std::uint64_t>(a.at(done)),
                                expr<std::uint64_t>(b.at(done)), is_less);
    return symbol_of(is_less);
}

/// Whether key `a` goes before key `b`, where their types may differ. Two numbers then compare in their common type.
template <class A, class B>
expr<bool> key_less(const A& a, const B& b,
                    bool descending) {  // NOLINT(misc-no-recursion): each level has its own type
    using first = typename key_traits<A>::type;
    using second = typename key_traits<B>::type;
    if constexpr (key_traits<A>::is_descending) {
        return detail::key_less(a.key, b.key, !descending);
    } else if constexpr (std::is_same_v<A, B>) {
        const symbol ordered = detail::ordered_key(a, descending);
        return expr<bool>(ordered_key_less(ordered, detail::ordered_key(b, descending), key_bytes<A>));
    } else if constexpr (is_number<first> && is_number<second>) {
        check_overload<overloads::less, first, second>();
        using number = common_number_t<number_t<first>, number_t<second>>;
        const expr<number> converted = detail::convert<number>(a);
        return detail::key_less(converted, detail::convert<number>(b), descending);
    } else {
        constexpr std::size_t parts = parts_of<first>::count;
        static_assert(parts != 0 && parts == parts_of<second>::count,
                      "kiln: these two types have no common order. Pass a comparing lambda");
        expr<bool> is_less = literal<bool>(0);
        detail::for_each_number<(parts == parts_of<second>::count ? parts : 0)>([&](auto from_end) {
            const auto& x = detail::get_part<parts - 1 - from_end>(a);
            const auto& y = detail::get_part<parts - 1 - from_end>(b);
            const expr<bool> is_before = detail::key_less(x, y, descending);
            is_less = formula<bool>("$0 || (!$1 && $2)", is_before, detail::key_less(y, x, descending), is_less);
        });
        return is_less;
    }
}

}  // namespace kiln::detail
