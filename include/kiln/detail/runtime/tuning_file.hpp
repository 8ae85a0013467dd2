// The one parser of tuning files, whose format docs/tuning.md describes. Every later release must read version 1.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/runtime/settings.hpp>
#include <kiln/detail/runtime/tuning_fields.hpp>
#include <kiln/detail/text.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>

namespace kiln::detail {

inline constexpr std::string_view tuning_header = "kiln-tuning 1";

/// Leaves one space between words and none around them. Control characters count as spaces, so any name fits a line.
KILN_DETAIL_COLD inline std::string tidy_spaces(std::string_view text) {
    std::string result;
    bool is_gap = false;
    for (const char letter : text) {
        const bool is_space = static_cast<unsigned char>(letter) <= ' ' || letter == '\x7f';
        if (!is_space && is_gap && !result.empty()) result += ' ';
        if (!is_space) result += letter;
        is_gap = is_space;
    }
    return result;
}

/// A sound line of the form NAME = VALUE.
struct tuning_entry {
    std::string_view scope;  // This is the heading above it, without the brackets.
    std::size_t field, value;
};

/// Any line, sound or not, for a program that edits the file.
struct tuning_line {
    std::string_view text;   // This has no line end.
    std::string_view scope;  // This is empty unless the line is a sound heading, or lies under one.
    std::string_view name;   // This is the NAME of an entry, even one that is ignored, and otherwise empty.
    bool is_blank_or_comment;
};

class tuning_parser {
public:
    /// `on_fault` gets the number of each line that is ignored, and the reason.
    tuning_parser(function_ref<void(const tuning_entry&)> on_entry,
                  function_ref<void(std::size_t, text_parts)> on_fault)
        : on_entry_(on_entry), on_fault_(on_fault) {}

    /// Returns false if the text is of another format, and so was ignored whole.
    KILN_DETAIL_COLD bool parse(std::string_view text) {
        return parse(text, [](const tuning_line& /*line*/) {});
    }

    KILN_DETAIL_COLD bool parse(std::string_view text, function_ref<void(const tuning_line&)> on_line) {
        constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
        if (starts_with(text, byte_order_mark)) text.remove_prefix(byte_order_mark.size());
        while (!text.empty() && state_ != state::foreign_file) {
            const std::size_t end = (std::min)(text.find_first_of("\r\n"), text.size());
            ++line_number_;
            name_.clear();
            const std::string line = tidy_spaces(text.substr(0, end));
            const bool is_blank_or_comment = line.empty() || line[0] == '#';
            if (!is_blank_or_comment) parse_line(line);
            on_line({text.substr(0, end), scope_, name_, is_blank_or_comment});
            text.remove_prefix((std::min)(end + (starts_with(text.substr(end), "\r\n") ? 2 : 1), text.size()));
        }
        return state_ != state::foreign_file;
    }

private:
    enum class state { before_header, foreign_file, before_heading, in_scope, under_damaged_heading };

    static bool starts_with(std::string_view text, std::string_view start) { return text.rfind(start, 0) == 0; }

    void complain(text_parts parts) { on_fault_(line_number_, parts); }

    KILN_DETAIL_COLD void parse_line(std::string_view line) {
        const std::string_view content = line.substr(0, line.find('#'));
        if (state_ == state::before_header) return parse_header(tidy_spaces(content));
        if (content.find_first_of("[]") != std::string_view::npos) return parse_heading(line);
        parse_entry(content);
    }

    KILN_DETAIL_COLD void parse_header(std::string_view line) {
        state_ = line == tuning_header ? state::before_heading : state::foreign_file;
        if (state_ == state::foreign_file)
            complain({"this release reads UTF-8 text that starts with '", tuning_header, "'. The file is ignored"});
    }

    /// A name may hold any character, so the heading runs to the line's last bracket.
    KILN_DETAIL_COLD void parse_heading(std::string_view line) {
        const bool has_brackets = line.front() == '[' && line.back() == ']';
        scope_ = tidy_spaces(has_brackets ? line.substr(1, line.size() - 2) : "");
        bool is_scope = scope_ == "cpu";
        for (const char* kind : {"vendor ", "architecture ", "device ", "portable "})
            is_scope = is_scope || starts_with(scope_, kind);
        state_ = is_scope ? state::in_scope : state::under_damaged_heading;
        if (is_scope) return;
        scope_.clear();
        complain({"expected a heading such as [device NAME], alone on its line. Its entries are ignored"});
    }

    KILN_DETAIL_COLD void parse_entry(std::string_view line) {
        const std::size_t equals = line.find('=');
        name_ = tidy_spaces(line.substr(0, equals));
        if (equals == std::string_view::npos)
            return complain({"expected NAME = VALUE or a heading. The line is ignored"});
        const std::size_t field = find_tuning_field(name_);
        if (field == tuning_fields.size())
            return complain({"this release has no constant called '", name_, "'. The line is ignored"});

        const std::string digits = tidy_spaces(line.substr(equals + 1));
        const value_range& values = tuning_fields[field].values;
        std::size_t value = 0;
        if (!parse_number(digits, value) || !values.holds(value)) {
            complain({name_, " must be a ", values.is_powers_of_two ? "power of two" : "whole number", " from ",
                      decimal(values.least), " to ", decimal(values.most), ", not '", digits,
                      "'. The line is ignored"});
        } else if (state_ == state::before_heading) {
            complain({name_, " needs a heading such as [device NAME] above it. The line is ignored"});
        } else if (state_ == state::in_scope) {
            on_entry_({scope_, field, value});
        }
    }

    function_ref<void(const tuning_entry&)> on_entry_;
    function_ref<void(std::size_t, text_parts)> on_fault_;
    state state_ = state::before_header;
    std::string scope_, name_;
    std::size_t line_number_ = 0;
};

/// Reads a tuning file's text. Returns 0, or the errno of what went wrong.
KILN_DETAIL_COLD inline int read_tuning_text(const std::string& path, std::string& text) {
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    std::FILE* const file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) return errno;
    text.resize(most_bytes + 1);
    text.resize(std::fread(text.data(), 1, text.size(), file));
    const int failure = std::ferror(file) != 0 ? errno : text.size() > most_bytes ? EFBIG : 0;
    std::fclose(file);
    return failure;
}

}  // namespace kiln::detail
