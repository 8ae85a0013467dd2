// Lines, fields and numbers, as both file formats have them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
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

/// Where one of `characters` first stands outside double quotes.
inline std::size_t find_unquoted(std::string_view text, std::string_view characters) {
    bool is_quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        is_quoted = is_quoted != (text[at] == '"');
        if (!is_quoted && characters.find(text[at]) != absent) return at;
    }
    return absent;
}

/// What a spreadsheet leaves in a cell that it could not compute. That must not pass for a comment or a name.
inline bool starts_with_cell_error(std::string_view text) {
    static const fields errors{"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"};
    return std::any_of(errors.begin(), errors.end(), [&](auto error) { return text.substr(0, error.size()) == error; });
}

/// The lines that hold something, without their comments. They may end in LF, CRLF or CR.
inline std::vector<line> lines_of(std::string_view file) {
    if (file.find('\0') != absent) line{1, {}}.reject("the file is binary or UTF-16. Save it as UTF-8 text");
    if (file.substr(0, 3) == "\xEF\xBB\xBF") file.remove_prefix(3);
    std::vector<line> lines;
    for (std::size_t number = 1; !file.empty(); ++number) {
        const std::string_view whole = file.substr(0, file.find_first_of("\r\n"));
        file.remove_prefix(whole.size());
        file.remove_prefix(file.substr(0, 2) == "\r\n" ? 2 : std::min<std::size_t>(1, file.size()));

        const std::size_t mark = find_unquoted(whole, "#");
        const bool is_comment = mark != absent && !starts_with_cell_error(whole.substr(mark));
        const std::string_view text = trimmed(is_comment ? whole.substr(0, mark) : whole);
        if (!text.empty() && text[0] != '%' && text.substr(0, 2) != "//") lines.push_back({number, text});
    }
    return lines;
}

/// The fields, without their quotes. Blanks in a row count as one separator, and empty fields at the end as none.
inline fields split(std::string_view text, std::string_view separators) {
    fields result;
    for (std::size_t end = 0; end != absent; text.remove_prefix(end == absent ? 0 : end + 1)) {
        end = find_unquoted(text, separators);
        std::string_view field = trimmed(text.substr(0, end));
        if (field.empty() && consists_of(separators, blanks)) continue;
        if (field.size() > 1 && field.front() == '"' && field.back() == '"')
            field = trimmed(field.substr(1, field.size() - 2));
        result.push_back(field);
    }
    while (!result.empty() && result.back().empty()) result.pop_back();
    return result;
}

inline double read_number(const line& where, std::string_view field, char decimal_mark = '.') {
    if (field.empty()) where.reject("a value is missing");
    std::string text(field);
    std::replace(text.begin(), text.end(), decimal_mark, '.');
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !consists_of(field, std::string("0123456789+-eE") + decimal_mark) || !std::isfinite(value))
        where.reject(in_quotes(field) + " is not a finite number");
    return value;
}

}  // namespace spheres
