// The type of a value in generated code.
//
// Whatever is not a number is raw bytes: an unsigned integer if it has the size of one, and otherwise a struct of
// words. Members are cut out of those by offset. So any layout works, padding survives, and no name that a user chose
// reaches the source. Only OpenCL C text that the user wrote needs "named" types.
#pragma once

#include <kiln/detail/language/types.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace kiln::detail {

class source;

struct device_type {
    enum class kind : unsigned char { none, raw, signed_integer, floating, named };

    kind family = kind::none;
    std::size_t bytes = 0;
    /// Of a named type: declares it if that has not been done, and returns its name.
    std::string (*declare)(source&) = nullptr;
    bool is_pointer = false;  // to global memory that holds the above

    bool is_words() const { return family == kind::raw && word_bytes(bytes) != bytes; }

    device_type pointer() const { return {family, bytes, declare, true}; }

    friend bool operator==(const device_type& a, const device_type& b) {
        return a.family == b.family && a.bytes == b.bytes && a.declare == b.declare && a.is_pointer == b.is_pointer;
    }
};

constexpr device_type raw_type(std::size_t bytes) { return {device_type::kind::raw, bytes}; }

template <class T>
constexpr device_type type_of() {
    using number = number_t<T>;
    if (std::is_floating_point_v<number>) return {device_type::kind::floating, sizeof(T)};
    if (std::is_signed_v<number>) return {device_type::kind::signed_integer, sizeof(T)};
    return raw_type(sizeof(T));
}

}  // namespace kiln::detail
