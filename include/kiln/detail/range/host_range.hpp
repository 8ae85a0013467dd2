// The elements of host ranges, when they lie in an array, and the checks that such ranges allow.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/range/iterator_kind.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <boost/tuple/tuple.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln::detail {

/// A type that holds its own copy of a T. The value_type of a zip iterator is a tuple of references, which does not.
template <class T>
struct owning {
    using type = T;
};

template <class T>
using owning_t = typename owning<std::remove_cv_t<std::remove_reference_t<T>>>::type;

template <class... Parts>
struct owning<std::tuple<Parts...>> {
    using type = std::tuple<owning_t<Parts>...>;
};

template <class First, class Second>
struct owning<std::pair<First, Second>> {
    using type = std::pair<owning_t<First>, owning_t<Second>>;
};

template <class... Parts>
struct owning<boost::tuple<Parts...>> {
    using type = boost::tuple<owning_t<Parts>...>;
};

template <>
struct owning<std::vector<bool>::reference> {
    using type = bool;
};

/// Boost's tuples are lists of `cons` cells, and its zip iterator yields the bare list.
template <class List, class... Done>
struct owning_list {
    using type = boost::tuple<Done...>;
};

template <class Head, class Tail, class... Done>
struct owning_list<boost::tuples::cons<Head, Tail>, Done...> : owning_list<Tail, Done..., owning_t<Head>> {};

template <class Head, class Tail>
struct owning<boost::tuples::cons<Head, Tail>> : owning_list<boost::tuples::cons<Head, Tail>> {};

template <class Iterator, class = void>
struct declared_element {
    using type = typename std::iterator_traits<Iterator>::value_type;
};

/// An inserter tells what it takes only through its container.
template <class Iterator>
struct declared_element<Iterator, std::enable_if_t<std::is_void_v<typename std::iterator_traits<Iterator>::value_type>,
                                                   std::void_t<typename Iterator::container_type>>> {
    using type = typename Iterator::container_type::value_type;
};

template <class T, class Character, class Traits>
struct declared_element<std::ostream_iterator<T, Character, Traits>> {
    using type = T;
};

/// The element of a host range, as a value. It is void for an output iterator that does not tell.
template <class Iterator>
using host_element = owning_t<typename declared_element<Iterator>::type>;

/// Whether dereferencing gives an object that stands for the element, and not a reference to it.
template <class Iterator>
inline constexpr bool is_proxy_iterator = !std::is_reference_v<typename std::iterator_traits<Iterator>::reference>;

/// Moves an element out of a range, so that other elements can be written over it.
template <class Iterator>
host_element<Iterator> take_element(const Iterator& it) {
    static_assert(
        !std::is_same_v<host_element<Iterator>, decltype(*it)>,
        "kiln: this iterator yields its value_type by value, so Kiln cannot tell a proxy from a copy. Give it "
        "a proxy as its reference, and a value_type that holds a copy of the element");
    return std::move(*it);
}

template <class Iterator>
inline constexpr bool is_random_access =
    std::is_base_of_v<std::random_access_iterator_tag, typename std::iterator_traits<Iterator>::iterator_category>;

/// C++17 cannot ask whether an iterator is contiguous. But standard libraries make the iterators of vectors and
/// strings, whatever their allocators, by wrapping a pointer.
template <class Iterator>
inline constexpr bool wraps_pointer = false;

#if defined(__GLIBCXX__)
template <class T, class Container>
inline constexpr bool wraps_pointer<__gnu_cxx::__normal_iterator<T*, Container>> = true;
#elif defined(_LIBCPP_VERSION)
template <class T>
inline constexpr bool wraps_pointer<std::__wrap_iter<T*>> = true;
#endif

template <class Iterator>
constexpr bool is_known_contiguous() {
    using element = host_element<Iterator>;
    if constexpr (std::is_pointer_v<Iterator> || wraps_pointer<Iterator>) {
        return true;
    } else if constexpr (std::is_void_v<element> || std::is_same_v<element, bool>) {
        return false;
    } else {
        return std::is_same_v<Iterator, typename std::vector<element>::iterator> ||
               std::is_same_v<Iterator, typename std::vector<element>::const_iterator>;
    }
}

template <class Iterator>
inline constexpr bool is_contiguous = is_known_contiguous<Iterator>();

template <class Iterator>
constexpr bool is_byte_array() {
    if constexpr (is_contiguous<Iterator>) {
        return is_storable<host_element<Iterator>> && moves_as_bytes<host_element<Iterator>>();
    } else {
        return false;
    }
}

/// Whether a device can work on these ranges as they are.
template <class... Iterators>
inline constexpr bool are_transferable = (is_byte_array<Iterators>() && ...);

/// Returns the address of a contiguous range, without reading from it.
template <class Iterator>
auto* address_of(const Iterator& first) {
    if constexpr (std::is_pointer_v<Iterator>) {
        return first;
    } else {
        return first.operator->();
    }
}

[[noreturn]] KILN_DETAIL_COLD inline void reject_call(const char* algorithm, text_parts reason) {
    throw invalid_argument(join({"kiln::", algorithm, ": ", join(reason)}));
}

inline std::size_t checked_count(const char* algorithm, const char* role, std::ptrdiff_t distance) {
    if (distance < 0) reject_call(algorithm, {"the ", role, " is reversed: it ends before it begins"});
    return static_cast<std::size_t>(distance);
}

/// A host iterator does not tell how much room there is behind it. But that of an empty std::vector is null.
template <class Iterator>
void check_room(const char* algorithm, const char* role, const Iterator& first, std::size_t count) {
    if constexpr (is_contiguous<Iterator>) {
        if (count != 0 && detail::address_of(first) == nullptr) {
            reject_call(algorithm, {"the ", role, " is empty or null, but needs room for ", decimal(count),
                                    count == 1 ? " element" : " elements", ". Resize it first"});
        }
    }
}

/// A container that stands for its begin does tell. While the call lasts, this keeps that for the code that gets only
/// the iterator.
class known_room {
public:
    known_room(const void* data, std::size_t count) : data_(data), count_(count), outer_(std::exchange(last, this)) {}
    ~known_room() { last = outer_; }
    known_room(const known_room&) = delete;
    known_room& operator=(const known_room&) = delete;

    /// Returns how many elements there are from an address on, or SIZE_MAX if nobody knows.
    static std::size_t at(const void* data) {
        if (data == nullptr) return 0;
        const known_room* each = last;
        while (each != nullptr && each->data_ != data) each = each->outer_;
        return each != nullptr ? each->count_ : SIZE_MAX;
    }

private:
    static inline thread_local const known_room* last = nullptr;

    const void* data_;
    std::size_t count_;
    const known_room* outer_;
};

template <class Iterator>
std::size_t host_count(const char* algorithm, const char* role, const Iterator& first, const Iterator& last) {
    return checked_count(algorithm, role, std::distance(first, last));
}

/// A negative offset becomes one beyond any size.
template <class Offsets>
std::vector<std::uint64_t> read_offsets(const char* algorithm, Offsets first, const Offsets& last) {
    static_assert(std::is_integral_v<number_t<host_element<Offsets>>>,
                  "kiln: index with an integer, an enum or a KILN_STRONG_TYPE id");
    if constexpr (is_random_access<Offsets>) detail::host_count(algorithm, "offset range", first, last);
    std::vector<std::uint64_t> offsets;
    for (; first != last; ++first)
        offsets.push_back(static_cast<std::uint64_t>(detail::to_number<host_element<Offsets>>(*first)));
    return offsets;
}

/// Offsets on the host can be checked before the call returns.
inline void check_offsets(const char* algorithm, const std::vector<std::uint64_t>& offsets, std::size_t count) {
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        if (offsets[i] > count)
            reject_call(algorithm, {"offset ", decimal(i), " lies outside the ", decimal(count), " elements"});
        if (i > 0 && offsets[i] < offsets[i - 1])
            reject_call(algorithm, {"offset ", decimal(i), " is less than the one before it"});
    }
}

/// Overlap can be seen only between contiguous ranges.
template <class First, class Second>
bool overlap_on_host(const First& first, const Second& second, std::size_t count) {
    if constexpr (is_contiguous<First> && is_contiguous<Second>) {
        if (count == 0) return false;
        const auto a = reinterpret_cast<std::uintptr_t>(detail::address_of(first));
        const auto b = reinterpret_cast<std::uintptr_t>(detail::address_of(second));
        return a < b + count * sizeof(*second) && b < a + count * sizeof(*first);
    } else {
        return false;
    }
}

/// Calls update(pointer) with a range's elements in a row. A contiguous range is updated where it lies. The elements of
/// any other move to an array, and come back however the update ends.
template <class Iterator, class Update>
void update_as_array(Iterator first, std::size_t count, const Update& update) {
    if constexpr (is_contiguous<Iterator>) {
        update(count == 0 ? nullptr : detail::address_of(first));
    } else {
        using element = host_element<Iterator>;
        struct slot {  // A std::vector of bare bools would pack them into bits.
            element value;
        };
        std::vector<slot> array;
        array.reserve(count);
        const auto move_back = [&] {
            for (slot& each : array) {
                *first = std::move(each.value);
                ++first;
            }
        };
        try {
            for (Iterator each = first; array.size() < count; ++each) array.push_back({detail::take_element(each)});
            update(reinterpret_cast<element*>(array.data()));
        } catch (...) {
            move_back();
            throw;
        }
        move_back();
    }
}

}  // namespace kiln::detail
