// Lines, words and numbers, as all the text formats have them.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace spheres {

using fields = std::vector<std::string_view>;

inline constexpr std::string_view blanks = " \t";
inline constexpr std::size_t absent = std::string_view::npos;

struct line {
    std::size_t number;
    std::string_view text;

    [[noreturn]] void reject(const std::string& reason) const {
        throw std::runtime_error("line " + std::to_string(number) + ": " + reason);
    }
};

/// For a message: cut short, and with nothing that a terminal would act on.
inline std::string in_quotes(std::string_view text) {
    std::string shown(text.substr(0, 40));
    std::replace_if(
        shown.begin(), shown.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return "'" + shown + (text.size() > shown.size() ? "...'" : "'");
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool starts_with(std::string_view text, std::string_view start) { return text.substr(0, start.size()) == start; }

inline bool consists_of(std::string_view text, std::string_view characters) {
    return !text.empty() && text.find_first_not_of(characters) == absent;
}

template <class List>
bool is_among(const List& list, std::string_view word) {
    return std::find(list.begin(), list.end(), word) != list.end();
}

inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

inline std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return result;
}

/// What a spreadsheet leaves in a cell that it could not compute. That must not pass for a comment or a name.
inline bool starts_with_cell_error(std::string_view text) {
    static const fields errors{"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"};
    return std::any_of(errors.begin(), errors.end(), [&](auto error) { return starts_with(text, error); });
}

/// The text before any comment. One starts at `#`, or at `%` or `//` if they open the line.
inline std::string_view without_comment(std::string_view text) {
    text = trimmed(text);
    if (starts_with(text, "%") || starts_with(text, "//")) return {};
    const std::size_t mark = text.find('#');
    return mark == absent || starts_with_cell_error(text.substr(mark)) ? text : trimmed(text.substr(0, mark));
}

inline fields words_of(std::string_view text, std::string_view separators = blanks) {
    fields words;
    for (std::size_t at = text.find_first_not_of(separators); at != absent;
         at = text.find_first_not_of(separators, at + words.back().size())) {
        words.push_back(text.substr(at, text.find_first_of(separators, at) - at));
    }
    return words;
}

/// A finite decimal number, if the field is one.
inline std::optional<double> to_number(std::string_view field, char decimal_mark = '.') {
    std::string text(field);
    for (char& c : text) {
        if (!is_digit(c) && c != decimal_mark && c != '-' && c != '+' && c != 'e' && c != 'E') return std::nullopt;
        if (c == decimal_mark) c = '.';
    }
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !std::isfinite(value)) return std::nullopt;
    return value;
}

inline std::optional<std::size_t> to_count(std::string_view field) {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc{} || end != field.data() + field.size()) return std::nullopt;
    return value;
}

inline double read_number(const line& where, std::string_view field) {
    const std::optional<double> value = to_number(field);
    if (!value) where.reject(in_quotes(field) + " is not a finite number");
    return *value;
}

inline std::size_t read_count(const line& where, std::string_view field) {
    const std::optional<std::size_t> value = to_count(field);
    if (!value) where.reject(in_quotes(field) + " is not a whole number from 0 up");
    return *value;
}

}  // namespace spheres
