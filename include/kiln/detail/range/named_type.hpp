// C++ types as a user's own OpenCL C sees them: vectors as float4 and the like, and structs, pairs and tuples with
// members to name. Each has the host's exact layout, so converting from raw bytes is a reinterpretation. An operation
// that is given as OpenCL C text takes and returns these types.
#pragma once

#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/user_code.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/memory.hpp>

#include <boost/compute/type_traits/type_definition.hpp>
#include <boost/compute/type_traits/type_name.hpp>
#include <boost/compute/types/complex.hpp>
#include <boost/compute/types/pair.hpp>
#include <boost/compute/types/tuple.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln::detail {

namespace adapted_struct_probe {

void operator<<(struct nothing&, struct nothing&);  // This only lets the name be used below.

/// BOOST_COMPUTE_ADAPT_STRUCT leaves no trait behind, but it does define this operator.
template <class T>
auto test(int)
    -> decltype(operator<<(std::declval<compute::detail::meta_kernel&>(), std::declval<T>()), std::true_type{});
template <class T>
std::false_type test(long);

}  // namespace adapted_struct_probe

/// OpenCL C sees a complex number as a vector of two. A lambda cannot see into it.
template <class T>
inline constexpr bool is_complex = is_one_of<T, std::complex<float>, std::complex<double>>;

/// Whether Boost.Compute has a name for T, which the text of its functions will use.
template <class T>
constexpr bool has_boost_name();

template <class T, std::size_t... Number>
constexpr bool parts_have_boost_names(std::index_sequence<Number...> /*numbers*/) {
    return (has_boost_name<part_t<Number, T>>() && ...);
}

template <class T>
constexpr bool has_boost_name() {
    if constexpr (is_number<T> || lanes<T> != 0) {
        return compute::is_fundamental<T>::value || std::is_same_v<T, char>;
    } else if constexpr (elements_of<T>::count != 0) {
        return false;
    } else if constexpr (parts_of<T>::count != 0) {
        return parts_have_boost_names<T>(std::make_index_sequence<parts_of<T>::count>{});
    } else {
        return decltype(adapted_struct_probe::test<T>(0))::value;
    }
}

/// Declares the macros with which the text of a Boost.Compute function handles pairs and tuples.
inline void declare_boost_macros(source& code) {
    if (!code.number_for("boost macros").second) return;
    code.declare({"#define boost_pair_type(a, b) _pair_##a##_##b##_t\n",
                  "#define boost_make_pair(a, x, b, y) ((boost_pair_type(a, b)){.first = (x), .second = (y)})\n",
                  "#define boost_tuple_get(tuple, number) ((tuple).v##number)"});
}

template <class T>
std::string declare_named(source& code);

template <class T>
constexpr device_type named_type() {
    if constexpr (is_number<T>) {
        return type_of<T>();
    } else {
        return {device_type::kind::named, sizeof(T), &declare_named<T>};
    }
}

template <class T>
named_member describe_member(source& code, std::string name, std::size_t offset) {
    if constexpr (elements_of<T>::count != 0 && lanes<T> == 0) {
        const named_member element = describe_member<typename elements_of<T>::type>(code, name, offset);
        return {offset, sizeof(T), element.type, name,
                join({"[", decimal(elements_of<T>::count), "]", element.dimensions})};
    } else {
        return {offset, sizeof(T), code.type(named_type<T>()), std::move(name), ""};
    }
}

template <class T>
std::vector<named_member> describe_members(source& code) {
    std::vector<named_member> members;
    if constexpr (kiln_members<T>::kiln_has_members) {
        const kiln_members<T> fields{};
        kiln_members<T>::kiln_for_each(fields, [&](const char* name, std::size_t offset, const auto& member) {
            members.push_back(describe_member<plain_t<decltype(member)>>(code, name, offset));
        });
    } else if constexpr (elements_of<T>::count != 0) {
        members.push_back(describe_member<T>(code, "elements", 0));
    } else {
        detail::for_each_number<parts_of<T>::count>([&](auto number) {
            members.push_back(
                describe_member<part_t<number, T>>(code, "v" + decimal(number), part_offset<number, T>()));
        });
    }
    return members;
}

template <class T>
std::string declare_named(source& code) {
    if constexpr (lanes<T> != 0) {
        return code.type(type_of<typename elements_of<T>::type>()) + decimal(lanes<T>);
    } else if constexpr (is_complex<T>) {
        return code.type(type_of<typename T::value_type>()) + "2";
    } else {
        static char identity = 0;
        const auto [number, is_new] = code.number_for(decimal(reinterpret_cast<std::uintptr_t>(&identity)));
        std::string name = "kiln_type_" + number;
        if (!is_new) return name;
        if constexpr (has_boost_name<T>() && !kiln_members<T>::kiln_has_members && parts_of<T>::count == 0) {
            open_user_text(code, compute::type_definition<T>());
            code.declare({"typedef ", compute::type_name<T>(), " ", name, ";"});
        } else {
            declare_struct(code, name, sizeof(T), describe_members<T>(code));
            declare_boost_macros(code);
            code.struct_names.emplace_back(kiln_members<T>::kiln_name, name);
            if constexpr (has_boost_name<T>())
                open_user_text(code, join({"typedef ", name, " ", compute::type_name<T>(), ";"}));
        }
        return name;
    }
}

template <class T>
node_id to_named(const kiln_expr<T>& value) {
    if constexpr (is_number<T>) {
        return detail::node_of(value);
    } else {
        return trace::current().read({detail::node_of(value)}, named_type<T>());
    }
}

template <class T>
expr<T> from_named(symbol value) {
    return expr<T>(symbol{trace::current().read(value, type_of<T>())});
}

template <class T, class = void>
inline constexpr bool is_buffer_container = false;

template <class T>
inline constexpr bool
    is_buffer_container<T, std::void_t<decltype(std::declval<const T&>().get_buffer().get()), typename T::value_type>> =
        true;

/// A container, which a closure may capture, is passed as a pointer.
template <class T>
node_id text_operand(const T& value) {
    if constexpr (is_buffer_container<T>) {
        const device_memory memory{value.get_buffer().get(), nullptr, 0, sizeof(typename T::value_type)};
        if (memory_list* const list = trace::current().memory) list->add(memory, {value.size()});
        return capture_pointer(memory, named_type<typename T::value_type>());
    } else {
        return detail::to_named(detail::lift(value));
    }
}

/// `what` is operation::text or operation::call, and `text` the number of what the trace keeps for it.
template <class Result, class... Operands>
expr<Result> text_operation(operation what, std::size_t text, const Operands&... operands) {
    if constexpr (std::is_void_v<Result>) {
        return expr<void>(symbol{trace::current().add(what, {}, {detail::text_operand(operands)...}, text)});
    } else {
        using computed = std::conditional_t<std::is_same_v<Result, bool>, int, Result>;
        const node_id id =
            trace::current().add(what, named_type<computed>(), {detail::text_operand(operands)...}, text);
        return detail::convert<Result>(from_named<computed>({id}));
    }
}

/// An OpenCL C expression, with $0, $1, ... for the operands.
template <class Result, class... Operands>
expr<Result> text_formula(std::string pattern, const Operands&... operands) {
    return detail::text_operation<Result>(operation::text, trace::current().keep(std::move(pattern)), operands...);
}

}  // namespace kiln::detail
