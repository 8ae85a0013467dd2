// Splits a line of a table into cells.
#pragma once

#include "text.hpp"

namespace spheres {

/// The separator of a row whose cells are parted by any run of spaces and tabs.
inline constexpr char any_blanks = ' ';

/// Where the first character that `is_sought` stands outside double quotes. A quote within a word, as in `5"`, opens
/// nothing. The result is the text's size if there is none, and `absent` if the text ends inside quotes.
template <class Predicate>
std::size_t find_unquoted(std::string_view text, Predicate is_sought) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (is_sought(text[at])) return at;
        if (text[at] != '"' || (at != 0 && std::string_view(" \t,;|\"").find(text[at - 1]) == absent)) continue;
        at = text.find('"', at + 1);
        if (at == absent) return absent;
    }
    return text.size();
}

inline bool has_open_quote(std::string_view text) {
    return text.find('"') != absent && find_unquoted(text, [](char c) { return c == '#'; }) == absent;
}

/// The text before a comment at its end.
inline std::string_view before_comment(std::string_view text) {
    if (text.find('#') == absent) return text;
    const std::size_t mark = std::min(find_unquoted(text, [](char c) { return c == '#'; }), text.size());
    return starts_with_cell_error(text.substr(mark)) ? text : text.substr(0, mark);
}

/// Whether a comma has a digit on each side.
inline bool has_inner_comma(std::string_view text) {
    for (std::size_t at = text.find(',', 1); at != absent && at + 1 < text.size(); at = text.find(',', at + 1)) {
        if (is_digit(text[at - 1]) && is_digit(text[at + 1])) return true;
    }
    return false;
}

struct row : line {
    char separator = any_blanks;
    fields cells;  // without their quotes, and without the empty ones at the end
    std::size_t empty_at_end = 0;

    row(const line& where, char parted_by) : line(where), separator(parted_by) {
        const auto parts = [&](char c) { return c == separator || (separator == any_blanks && c == '\t'); };
        cells.reserve(8);
        for (std::size_t at = 0; at <= text.size();) {
            const std::string_view whole = text.substr(at, find_unquoted(text.substr(at), parts));
            at += whole.size() + 1;
            std::string_view cell = trimmed(whole);
            if (cell.empty() && separator == any_blanks) continue;
            if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
                cell = trimmed(cell.substr(1, cell.size() - 2));
            cells.push_back(cell);
        }
        for (; !cells.empty() && cells.back().empty(); ++empty_at_end) cells.pop_back();
    }

    std::string_view cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }

    bool fits(std::size_t width) const { return cells.size() <= width && width <= cells.size() + empty_at_end; }

    /// Whether it starts with a tab or has two in a row, which may be an empty cell or mere alignment.
    bool has_tab_gap() const { return separator == '\t' && is_among(cells, ""); }

    row without_tab_gaps() const {
        row result = *this;
        if (separator != '\t') return result;
        result.cells.erase(std::remove(result.cells.begin(), result.cells.end(), ""), result.cells.end());
        result.empty_at_end = 0;
        return result;
    }
};

/// Whether a cell holds several numbers, as in `1 2`. In `1 200`, the space may group the digits of one.
inline bool holds_several_numbers(std::string_view cell) {
    if (cell.find(' ') == absent) return false;
    const fields words = words_of(cell);
    const auto is_number = [](std::string_view word) { return to_number(word).has_value(); };
    const auto is_group = [](std::string_view word) { return std::min(word.find('.'), word.size()) == 3; };
    return std::all_of(words.begin(), words.end(), is_number) && !std::all_of(words.begin() + 1, words.end(), is_group);
}

/// Splits a line at the separator that it shows by itself.
inline row split_row(const line& where, bool has_decimal_comma) {
    const std::string_view text = trimmed(where.text);
    for (const char separator : {';', '\t', ',', '|'}) {
        if ((separator == ',' && has_decimal_comma) || text.find(separator) == absent) continue;
        if (find_unquoted(text, [&](char c) { return c == separator; }) >= text.size()) continue;
        // A tab beside a comma only pads it.
        if (separator == '\t' && text.find(",\t") != absent) continue;
        row result(where, separator);
        const bool mixes_blanks =
            separator == '\t' && std::any_of(result.cells.begin(), result.cells.end(), holds_several_numbers);
        if (!mixes_blanks) return result;
        break;
    }
    return {where, any_blanks};
}

}  // namespace spheres
