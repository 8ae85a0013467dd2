/// \file
/// Output from inside a lambda, for debugging.
#pragma once

#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace kiln {
namespace detail {

/// Returns the line with each {} replaced by its field, and with every other character passed through `escape`.
inline std::string fill_in_format(std::string_view format, std::initializer_list<std::string> fields,
                                  std::string (*escape)(char)) {
    std::string line;
    const std::string* next = fields.begin();
    bool matches = true;
    for (std::size_t at = 0; at < format.size() && matches; ++at) {
        const std::string_view pair = format.substr(at, 2);
        if (pair == "{}" && next != fields.end()) {
            line += *next++;
            ++at;
        } else if (pair == "{{" || pair == "}}") {
            line += escape(format[at++]);
        } else {
            matches = format[at] != '{' && format[at] != '}' && format[at] != '\0';
            line += escape(format[at]);
        }
    }
    if (matches && next == fields.end()) return line + escape('\n');
    throw invalid_argument(join({"kiln::print: the format needs one {} for each of the ", decimal(fields.size()),
                                 " values, any other brace doubled, and no null character: ", format}));
}

/// Keeps a character from meaning anything to OpenCL C's compiler or to printf.
inline std::string escape_for_printf(char character) {
    const auto code = static_cast<unsigned char>(character);
    if (character == '%') return "%%";
    if (character == '\n') return "\\n";
    if (code >= ' ' && code <= '~' && character != '"' && character != '\\' && character != '?') return {character};
    return join({"\\", decimal(code / 64U), decimal(code / 8U % 8U), decimal(code % 8U)});
}

/// Integers are printed as the widest of their sign. Floats get the digits that tell any two apart.
template <class T, class Number = number_t<plain_t<T>>>
using printed_t = std::conditional_t<std::is_floating_point_v<Number>, Number,
                                     std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>>;

template <class Number>
constexpr const char* printf_field() {
    if (std::is_integral_v<Number>) return std::is_signed_v<Number> ? "%ld" : "%lu";
    return sizeof(Number) == 4 ? "%.9g" : "%.17g";
}

template <class Number>
std::string printed_on_host(Number number) {
    if constexpr (std::is_integral_v<Number>) {
        return std::to_string(number);
    } else {
        std::array<char, 32> text{};
        std::snprintf(text.data(), text.size(), printf_field<Number>(), static_cast<double>(number));
        return text.data();
    }
}

}  // namespace detail

/// Writes a line to the standard output from inside a lambda. Each `{}` takes the next number, doubled braces stand for
/// single ones, and all else is printed as it is.
///
///     kiln::vector<int> v{7};
///     kiln::for_each(v, [](auto& x) { kiln::print("x = {}", ++x); });  // This prints "x = 8".
///     assert(v.front() == 8);
///
/// A device's lines appear in no order, by the time that its queue has finished, and a driver drops those that its
/// buffer cannot hold.
///
/// \cost Each format is a program of its own.
/// \errors It throws kiln::invalid_argument if the format does not match the values.
template <class... Values>
void print(std::string_view format, const Values&... values) {
    static_assert((detail::is_number<detail::plain_t<Values>> && ...),
                  "kiln::print: pass numbers. Print a struct's members one by one");
    detail::trace* const record = detail::recording_trace;
    if (record == nullptr) {
        const std::string line = detail::fill_in_format(
            format, {detail::printed_on_host(detail::number_on_host<detail::printed_t<Values>>(values))...},
            [](char character) { return std::string{character}; });
        std::fputs(line.c_str(), stdout);
        return;
    }
    const std::size_t text = record->keep(detail::fill_in_format(
        format, {detail::printf_field<detail::printed_t<Values>>()...}, detail::escape_for_printf));
    const std::array<detail::node_id, sizeof...(Values)> inputs{
        detail::number_node<detail::printed_t<Values>>(*record, values)...};
    for (const char character : format) record->sign(static_cast<unsigned char>(character));
    record->add(detail::operation::print, {}, {}, text);
    for (const detail::node_id input : inputs) record->add_operand(input);
}

}  // namespace kiln
