// The composite types that device code knows without being told: pairs, tuples, arrays, and the vectors of
// Boost.Compute and of OpenCL's headers.
#pragma once

#include <kiln/detail/language/expr.hpp>
#include <kiln/struct.hpp>

// Boost.Compute's header uses this one without including it.
#include <boost/static_assert.hpp>

#include <boost/compute/types/fundamental.hpp>
#include <boost/tuple/tuple.hpp>

#include <cstddef>
#include <cstring>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace kiln::detail {

template <class Scalar, std::size_t Lanes>
std::integral_constant<std::size_t, Lanes> count_lanes(const compute::vector_type<Scalar, Lanes>*);
std::integral_constant<std::size_t, 0> count_lanes(const void*);

#define KILN_DETAIL_VECTORS_OF(scalar)                                          \
    std::integral_constant<std::size_t, 2> count_lanes(const cl_##scalar##2 *); \
    std::integral_constant<std::size_t, 4> count_lanes(const cl_##scalar##4 *); \
    std::integral_constant<std::size_t, 8> count_lanes(const cl_##scalar##8 *); \
    std::integral_constant<std::size_t, 16> count_lanes(const cl_##scalar##16 *);
KILN_DETAIL_VECTORS_OF(char)
KILN_DETAIL_VECTORS_OF(uchar)
KILN_DETAIL_VECTORS_OF(short)
KILN_DETAIL_VECTORS_OF(ushort)
KILN_DETAIL_VECTORS_OF(int)
KILN_DETAIL_VECTORS_OF(uint)
KILN_DETAIL_VECTORS_OF(long)
KILN_DETAIL_VECTORS_OF(ulong)
KILN_DETAIL_VECTORS_OF(float)
KILN_DETAIL_VECTORS_OF(double)
#undef KILN_DETAIL_VECTORS_OF

/// 4 for a float4_ or a cl_float4, and 0 for anything that is no vector type. A cl_float3 is a cl_float4.
template <class T>
inline constexpr std::size_t lanes = decltype(detail::count_lanes(std::declval<T*>()))::value;

/// OpenCL's vectors are unions, and Boost.Compute's are classes.
template <class T>
inline constexpr bool is_opencl_vector = lanes<T> != 0 && std::is_union_v<T>;

template <class T>
struct elements_of<T, std::enable_if_t<lanes<T> != 0 && !is_opencl_vector<T>>>
    : elements_of<std::array<typename T::scalar_type, lanes<T>>> {};

template <class T>
struct elements_of<T, std::enable_if_t<is_opencl_vector<T>>> : elements_of<decltype(T::s)> {};

/// The names of the first four lanes are left out of OpenCL's own headers under some compilers, so they go by offset.
template <class T, std::size_t Count = (lanes<T> < 4 ? 2 : 4)>
struct named_lanes : kiln_value {
    expr<typename elements_of<T>::type> x{unbound{}}, y{unbound{}};

    template <class Self, class Visit>
    static void kiln_for_each(Self& self, const Visit& visit) {
        visit("x", 0, self.x);
        visit("y", sizeof(T) / lanes<T>, self.y);
    }
};

template <class T>
struct named_lanes<T, 4> : named_lanes<T, 2> {
    expr<typename elements_of<T>::type> z{unbound{}}, w{unbound{}};

    template <class Self, class Visit>
    static void kiln_for_each(Self& self, const Visit& visit) {
        named_lanes<T, 2>::kiln_for_each(self, visit);
        visit("z", 2 * sizeof(T) / lanes<T>, self.z);
        visit("w", 3 * sizeof(T) / lanes<T>, self.w);
    }
};

template <class T>
struct kiln_members<T, std::enable_if_t<is_opencl_vector<T>>> : named_lanes<T> {
    static constexpr bool kiln_has_members = true;
    expr<decltype(T::s)> s{unbound{}};

    template <class Self, class Visit>
    static void kiln_for_each(Self& self, const Visit& visit) {
        named_lanes<T>::kiln_for_each(self, visit);
        visit("s", 0, self.s);
    }
};

#define KILN_DETAIL_LANES(count, ...)                                                                    \
    template <class T>                                                                                   \
    struct kiln_members<T, std::enable_if_t<lanes<T> == (count) && !is_opencl_vector<T>>> : kiln_value { \
        using kiln_type = T;                                                                             \
        KILN_DETAIL_MEMBERS(__VA_ARGS__)                                                                 \
    };
KILN_DETAIL_LANES(2, x, y)
KILN_DETAIL_LANES(4, x, y, z, w)
KILN_DETAIL_LANES(8, s0, s1, s2, s3, s4, s5, s6, s7)
KILN_DETAIL_LANES(16, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sa, sb, sc, sd, se, sf)
#undef KILN_DETAIL_LANES

template <class First, class Second>
struct kiln_members<std::pair<First, Second>> : kiln_value {
    using kiln_type = std::pair<First, Second>;
    KILN_DETAIL_MEMBERS(first, second)
};

/// How many parts kiln::get can take from a T, and a reference to one on the host.
template <class T>
struct parts_of {
    static constexpr std::size_t count = elements_of<T>::count;

    template <std::size_t Number>
    static const auto& get(const T& value) {
        return reinterpret_cast<const typename elements_of<T>::type*>(std::addressof(value))[Number];
    }
};

template <class... T>
struct parts_of<std::tuple<T...>> {
    static constexpr std::size_t count = sizeof...(T);

    template <std::size_t Number, class Tuple>
    static const auto& get(const Tuple& value) {
        return std::get<Number>(value);
    }
};

template <class First, class Second>
struct parts_of<std::pair<First, Second>> : parts_of<std::tuple<First, Second>> {};

template <class... T>
struct parts_of<boost::tuple<T...>> {
    static constexpr std::size_t count = boost::tuples::length<boost::tuple<T...>>::value;

    template <std::size_t Number>
    static const auto& get(const boost::tuple<T...>& value) {
        return boost::get<Number>(value);
    }
};

template <std::size_t Number, class T>
using part_t = plain_t<decltype(parts_of<T>::template get<Number>(std::declval<const T&>()))>;

template <std::size_t Number, class T>
std::size_t part_offset() {
    return offset_in<T>(
        [](const T& value) -> const void* { return std::addressof(parts_of<T>::template get<Number>(value)); });
}

template <class T>
constexpr bool moves_as_bytes();

template <class T, std::size_t... Number>
constexpr bool parts_move_as_bytes(std::index_sequence<Number...> /*numbers*/) {
    return sizeof...(Number) != 0 && (moves_as_bytes<part_t<Number, T>>() && ...);
}

/// Whether copying a T's bytes does what its own copy does. An object on the host moves as bytes only then.
template <class T>
constexpr bool moves_as_bytes() {
    if constexpr (std::is_trivially_copyable_v<T> || lanes<T> != 0) {
        return true;
    } else {
        return parts_move_as_bytes<T>(std::make_index_sequence < elements_of<T>::count != 0 ? 1
                                                                                            : parts_of<T>::count > {});
    }
}

/// Part `Number` of a plain value or of an expr.
template <std::size_t Number, class Value>
decltype(auto) get_part(const Value& value) {
    using type = plain_t<Value>;
    if constexpr (any_expr<Value>) {
        return expr<part_t<Number, type>>(value.kiln_at.at(part_offset<Number, type>()));
    } else {
        return parts_of<type>::template get<Number>(value);
    }
}

/// Calls visit(std::integral_constant<std::size_t, N>) for each N below Count.
template <class Visit, std::size_t... Number>
void for_each_number(const Visit& visit, std::index_sequence<Number...> /*numbers*/) {
    (visit(std::integral_constant<std::size_t, Number>{}), ...);
}

template <std::size_t Count, class Visit>
void for_each_number(const Visit& visit) {
    detail::for_each_number(visit, std::make_index_sequence<Count>{});
}

/// What a T is made of: its parts, or else the members that KILN_STRUCT lists, in that order.
template <class T, bool IsStruct = (parts_of<T>::count == 0 && kiln_members<T>::kiln_has_members)>
struct fields_of {
    static constexpr std::size_t count = parts_of<T>::count;

    template <std::size_t Number>
    using type = part_t<Number, T>;

    template <std::size_t Number>
    static std::size_t offset() {
        return part_offset<Number, T>();
    }
};

template <class T>
struct fields_of<T, true> {
    using pointers = decltype(kiln_members<T>::kiln_pointers());
    static constexpr std::size_t count = std::tuple_size_v<pointers>;

    template <std::size_t Number>
    using type = plain_t<decltype(std::declval<T&>().*std::declval<std::tuple_element_t<Number, pointers>>())>;

    template <std::size_t Number>
    static std::size_t offset() {
        return detail::offset_of<T>(std::get<Number>(kiln_members<T>::kiln_pointers()));
    }
};

template <std::size_t Number, class T>
using field_t = typename fields_of<T>::template type<Number>;

/// A copy of field `Number` of a plain value or of an expr.
template <std::size_t Number, class Value>
auto get_field(const Value& value) {
    using type = plain_t<Value>;
    const std::size_t offset = fields_of<type>::template offset<Number>();
    if constexpr (any_expr<Value>) {
        return expr<field_t<Number, type>>(value.kiln_at.at(offset));
    } else {
        field_t<Number, type> field;
        std::memcpy(&field, reinterpret_cast<const char*>(std::addressof(value)) + offset, sizeof(field));
        return field;
    }
}

/// A T made of these fields. Its other bytes are zero.
template <class T, class... Fields>
expr<T> compose(const Fields&... fields) {
    // Pairs and tuples are what zip ranges hold, and engines move those as raw bytes.
    constexpr bool is_tuple = parts_of<T>::count != 0 && elements_of<T>::count == 0;
    expr<T> whole = is_tuple ? literal<T>(0) : expr<T>();
    const std::tuple<const Fields&...> given(fields...);
    detail::for_each_number<sizeof...(Fields)>([&](auto number) {
        using field = field_t<number, T>;
        assign_at(whole.kiln_at.at(fields_of<T>::template offset<number>()),
                  detail::convert<field>(std::get<number>(given)).kiln_at, variable_type<field>);
    });
    return whole;
}

template <class T, std::size_t... Number, class... Fields>
T compose_on_host(std::index_sequence<Number...> /*numbers*/, const Fields&... fields) {
    if constexpr (is_opencl_vector<T>) {
        return T{{static_cast<part_t<Number, T>>(fields)...}};
    } else if constexpr (parts_of<T>::count != 0) {
        return T{static_cast<part_t<Number, T>>(fields)...};
    } else {
        // KILN_STRUCT may list the members in any order, so braces would not do.
        native_room<T> whole;
        auto* const bytes = static_cast<char*>(std::memset(static_cast<void*>(&whole), 0, sizeof(T)));
        const auto write = [&](std::size_t offset, const auto& field) {
            std::memcpy(bytes + offset, std::addressof(field), sizeof(field));
        };
        (write(fields_of<T>::template offset<Number>(), static_cast<const field_t<Number, T>&>(fields)), ...);
        return whole.value;
    }
}

}  // namespace kiln::detail
