/// \file
/// The declaration of a type that wraps one number.
#pragma once

#include <type_traits>

namespace kiln::detail {

template <class T>
struct strong_type {};

template <class T, class Number>
struct holds_number {
    static_assert(std::is_arithmetic_v<Number> && std::is_trivially_copyable_v<T> && sizeof(T) == sizeof(Number),
                  "KILN_STRONG_TYPE: name a trivially copyable type, and the one number that it holds");
    using underlying = Number;
};

template <class T>
struct strong_type_of;

template <class T>
struct strong_type_of<strong_type<T>> {
    using type = T;
};

}  // namespace kiln::detail

// The macro names the type only where Kiln's namespace is not yet searched, as it may be called `index` or `node`.

/// Tells Kiln that the bytes of a `Type` are exactly one `Underlying` number. Ranges of it can then be filled by
/// kiln::sequence and sorted, by that number. The type needs no operators and no public members. Write this at global
/// scope. A type that has a comma in its name needs an alias.
///
///     struct CellId { std::uint32_t number; };
///     KILN_STRONG_TYPE(CellId, std::uint32_t)
///     kiln::vector<CellId> ids(3);
///     kiln::sequence(ids, 10);
///     assert(ids.back().number == 12);
#define KILN_STRONG_TYPE(Type, Underlying)                                                          \
    template <>                                                                                     \
    struct kiln::detail::strong_type<Type> {                                                        \
        using underlying = holds_number<strong_type_of<strong_type>::type, Underlying>::underlying; \
    };
