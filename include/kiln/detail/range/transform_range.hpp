// A range whose elements are a function's results.
#pragma once

#include <kiln/detail/range/function.hpp>
#include <kiln/detail/range/computed.hpp>
#include <kiln/detail/range/memory.hpp>

#include <cstddef>
#include <utility>

namespace kiln::detail {

template <class Base, class Function>
struct transform_range : read_only_range {
    using value_type = result_of_call<Function, typename Base::value_type>;

    transform_range(Base input, Function applied) : base(std::move(input)), function(std::move(applied)) {}

    expr<value_type> load(const index_expr& i) const {
        return detail::lift(detail::call_function(function, base.load(i)));
    }

    void advance(std::ptrdiff_t distance) { base.advance(distance); }
    std::ptrdiff_t distance_to(const transform_range& other) const { return base.distance_to(other.base); }
    std::size_t capacity() const { return base.capacity(); }

    void list_memory(memory_list& list, extent used) const {
        base.list_memory(list, used);
        list_views<typename Base::value_type>(list, function);
    }

    Base base;
    Function function;
};

}  // namespace kiln::detail
