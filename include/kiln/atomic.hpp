/// \file
/// Atomic operations on an element of a kiln::span, or on a member of one.
///
///     kiln::vector<int> count{0};
///     kiln::for_each_index(100, [n = kiln::span(count)](auto /*i*/) { kiln::atomic_add(n[0], 1); });
///     assert(count.front() == 100);
///
/// They take integers, enums, ids and floats of 32 or 64 bits, and the other arguments are converted to that type. Out
/// of range, they change nothing and return zero. All are relaxed, as `std::memory_order_relaxed` is: the operations on
/// one element take place in some order that the whole device agrees on, but they order no other memory.
///
/// \cost Each is one instruction. The minimum and maximum of floats take a compare-and-swap loop, and so does their sum
/// except on NVIDIA.
/// \errors They throw kiln::invalid_argument for a copy of an element or a packed member, and kiln::build_error for 64
/// bits on a device without `cl_khr_int64_base_atomics` and `cl_khr_int64_extended_atomics`.
#pragma once

#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/language/source.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

/// The result of an atomic operation. C++ evaluates both sides of an overloaded && or ||, so one on the right would
/// run whatever the left side says. This type marks it, and what is computed from it within the same expression, so
/// that this can be refused.
template <class T>
class fetched : public kiln_expr<T> {
public:
    using kiln_expr<T>::kiln_expr;
    fetched(const fetched&) = default;
    fetched& operator=(const fetched&) & = default;

    template <class Value>
    fetched& operator=(const Value& kiln_new) & {
        kiln_expr<T>::operator=(kiln_new);
        return *this;
    }
};

template <class T>
struct value_traits<fetched<T>> : value_traits<kiln_expr<T>> {};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define KILN_DETAIL_STAYS_FETCHED(symbol)                                 \
    template <class T, class B>                                           \
    auto operator symbol(fetched<T>&& a, const B& b) {                    \
        const auto result = static_cast<const kiln_expr<T>&>(a) symbol b; \
        return fetched<plain_t<decltype(result)>>(result.kiln_at);        \
    }
#define KILN_DETAIL_REFUSES_FETCHED(symbol)                                                                          \
    template <class A, class T>                                                                                      \
    expr<bool> operator symbol(const A& /*a*/, fetched<T>&& /*b*/) {                                                 \
        static_assert(never<T>, "kiln: an atomic on the right of && or || would always run. Put it in a kiln::if_"); \
        return {};                                                                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)
KILN_DETAIL_STAYS_FETCHED(+)
KILN_DETAIL_STAYS_FETCHED(-)
KILN_DETAIL_STAYS_FETCHED(%)
KILN_DETAIL_STAYS_FETCHED(&)
KILN_DETAIL_STAYS_FETCHED(==)
KILN_DETAIL_STAYS_FETCHED(!=)
KILN_DETAIL_STAYS_FETCHED(<)
KILN_DETAIL_STAYS_FETCHED(<=)
KILN_DETAIL_STAYS_FETCHED(>)
KILN_DETAIL_STAYS_FETCHED(>=)
KILN_DETAIL_REFUSES_FETCHED(&&)
KILN_DETAIL_REFUSES_FETCHED(||)
#undef KILN_DETAIL_STAYS_FETCHED
#undef KILN_DETAIL_REFUSES_FETCHED

template <class T>
fetched<bool> operator!(fetched<T>&& value) {
    return fetched<bool>((!static_cast<const kiln_expr<T>&>(value)).kiln_at);
}

/// A device may lack the wider ones, so only those that a program uses are defined.
template <class Number>
void add_atomics(source& code) {
    if constexpr (sizeof(Number) == 8) code.define("HAS_WIDE_ATOMICS", 1);
    if constexpr (std::is_same_v<Number, double>) code.define("HAS_DOUBLE_ATOMICS", 1);
    code.include(kernels::port_atomics);
}

inline void add_fence(source& code) {
    code.declare({"static inline void kiln_fence(void);"});
    code.include(kernels::port_fence);
}

template <class Place>
inline constexpr bool is_writable_expr = (any_expr<Place> && std::is_lvalue_reference_v<Place> &&
                                          !std::is_const_v<std::remove_reference_t<Place>>);

/// On the host, update(old, operands...) gives the new value. Indices run one after another there.
template <class Place, class Update, class... Operands>
auto atomic([[maybe_unused]] const char* name, [[maybe_unused]] Place&& place, const Update& update,
            const Operands&... operands) {
    using element = plain_t<Place>;
    using number = number_t<element>;
    if constexpr (!is_writable_expr<Place>) {
        static_assert(never<Place>, "kiln: an atomic operation needs span[i] of a kiln::span, or a member of that");
        return fetched<int>();
    } else if constexpr (!is_number<element> || sizeof(element) < 4) {
        static_assert(never<Place>, "kiln: atomic operations take numbers of 32 or 64 bits");
        return fetched<int>();
    } else {
        trace* const record = recording_trace;
        if (record == nullptr) {
            if (place.kiln_at.owner != nullptr) refuse_atomic_on_copy();
            const auto old = detail::number_on_host<number>(place);
            const auto next = static_cast<number>(update(old, detail::number_on_host<number>(operands)...));
            write_on_host(place.kiln_at, &next, sizeof(next));
            return fetched<element>(detail::from_native(old).kiln_at);
        }
        record->use_library(add_atomics<number>);
        const std::array<node_id, 2 + sizeof...(Operands)> inputs{detail::number_node<number>(*record, operands)...,
                                                                  no_node, no_node};
        return fetched<element>(symbol{atomic_at(place.kiln_at, variable_type<number>, name, inputs[0], inputs[1])});
    }
}

template <class Place>
inline constexpr bool is_run_of_words =
    is_writable_expr<Place> && !is_number<plain_t<Place>> && sizeof(plain_t<Place>) % 4 == 0;

/// Copies between an element and a variable by atomic loads or stores, of two words at a time where they are aligned.
inline void move_words(const location& element, const location& variable, std::size_t bytes, bool is_store) {
    if (element.owner != nullptr) refuse_atomic_on_copy();
    trace* const record = recording_trace;
    if (record == nullptr)
        return assign_at(is_store ? element : variable, is_store ? variable : element, raw_type(bytes));
    record->use_library(add_atomics<std::uint32_t>);
    for (std::size_t done = 0; done < bytes;) {
        const location part = element.at(done);
        const bool is_pair = bytes - done >= 8 && (part.offset | part.alignment) % 8 == 0;
        const device_type type = raw_type(is_pair ? 8 : 4);
        if (is_store) {
            const node_id value = record->read(read_at(variable.at(done), type), type);
            atomic_at(part, type, is_pair ? "store_pair" : "store", value, no_node);
        } else {
            write_at(variable.at(done), type,
                     {atomic_at(part, type, is_pair ? "load_pair" : "load", no_node, no_node)});
        }
        done += type.bytes;
    }
}

template <class Operator, class Place, class Value>
auto atomic_bits(const char* name, Place&& place, const Value& value) {
    constexpr bool is_float = std::is_floating_point_v<number_t<plain_t<Place>>>;
    static_assert(!is_float, "kiln: atomic_and, atomic_or and atomic_xor take integers");
    using update = std::conditional_t<is_float, std::plus<>, Operator>;  // There is then no second error.
    return detail::atomic(name, std::forward<Place>(place), update(), value);
}

}  // namespace detail

/// Adds a value, and returns the old one. Integers wrap around. Floats are added in no fixed order, and NVIDIA flushes
/// a denormal `float` to zero.
template <class Place, class Value>
auto atomic_add(Place&& place, const Value& value) {
    const auto add = [](auto a, auto b) {
        using number = decltype(a);
        using wrapping = std::conditional_t<std::is_integral_v<number>, detail::unsigned_of<sizeof(a)>, number>;
        return static_cast<wrapping>(a) + static_cast<wrapping>(b);
    };
    return detail::atomic("add", std::forward<Place>(place), add, value);
}

/// Writes the value if it compares less, and returns the old one. So a NaN is never written, and never replaced.
template <class Place, class Value>
auto atomic_min(Place&& place, const Value& value) {
    const auto least = [](auto old, auto given) { return given < old ? given : old; };
    return detail::atomic("min", std::forward<Place>(place), least, value);
}

/// Writes the value if it compares greater, and returns the old one. So a NaN is never written, and never replaced.
template <class Place, class Value>
auto atomic_max(Place&& place, const Value& value) {
    const auto greatest = [](auto old, auto given) { return given > old ? given : old; };
    return detail::atomic("max", std::forward<Place>(place), greatest, value);
}

/// Applies `&=` to an integer, and returns the old value.
template <class Place, class Value>
auto atomic_and(Place&& place, const Value& value) {
    return detail::atomic_bits<std::bit_and<>>("and", std::forward<Place>(place), value);
}

/// Applies `|=` to an integer, and returns the old value.
template <class Place, class Value>
auto atomic_or(Place&& place, const Value& value) {
    return detail::atomic_bits<std::bit_or<>>("or", std::forward<Place>(place), value);
}

/// Applies `^=` to an integer, and returns the old value.
template <class Place, class Value>
auto atomic_xor(Place&& place, const Value& value) {
    return detail::atomic_bits<std::bit_xor<>>("xor", std::forward<Place>(place), value);
}

/// Writes a value, and returns the old one.
template <class Place, class Value>
auto atomic_exchange(Place&& place, const Value& value) {
    const auto replace = [](auto /*old*/, auto given) { return given; };
    return detail::atomic("exchange", std::forward<Place>(place), replace, value);
}

/// Writes `desired` if the old value has the same bits as `expected`, and returns the old value.
template <class Place, class Expected, class Desired>
auto atomic_compare_exchange(Place&& place, const Expected& expected, const Desired& desired) {
    const auto swap = [](auto old, auto wanted, auto given) {
        return std::memcmp(&old, &wanted, sizeof(old)) == 0 ? given : old;
    };
    return detail::atomic("compare_exchange", std::forward<Place>(place), swap, expected, desired);
}

/// Reads a value. It also takes an array or a struct of whole words, for data that a kiln::fence guards. Only each word
/// is then atomic.
template <class Place>
auto atomic_load(Place&& place) {
    using element = detail::plain_t<Place>;
    if constexpr (detail::is_run_of_words<Place>) {
        detail::expr<element> copy;
        detail::move_words(place.kiln_at, copy.kiln_at, sizeof(element), false);
        return detail::fetched<element>(copy.kiln_at);
    } else {
        return detail::atomic("load", std::forward<Place>(place), [](auto old) { return old; });
    }
}

/// Writes a value. It takes what kiln::atomic_load does.
template <class Place, class Value>
void atomic_store(Place&& place, const Value& value) {
    using element = detail::plain_t<Place>;
    if constexpr (detail::is_run_of_words<Place>) {
        detail::move_words(place.kiln_at, detail::convert<element>(value).kiln_at, sizeof(element), true);
    } else {
        const auto replace = [](auto /*old*/, auto given) { return given; };
        detail::atomic("store", std::forward<Place>(place), replace, value);
    }
}

/// Orders the memory accesses before it with those after it. So if one index writes data, calls this and then changes a
/// flag atomically, another that sees the change atomically and then calls this can read that data. Never wait
/// for another index, which may not have started.
///
/// That is promised for all writes on NVIDIA (by `membar.gl`), on CPUs with a Clang-based driver such as pocl, and on
/// AMD's Clang-based compiler, where it has been compiled but never run. Other devices get `mem_fence`, which OpenCL
/// 1.2 does not promise to work between work-groups. There the data must itself be written by kiln::atomic_store and
/// read by kiln::atomic_load, which pass by a compute unit's cache. So portable code always does that.
inline void fence() {
    detail::trace* const record = detail::recording_trace;
    if (record == nullptr) return;
    record->use_library(detail::add_fence);
    record->add(detail::operation::effect, {}, {}, 0, "kiln_fence();");
}

}  // namespace kiln
