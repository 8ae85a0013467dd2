// expr<T> stands in for a T in a user's function. While the function is traced, whatever is done to it is recorded. At
// any other time it holds a T, and computes at once.
//
// It has the data members that T has, as far as Kiln knows them, so its own few members have names that no user's will.
#pragma once

#include <kiln/detail/language/location.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/language/value_traits.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <type_traits>

namespace kiln::detail {

struct kiln_value {
    static constexpr const char* kiln_name = "";  // KILN_STRUCT gives the type's name.
    location kiln_at;
};

/// The members of an expr<T>. KILN_STRUCT specialises this, with a kiln_for_each that calls visit(name, offset,
/// member), and a kiln_pointers that returns a tuple of pointers to the members of T.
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

/// These choose a constructor of expr: one that leaves the location to be set later, and one that sets no value.
struct unbound {};
struct no_initial_value {};

/// Room for a T that is not constructed. A debugger shows it as one.
template <class T>
union native_room {
    native_room() {}  // If this were defaulted, it would be deleted for a T that has constructors.
    std::conditional_t<is_storable<T>, T, char> value;
};

/// Returns the node that holds the value now.
template <class T>
symbol symbol_of(const kiln_expr<T>& value) {
    return read_at(value.kiln_at, variable_type<T>);
}

template <class T>
node_id node_of(const kiln_expr<T>& value, const device_type& type = type_of<T>()) {
    return trace::current().read(detail::symbol_of(value), type);
}

/// The plain value of an expr on the host, or of a constant. Any other stays as it is.
template <class T>
decltype(auto) native(const T& value) {
    if constexpr (any_expr<T>) {
        native_room<plain_t<T>> copy;
        read_on_host(value.kiln_at, &copy, sizeof(plain_t<T>));
        return plain_t<T>(copy.value);
    } else if constexpr (is_constant<T>) {
        return plain_t<T>(T::value);
    } else {
        return value;
    }
}

/// Has the value computed now, even if nothing uses it.
template <class T>
expr<T> evaluated(const kiln_expr<T>& value) {
    const symbol bytes = detail::symbol_of(value);
    trace::current().evaluate(bytes);
    return expr<T>(bytes);
}

/// Shows an audit the bytes of a host value, but not its padding, which may differ from one call to the next.
template <class T>
void sign_value(trace& record, const unsigned char* bytes) {
    if constexpr (is_number<T> || std::has_unique_object_representations_v<T>) {
        for (std::size_t i = 0; i < sizeof(T); ++i) record.sign(bytes[i]);
    } else if constexpr (elements_of<T>::count != 0) {
        using element = typename elements_of<T>::type;
        for (std::size_t i = 0; i < elements_of<T>::count; ++i)
            sign_value<element>(record, bytes + i * sizeof(element));
    } else if constexpr (kiln_members<T>::kiln_has_members) {
        const kiln_members<T> members{};
        kiln_members<T>::kiln_for_each(members, [&](const char* /*name*/, std::size_t offset, const auto& member) {
            sign_value<plain_t<decltype(member)>>(record, bytes + offset);
        });
    }
}

template <class T>
node_id capture_value(trace& record, const device_type& type, const T& value) {
    const auto* const bytes = reinterpret_cast<const unsigned char*>(std::addressof(value));
    if (record.auditor != nullptr) detail::sign_value<T>(record, bytes);
    return record.capture(type, bytes);
}

template <class T>
expr<T> from_native(const T& value) {
    expr<T> result;
    write_on_host(result.kiln_at, std::addressof(value), sizeof(T));
    return result;
}

inline node_id signed_literal(trace& record, const device_type& type, std::uint64_t bits) {
    record.sign(bits);
    return record.literal(type, bits);
}

/// A constant that is part of the source.
template <class T>
expr<T> literal(std::uint64_t bits) {
    constexpr device_type type = std::is_integral_v<T> ? type_of<T>() : raw_type(sizeof(T));
    if (trace* const record = recording_trace) return expr<T>(symbol{signed_literal(*record, type, bits)});
    expr<T> result;
    write_on_host(result.kiln_at, &bits, sizeof(T) < sizeof(bits) ? sizeof(T) : sizeof(bits));
    return result;
}

/// A host value becomes a kernel argument, and a constant becomes a literal. An expr is copied.
template <class T>
expr<plain_t<T>> lift(const T& value) {
    if constexpr (any_expr<T>) {
        return expr<plain_t<T>>(value.kiln_at);
    } else if constexpr (is_constant<T>) {
        return literal<plain_t<T>>(static_cast<std::uint64_t>(T::value));
    } else {
        static_assert(is_storable<T>, "kiln: use only numbers and trivially copyable structs in device code");
        if (recording_trace == nullptr) return detail::from_native(value);
        return expr<T>(symbol{detail::capture_value(*recording_trace, raw_type(sizeof(T)), value)});
    }
}

/// Any kind of number, on the host, converted to the arithmetic type Number.
template <class Number, class T>
Number number_on_host(const T& value) {
    if constexpr (is_number<plain_t<T>>) {
        return static_cast<Number>(detail::to_number<plain_t<T>>(detail::native(value)));
    } else {
        return {};  // An assertion of the caller's has said what is wrong.
    }
}

/// The same in a trace. The host converts its own values, which spares the device that.
template <class Number, class T>
node_id number_node([[maybe_unused]] trace& record, const T& value) {
    static constexpr device_type type = type_of<Number>();
    if constexpr (!is_number<plain_t<T>>) {
        return no_node;
    } else if constexpr (any_expr<T>) {
        const node_id given = record.read(detail::symbol_of(value), variable_type<plain_t<T>>);
        return std::is_same_v<number_t<plain_t<T>>, number_t<Number>> ? given : record.formula(type, "$0", {given});
    } else if constexpr (is_constant<T>) {
        const auto number = detail::number_on_host<Number>(value);
        std::uint64_t bits = 0;
        std::memcpy(&bits, &number, sizeof(number));
        return signed_literal(record, type, bits);
    } else {
        return detail::capture_value(record, type, detail::number_on_host<Number>(value));
    }
}

/// An operation that only a device does.
template <class Result, class... Operands>
expr<Result> formula(const char* pattern, const Operands&... operands) {
    return expr<Result>(symbol{trace::current().formula(type_of<Result>(), pattern, {detail::node_of(operands)...})});
}

/// An operation on numbers that are first converted to Number: `pattern` on a device, and `natively` on the host.
template <class Result, class Number, class Native, class... Operands>
expr<Result> calculate(const char* pattern, const Native& natively, const Operands&... operands) {
    trace* const record = recording_trace;
    if (record == nullptr)
        return detail::from_native(static_cast<Result>(natively(detail::number_on_host<Number>(operands)...)));
    return expr<Result>(
        symbol{record->formula(variable_type<Result>, pattern, {detail::number_node<Number>(*record, operands)...})});
}

/// Does what calculate does, but gives a plain value if no operand is an expr.
template <class Result, class Number, class Native, class... Operands>
auto built_in(const char* pattern, const Native& natively, const Operands&... operands) {
    if constexpr (any_expr<Operands...>) {
        return detail::calculate<Result, Number>(pattern, natively, operands...);
    } else {
        return static_cast<Result>(natively(detail::number_on_host<Number>(operands)...));
    }
}

template <class T>
expr<T> choose(const expr<bool>& condition, const kiln_expr<T>& if_true, const kiln_expr<T>& if_false) {
    if (recording_trace == nullptr) return detail::number_on_host<bool>(condition) ? if_true : if_false;
    const node_id holds = node_of(condition);
    const symbol first = detail::symbol_of(if_true);
    return expr<T>(symbol{recording_trace->choose(holds, first, detail::symbol_of(if_false), sizeof(T))});
}

struct is_not_zero {
    template <class T>
    bool operator()(T number) const {
        return number != 0;
    }
};

/// A static_cast between numbers, which here include enums and strong types.
template <class To, class From>
expr<To> convert(const From& from) {
    using from_type = plain_t<From>;
    if constexpr (std::is_same_v<std::remove_cv_t<To>, from_type>) {
        return detail::lift(from);
    } else if constexpr (!is_number<To> || !is_number<from_type>) {
        static_assert(never<To, From>, "kiln: only numbers convert on the device. Give both sides the same type");
        return {};
    } else if constexpr (std::is_same_v<std::remove_cv_t<To>, bool>) {
        return detail::calculate<bool, number_t<from_type>>("$0 != 0", is_not_zero{}, from);
    } else {
        if (trace* const record = recording_trace)
            return expr<To>(symbol{detail::number_node<number_t<To>>(*record, from)});
        return expr<To>(detail::from_native(detail::number_on_host<number_t<To>>(from)).kiln_at);
    }
}

/// Makes an expr and its members refer to a location.
template <class T>
void bind_to(kiln_expr<T>& value, const location& at) {
    value.kiln_at = at;
    kiln_members<T>::kiln_for_each(
        value, [&](const char* /*name*/, std::size_t offset, auto& member) { detail::bind_to(member, at.at(offset)); });
}

template <class T>
expr<T>& reference_to(const location& at) {
    auto* const reference = new (allocate_reference(sizeof(expr<T>), alignof(expr<T>))) expr<T>(unbound{});
    detail::bind_to(*reference, at);
    return *reference;
}

/// What reading an element gives: a copy, or a reference if it is so large that only a part of it may be wanted.
template <class T>
decltype(auto) read_element(const location& at) {
    if constexpr (sizeof(T) > 128) {
        return static_cast<const expr<T>&>(detail::reference_to<T>(at));
    } else {
        return expr<T>(at);
    }
}

/// The unsigned type in which an index is compared with a size below 2^31. A negative index is then beyond that size.
template <class Index>
using narrow_index_t = std::conditional_t<sizeof(plain_t<Index>) <= 4, std::uint32_t, std::uint64_t>;

/// An index from the host becomes part of the source.
template <class Array, class Index>
location locate_element(const kiln_expr<Array>& array, const Index& index) {
    constexpr std::size_t count = elements_of<Array>::count;
    constexpr std::size_t stride = sizeof(typename elements_of<Array>::type);
    if constexpr (any_expr<Index>) {
        if (trace* const record = recording_trace) {
            const node_id wanted = detail::number_node<narrow_index_t<Index>>(*record, index);
            return element_at_node(array.kiln_at, count, stride, wanted, std::is_signed_v<number_t<plain_t<Index>>>);
        }
        return element_at(array.kiln_at, count, stride, detail::number_on_host<std::uint64_t>(index));
    } else {
        return element_at(array.kiln_at, count, stride, static_cast<std::size_t>(index));
    }
}

template <class T>
class use_kiln_var_or_kiln_make::kiln_expr : public kiln_members<T> {
public:
    /// This is zero.
    kiln_expr() : kiln_expr(symbol{}) {}
    kiln_expr(const kiln_expr& kiln_other) : kiln_expr(kiln_other.kiln_at) {}
    ~kiln_expr() = default;

    /// This converts wherever C++ would convert to a T.
    template <class From, class = std::enable_if_t<std::is_convertible_v<plain_t<From>, T>>>
    kiln_expr(const From& kiln_from) : kiln_expr(detail::convert<T>(kiln_from).kiln_at) {}

    explicit kiln_expr(no_initial_value /*tag*/)
        : kiln_expr(symbol{recording_trace != nullptr ? recording_trace->add(operation::undefined, variable_type<T>, {})
                                                      : no_node}) {}

    explicit kiln_expr(unbound /*tag*/) {}

    explicit kiln_expr(symbol kiln_bytes) {
        start_with(this->kiln_at, kiln_own, variable_type<T>, &kiln_native, kiln_bytes);
        if constexpr (kiln_members<T>::kiln_has_members) detail::bind_to(*this, this->kiln_at);
    }

    /// This is a copy of what is at the location.
    explicit kiln_expr(const location& kiln_from) {
        start_as_copy(this->kiln_at, kiln_own, variable_type<T>, &kiln_native, kiln_from);
        if constexpr (kiln_members<T>::kiln_has_members) detail::bind_to(*this, this->kiln_at);
    }

    /// Assigning to a temporary, such as a part from kiln::get, does not compile, since the value would be lost.
    kiln_expr& operator=(const kiln_expr& kiln_other) & {
        assign_at(this->kiln_at, kiln_other.kiln_at, variable_type<T>);
        return *this;
    }

    template <class To, class = std::enable_if_t<std::is_arithmetic_v<To> && !std::is_same_v<To, long double>>>
    explicit operator To() const {
        static_assert(never<To>,
                      "kiln: a device value is not known on the host. Write kiln::if_, kiln::while_ or kiln::for_ for "
                      "the statement, kiln::select(condition, a, b) for `?:`, and kiln::cast<T>(x) for a cast");
        return {};
    }

    /// Each function of <cmath> has an overload for long double, and no other code converts a device value to one.
    template <class To, std::enable_if_t<std::is_same_v<To, long double>, int> = 0>
    operator To() const {
        static_assert(never<To>, "kiln: <cmath> cannot take a device value. Call kiln::sqrt for std::sqrt, and so on");
        return {};
    }

    template <class Index, class Array = T>
    expr<typename elements_of<Array>::type>& operator[](const Index& kiln_index) & {
        return detail::reference_to<typename elements_of<Array>::type>(detail::locate_element(*this, kiln_index));
    }

    template <class Index, class Array = T, class Element = typename elements_of<Array>::type>
    decltype(auto) operator[](const Index& kiln_index) const& {
        return detail::read_element<Element>(detail::locate_element(*this, kiln_index));
    }

    template <class Index, class Array = T>
    expr<typename elements_of<Array>::type> operator[](const Index& kiln_index) && {
        return expr<typename elements_of<Array>::type>(detail::locate_element(*this, kiln_index));
    }

    native_room<T> kiln_native;  // On the host, an owner's value is here.
    storage kiln_own;
};

}  // namespace kiln::detail

/// So that generic code can ask for numeric_limits<decltype(x)>.
template <class T>
struct std::numeric_limits<kiln::detail::kiln_expr<T>> : std::numeric_limits<T> {};
