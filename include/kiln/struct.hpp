/// \file
/// The declaration of a struct's members.
#pragma once

#include <kiln/detail/language/expr.hpp>

#include <boost/preprocessor/seq/enum.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/seq/transform.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include <array>
#include <cstddef>
#include <tuple>

namespace kiln::detail {

template <class Specialisation>
struct first_argument_of;

template <class T>
struct first_argument_of<kiln_members<T>> {
    using type = T;
};

template <class Specialisation>
using first_argument = typename first_argument_of<Specialisation>::type;

/// The offset in a T of what `address_in(const T&)` points to. Unlike offsetof, this takes any class.
template <class T, class Address>
std::size_t offset_in(const Address& address_in) {
    alignas(T) static const std::array<char, sizeof(T)> storage{};
    const void* const member = address_in(*reinterpret_cast<const T*>(storage.data()));
    return static_cast<std::size_t>(static_cast<const char*>(member) - storage.data());
}

/// std::addressof would bind a reference to the member, which in a packed struct may not be aligned for its type.
template <class T, class Member, class Owner>
std::size_t offset_of(Member Owner::*member) {
    return offset_in<T>([&](const T& object) -> const void* { return &reinterpret_cast<const char&>(object.*member); });
}

}  // namespace kiln::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define KILN_DETAIL_DECLARE_MEMBER(r, unused, name) \
    ::kiln::detail::expr<decltype(kiln_type::name)> name{::kiln::detail::unbound{}};
#define KILN_DETAIL_POINT_TO_MEMBER(s, unused, name) &KilnType::name
// NOLINTEND(bugprone-macro-parentheses)
#define KILN_DETAIL_VISIT_MEMBER(r, unused, name) \
    kiln_visit(BOOST_PP_STRINGIZE(name), ::kiln::detail::offset_of<kiln_type>(&kiln_type::name), kiln_self.name);

/// The body of a kiln_members specialisation, after its `kiln_type`.
#define KILN_DETAIL_MEMBERS(...)                                                                             \
    static constexpr bool kiln_has_members = true;                                                           \
    BOOST_PP_SEQ_FOR_EACH(KILN_DETAIL_DECLARE_MEMBER, ~, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))              \
    template <class KilnType = kiln_type>                                                                    \
    static constexpr auto kiln_pointers() {                                                                  \
        return ::std::make_tuple(BOOST_PP_SEQ_ENUM(                                                          \
            BOOST_PP_SEQ_TRANSFORM(KILN_DETAIL_POINT_TO_MEMBER, ~, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)))); \
    }                                                                                                        \
    template <class KilnSelf, class KilnVisit>                                                               \
    static void kiln_for_each(KilnSelf& kiln_self, const KilnVisit& kiln_visit) {                            \
        BOOST_PP_SEQ_FOR_EACH(KILN_DETAIL_VISIT_MEMBER, ~, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))            \
    }

// The macro names the type only where Kiln's namespace is not yet searched, as it may be called `node` or `source`.

/// Lets device code use the listed members of a trivially copyable struct. Write this at global scope, after the same
/// for any struct that is itself a member.
///
///     struct Parcel { std::uint8_t is_fragile; float weight; };
///     KILN_STRUCT(Parcel, is_fragile, weight)
///     kiln::vector<Parcel> parcels{{0, 2.5F}, {1, 0.5F}};
///     assert(kiln::count_if(parcels, [](auto parcel) { return parcel.weight > 1.0F; }) == 1);
///
/// The layout comes from the members' real offsets. So padding, packing, nesting, arrays and enums are all fine, and up
/// to 64 members can be listed in any order. Those left out are carried along unchanged. Bit-fields must be left out.
/// The members of a union share their bytes. A type that has a comma in its name needs an alias.
#define KILN_STRUCT(Type, ...)                                                                       \
    static_assert(::kiln::detail::is_storable<Type>, "KILN_STRUCT: name a trivially copyable type"); \
    template <>                                                                                      \
    struct kiln::detail::kiln_members<Type> : ::kiln::detail::kiln_value {                           \
        using kiln_type = ::kiln::detail::first_argument<kiln_members>;                              \
        [[maybe_unused]] static constexpr const char* kiln_name = #Type;                             \
        KILN_DETAIL_MEMBERS(__VA_ARGS__)                                                             \
    };
