// Operations on exprs that are given as OpenCL C, and so see named types.
#pragma once

#include <kiln/detail/range/named_type.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/range/memory.hpp>

#include <string>
#include <type_traits>
#include <utility>

namespace kiln::detail {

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
