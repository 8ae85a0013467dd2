// The text of a tuning file, which docs/tuning.md describes. Every later release must go on reading version 1.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/tuning/scopes.hpp>
#include <kiln/detail/tuning/tuning.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace kiln::detail {

inline constexpr std::string_view tuning_header = "kiln-tuning 1";

/// Applies the entries of one scope, and finds the faults in all.
class tuning_reader {
public:
    tuning_reader(tuning& tuned, std::string_view scope, std::string_view path)
        : tuned_(tuned), scope_(scope), path_(path) {}

    /// Returns a line of complaint for each line that it ignored.
    KILN_DETAIL_COLD std::string read(std::string_view text) {
        constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
        if (starts_with(text, byte_order_mark)) text.remove_prefix(byte_order_mark.size());
        while (!text.empty() && place_ != place::foreign_file) {
            const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
            ++line_number_;
            read_line(tidy_spaces(text.substr(0, end)));
            text.remove_prefix(std::min(end + (starts_with(text.substr(end), "\r\n") ? 2 : 1), text.size()));
        }
        return faults_;
    }

private:
    enum class place { before_header, foreign_file, no_scope, own_scope, other_scope };

    static bool starts_with(std::string_view text, std::string_view start) {
        return text.substr(0, start.size()) == start;
    }

    KILN_DETAIL_COLD void complain(text_parts parts) {
        faults_ += join({"kiln: ", path_, ":", decimal(line_number_), ": ", join(parts), "\n"});
    }

    KILN_DETAIL_COLD void read_line(std::string_view line) {
        if (line.empty() || line[0] == '#') return;
        const std::string_view content = line.substr(0, line.find('#'));
        if (place_ == place::before_header) return read_header(tidy_spaces(content));
        if (content.find_first_of("[]") != std::string_view::npos) return read_heading(line);
        read_entry(content);
    }

    KILN_DETAIL_COLD void read_header(std::string_view line) {
        place_ = line == tuning_header ? place::no_scope : place::foreign_file;
        if (place_ == place::foreign_file) {
            complain({"this release reads UTF-8 text that starts with '", tuning_header, "'. The file is ignored"});
        }
    }

    /// A name may hold any character, so the heading runs to the line's last bracket.
    KILN_DETAIL_COLD void read_heading(std::string_view line) {
        const bool has_brackets = line.front() == '[' && line.back() == ']';
        const std::string scope = has_brackets ? tidy_spaces(line.substr(1, line.size() - 2)) : "";
        bool is_scope = scope == "cpu";
        for (const char* kind : {"vendor ", "architecture ", "device ", "portable "}) {
            is_scope = is_scope || starts_with(scope, kind);
        }
        place_ = is_scope && scope == scope_ ? place::own_scope : place::other_scope;
        if (!is_scope)
            complain({"expected a heading such as [device NAME], alone on its line. Its entries are ignored"});
    }

    KILN_DETAIL_COLD void read_entry(std::string_view line) {
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) {
            return complain({"expected NAME = VALUE or a heading. The line is ignored"});
        }
        const std::string name = tidy_spaces(line.substr(0, equals));
        for (const tuning_field& field : tuning_fields) {
            if (name == field.name) return read_value(field, tidy_spaces(line.substr(equals + 1)));
        }
        complain({"this release has no constant called '", name, "'. The line is ignored"});
    }

    KILN_DETAIL_COLD void read_value(const tuning_field& field, std::string_view digits) {
        const value_range& values = field.values;
        std::size_t value = 0;
        bool is_number = !digits.empty();
        for (const char digit : digits) {
            is_number = is_number && '0' <= digit && digit <= '9' && value <= values.most / 10;
            value = 10 * value + static_cast<std::size_t>(digit - '0');
        }
        if (!is_number || !values.holds(value)) {
            complain({field.name, " must be a ", values.is_powers_of_two ? "power of two" : "whole number", " from ",
                      decimal(values.least), " to ", decimal(values.most), ", not '", digits,
                      "'. The line is ignored"});
        } else if (place_ == place::no_scope) {
            complain({field.name, " needs a heading such as [device NAME] above it. The line is ignored"});
        } else if (place_ == place::own_scope) {
            field.set(tuned_, value);
        }
    }

    tuning& tuned_;
    std::string_view scope_, path_;
    place place_ = place::before_header;
    std::size_t line_number_ = 0;
    std::string faults_;
};

/// Applies a file's entries for the device, the narrowest scope last. Returns the complaints.
KILN_DETAIL_COLD inline std::string apply_entries(tuning& tuned, const profile& device, std::string_view text,
                                                  std::string_view path) {
    std::string faults;
    for (const std::string& scope : scopes_of(device)) faults = tuning_reader(tuned, scope, path).read(text);
    return faults;
}

}  // namespace kiln::detail
