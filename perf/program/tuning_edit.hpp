// Sets entries in the text of a tuning file for perf.py --tune. The library's parser says what each line is.
#pragma once

#include <kiln/detail/runtime/tuning_file.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace perf {

struct tuning_assignment {
    std::string name, value;
};

/// Returns the text with these entries under the heading `scope`, in place of any there of the same names. A missing
/// header or heading is added. All other lines stay, with "\n" as their line end and no byte order mark. Returns
/// nothing if the text is of another format.
inline std::optional<std::string> set_tuning_entries(std::string_view text, const std::string& scope,
                                                     const std::vector<tuning_assignment>& entries) {
    namespace detail = kiln::detail;
    std::string edited;
    bool has_header = false;
    std::optional<std::size_t> scope_end;  // New entries go after the scope's last line, where they override others.
    const auto copy_line = [&](const detail::tuning_line& line) {
        const auto replaces_line = [&line](const tuning_assignment& entry) { return entry.name == line.name; };
        if (line.scope == scope && std::any_of(entries.begin(), entries.end(), replaces_line)) return;
        edited.append(line.text).append("\n");
        if (line.is_blank_or_comment) return;
        has_header = true;
        if (line.scope == scope) scope_end = edited.size();
    };
    const auto ignore_entry = [](const detail::tuning_entry& /*entry*/) {};
    const auto ignore_fault = [](std::size_t /*line*/, detail::text_parts /*reason*/) {};
    if (!detail::tuning_parser(ignore_entry, ignore_fault).parse(text, copy_line)) return std::nullopt;

    if (!has_header) edited.append(detail::tuning_header).append("\n");
    if (!scope_end) edited += "\n[" + scope + "]\n";
    std::string added;
    for (const tuning_assignment& entry : entries) added += entry.name + " = " + entry.value + "\n";
    return edited.insert(scope_end.value_or(edited.size()), added);
}

}  // namespace perf
