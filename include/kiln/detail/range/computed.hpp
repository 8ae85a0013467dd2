// Ranges with no memory of their own: counting, constant and discard.
#pragma once

#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/range/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kiln::detail {

struct read_only_range {
    static constexpr bool is_writable = false;

    template <class Value>
    void store(const index_expr& /*i*/, const Value& /*value*/) const {
        static_assert(never<Value>,
                      "kiln: counting, constant, transform and function ranges cannot be written. Write to a vector");
    }
};

struct computed_range {
    std::ptrdiff_t position = 0;

    void advance(std::ptrdiff_t distance) { position += distance; }
    std::ptrdiff_t distance_to(const computed_range& other) const { return other.position - position; }
    static std::size_t capacity() { return unbounded; }
    static std::size_t capacity_before() { return unbounded; }
    static void list_memory(memory_list& /*list*/, extent /*used*/) {}
};

/// init + T(i) * step, as kiln::sequence defines it: integers wrap around. The index may be negative.
template <class T>
expr<T> sequence_element(number_t<T> init, number_t<T> step, const index_expr& i) {
    using number = std::conditional_t<std::is_integral_v<number_t<T>>, std::uint64_t, number_t<T>>;
    return detail::convert<T>(static_cast<number>(init) +
                              detail::convert<number>(expr<std::int64_t>(symbol_of(i))) * static_cast<number>(step));
}

template <class T>
struct counting_range : computed_range, read_only_range {
    static_assert(is_number<T>, "kiln: count with a number or an enum, or declare the type with KILN_STRONG_TYPE");
    using value_type = T;

    explicit counting_range(const T& first) : init(detail::to_number(first)) {}

    expr<T> load(const index_expr& i) const {
        return sequence_element<T>(init, 1, i + static_cast<std::uint64_t>(position));
    }

    std::ptrdiff_t distance_to(const counting_range& other) const {
        using wide = std::conditional_t<std::is_integral_v<number_t<T>>, std::uint64_t, double>;
        return static_cast<std::ptrdiff_t>(static_cast<wide>(other.init) - static_cast<wide>(init)) + other.position -
               position;
    }

    number_t<T> init;
};

template <class T>
struct constant_range : computed_range, read_only_range {
    using value_type = T;

    constant_range(const T& each, std::ptrdiff_t start) : computed_range{start}, value(each) {}

    expr<T> load(const index_expr& /*i*/) const { return detail::lift(value); }

    T value;
};

/// A discard range takes any value. It reads as zero, so that it can stand in a zip that is read too.
struct discard_range : computed_range {
    using value_type = std::uint8_t;
    static constexpr bool is_writable = true;

    static expr<value_type> load(const index_expr& /*i*/) { return literal<value_type>(0); }

    template <class Value>
    void store(const index_expr& /*i*/, const Value& /*value*/) const {}
};

}  // namespace kiln::detail
