// expr<T> stands in for a T while a user's function is traced. Whatever is done to it is recorded, not computed.
//
// It has the data members that T has, as far as Kiln knows them, so its own few members have names that no user's will.
#pragma once

#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/language/types.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace kiln::detail {

template <class T>
class kiln_expr;

template <class T>
using expr = kiln_expr<std::remove_cv_t<T>>;

template <class T>
struct plain_type {
    using type = T;
};

template <class T>
struct plain_type<kiln_expr<T>> {
    using type = T;
};

/// T, for a T or an expr<T>.
template <class T>
using plain_t = typename plain_type<std::remove_cv_t<std::remove_reference_t<T>>>::type;

template <class... T>
inline constexpr bool any_expr = (!std::is_same_v<plain_t<T>, std::remove_cv_t<std::remove_reference_t<T>>> || ...);

struct kiln_value {
    symbol kiln_symbol;
};

/// The members of an expr<T>. KILN_STRUCT specialises this, with a kiln_for_each that calls visit(name, offset,
/// member).
template <class T, class = void>
struct kiln_members : kiln_value {
    static constexpr bool kiln_has_members = false;

    template <class Self, class Visit>
    static void kiln_for_each(Self& /*self*/, const Visit& /*visit*/) {}
};

/// What T[i] gives, for the types that have a fixed number of elements in a row.
template <class T, class = void>
struct elements_of {
    static constexpr std::size_t count = 0;
};

template <class T, std::size_t Count>
struct elements_of<std::array<T, Count>> {
    using type = T;
    static constexpr std::size_t count = Count;
};

template <class T, std::size_t Count>
struct elements_of<T[Count]> : elements_of<std::array<T, Count>> {};  // NOLINT(modernize-avoid-c-arrays)

/// Returns where the value's bytes are, with any members that were assigned to written in.
template <class T>
symbol symbol_of(const kiln_expr<T>& value) {
    const symbol original = value.kiln_symbol;
    symbol result = original;
    if constexpr (!std::is_void_v<T>) {
        kiln_members<T>::kiln_for_each(value, [&](const char* /*name*/, std::size_t offset, const auto& member) {
            const symbol current = detail::symbol_of(member);
            if (current == original.at(offset)) return;
            trace& record = trace::current();
            result = {record.splice(record.read(result, raw_type(sizeof(T))), offset, current,
                                    sizeof(plain_t<decltype(member)>))};
        });
    }
    return result;
}

template <class T>
node_id node_of(const kiln_expr<T>& value, device_type type = type_of<T>()) {
    return trace::current().read(detail::symbol_of(value), type);
}

/// Has the value computed now, before any later store can change what it reads.
template <class T>
expr<T> evaluated(const kiln_expr<T>& value) {
    const symbol bytes = detail::symbol_of(value);
    trace::current().evaluate(bytes);
    return expr<T>(bytes);
}

/// A host value becomes a kernel argument. An expr stays as it is.
template <class T>
auto lift(const T& value) {
    if constexpr (any_expr<T>) {
        return value;
    } else {
        static_assert(is_storable<T>, "kiln: use only numbers and trivially copyable structs in device code");
        return expr<T>(symbol{trace::current().capture(raw_type(sizeof(T)), std::addressof(value))});
    }
}

template <class Result, class... Operands>
expr<Result> formula(const char* pattern, const Operands&... operands) {
    return expr<Result>(symbol{trace::current().formula(type_of<Result>(), pattern, {detail::node_of(operands)...})});
}

/// A constant that is part of the source.
template <class T>
expr<T> literal(std::uint64_t bits) {
    return expr<T>(symbol{trace::current().literal(raw_type(sizeof(T)), bits)});
}

template <class T>
expr<T> choose(const expr<bool>& condition, const kiln_expr<T>& if_true, const kiln_expr<T>& if_false) {
    const device_type type = raw_type(sizeof(T));
    const trace::operand_list operands{node_of(condition), detail::node_of(if_true, type),
                                       detail::node_of(if_false, type)};
    return expr<T>(symbol{trace::current().add(operation::choose, type, operands)});
}

/// A static_cast between numbers, which here include enums and strong types.
template <class To, class From>
expr<To> convert(const From& from) {
    using from_type = plain_t<From>;
    const auto value = detail::lift(from);
    if constexpr (std::is_same_v<std::remove_cv_t<To>, from_type>) {
        return value;
    } else if constexpr (is_number<To> && is_number<from_type>) {
        return detail::formula<To>(std::is_same_v<To, bool> ? "$0 != 0" : "$0", value);
    } else {
        static_assert(never<To, From>, "kiln: only numbers convert on the device. Give both sides the same type");
        return {};
    }
}

template <class T>
void bind_to(kiln_expr<T>& value, symbol bytes) {
    value.kiln_symbol = bytes;
    kiln_members<T>::kiln_for_each(value, [&](const char* /*name*/, std::size_t offset, auto& member) {
        detail::bind_to(member, bytes.at(offset));
    });
}

/// An index out of range gives zero bytes. One from the host becomes part of the source.
template <class Array, class Index>
auto element_at(const kiln_expr<Array>& array, const Index& index) {
    using element = typename elements_of<Array>::type;
    const symbol first = detail::symbol_of(array);
    expr<element> result = literal<element>(0);
    for (std::size_t i = 0; i < elements_of<Array>::count; ++i) {
        expr<element> candidate(first.at(i * sizeof(element)));
        if constexpr (any_expr<Index>) {
            const auto wanted = detail::convert<std::uint64_t>(index);
            result = detail::choose(detail::formula<bool>("$0 == $1", wanted, literal<plain_t<decltype(wanted)>>(i)),
                                    candidate, result);
        } else if (i == static_cast<std::size_t>(index)) {
            return candidate;
        }
    }
    return result;
}

template <class T>
class kiln_expr : public kiln_members<T> {
public:
    kiln_expr() = default;
    kiln_expr(const kiln_expr&) = default;
    ~kiln_expr() = default;

    /// Assigning to a temporary, such as a part from kiln::get, does not compile, since the value would be lost.
    kiln_expr& operator=(const kiln_expr&) & = default;

    explicit kiln_expr(symbol kiln_bytes) { detail::bind_to(*this, kiln_bytes); }

    /// This converts wherever C++ would convert to a T.
    template <class From, class = std::enable_if_t<std::is_convertible_v<plain_t<From>, T>>>
    kiln_expr(const From& kiln_from) : kiln_expr(detail::convert<T>(kiln_from)) {}

    template <class To, class = std::enable_if_t<std::is_arithmetic_v<To>>>
    explicit operator To() const {
        static_assert(
            never<To>,
            "kiln: a device value is not known on the host. For `if` and `?:` use kiln::select(condition, a, b), "
            "and for a cast kiln::cast<T>(x)");
        return {};
    }

    template <class Index, class Array = T>
    expr<typename elements_of<Array>::type> operator[](const Index& kiln_index) const {
        return detail::element_at(*this, kiln_index);
    }
};

}  // namespace kiln::detail
