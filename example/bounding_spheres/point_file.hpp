// Reads a point on each line, after an optional `count dimension` line and header rows. Where a file could mean two
// things, it stops and names the option that settles it.
#pragma once

#include "shape.hpp"
#include "text.hpp"

#include <optional>
#include <utility>

namespace spheres {

struct point_file_options {
    bool has_decimal_comma = false;
    std::optional<bool> has_count_line;
    std::vector<std::size_t> columns;  // from 0; all if empty
};

class point_file_reader {
public:
    explicit point_file_reader(point_file_options options) : options_(std::move(options)) {}

    shape read(std::string_view file) const {
        std::vector<row> rows;
        for (const line& each : lines_of(file)) {
            row next = split_row(each);
            if (!next.values.empty()) rows.push_back(std::move(next));
        }
        auto first = skip_header(rows.begin(), rows.end());
        const row* count_line = nullptr;
        if (first != rows.end() && is_count_line(first, rows)) {
            count_line = &*first;
            first = skip_header(first + 1, rows.end());
        }

        shape cloud;
        if (first != rows.end()) {
            if (first != rows.begin() && &first[-1] != count_line) check_header(first[-1], *first);
            cloud.dimension = chosen(*first).size();
            if (cloud.dimension > max_dimension)
                first->reject(std::to_string(cloud.dimension) + " coordinates are too many. Choose with --columns");
        }
        for (auto each = first; each != rows.end(); ++each) read_point(*each, *first, cloud.coordinates);
        if (count_line != nullptr) check_count(*count_line, cloud);
        return cloud;
    }

private:
    struct row : line {
        fields values;
        std::string_view separators;
    };
    using row_iterator = std::vector<row>::const_iterator;

    row split_row(const line& where) const {
        for (const std::string_view separator : {";", "\t", ","}) {
            if (separator == "," && options_.has_decimal_comma) continue;
            if (find_unquoted(where.text, separator) == absent) continue;
            // A tab beside a comma only pads it.
            if (separator == "\t" && where.text.find(",\t") != absent) continue;
            return {where, split(where.text, separator), separator};
        }
        return {where, split(where.text, blanks), blanks};
    }

    fields chosen(const row& from) const {
        if (options_.columns.empty()) return from.values;
        fields values;
        for (const std::size_t i : options_.columns) values.push_back(i < from.values.size() ? from.values[i] : "");
        return values;
    }

    /// A name has a letter before any digit, so that a damaged first point does not pass for a header.
    static bool is_name(std::string_view field) {
        if (starts_with_cell_error(field)) return false;
        const std::string name = lower_case(field);
        const std::size_t digit = name.find_first_of("0123456789");
        if (digit != absent) return name.find_first_of("abcdefghijklmnopqrstuvwxyz") < digit;
        return !is_among(fields{"nan", "-nan", "inf", "-inf", "infinity", "-infinity", "n/a", "na"}, name);
    }

    row_iterator skip_header(row_iterator first, row_iterator end) const {
        return std::find_if_not(first, end, [&](const row& each) {
            const fields values = chosen(each);
            return std::all_of(values.begin(), values.end(), is_name);
        });
    }

    static bool is_whole(const row& each, std::string_view digits = "0123456789") {
        return std::all_of(each.values.begin(), each.values.end(),
                           [&](std::string_view field) { return consists_of(field, digits); });
    }

    /// Only above points in the plane can such a line be taken for one of them.
    bool is_count_line(row_iterator first, const std::vector<row>& rows) const {
        if (options_.has_count_line) return *options_.has_count_line;
        if (first->values.size() != 2 || !is_whole(*first)) return false;
        const auto points = skip_header(first + 1, rows.end());
        if (points == rows.end()) return first->values[0] == "0" && first->values[1] != "0";
        if (points->values.size() != 2) return true;
        if (first->values[1] != "2") return false;
        if (points != first + 1) return true;

        const bool count_fits = first->values[0] == std::to_string(rows.end() - points);
        const bool is_under_names = first != rows.begin() && first[-1].values.size() == 2;
        if (is_under_names && !count_fits) return false;
        // Only among a few points with whole coordinates does the count fit by chance.
        const auto has_fraction = [](const row& each) { return !is_whole(each, "-0123456789"); };
        const bool is_no_chance = rows.end() - points >= 100 || std::any_of(points, rows.end(), has_fraction);
        if (count_fits && is_no_chance && !is_under_names) return true;
        first->reject(in_quotes(first->text) + " may be a point, or a `count dimension` line above " +
                      std::to_string(rows.end() - points) + " points. Pass --no-count-line or --count-line");
    }

    static void check_count(const row& count_line, const shape& cloud) {
        const fields& values = count_line.values;
        if (values.size() != 2 || !is_whole(count_line))
            count_line.reject(in_quotes(count_line.text) + " is not a `count dimension` line");
        const auto says = [&](std::size_t i, std::size_t value) {
            return read_number(count_line, values[i]) == static_cast<double>(value);
        };
        if (says(0, cloud.point_count()) && (cloud.dimension == 0 || says(1, cloud.dimension))) return;
        count_line.reject(in_quotes(count_line.text) + " reads as `count dimension`, but " +
                          std::to_string(cloud.point_count()) + " points of dimension " +
                          std::to_string(cloud.dimension) + " follow");
    }

    /// An id or a colour would read as one more coordinate.
    void check_header(const row& header, const row& first_point) const {
        if (!options_.columns.empty() || header.separators != first_point.separators) return;
        std::vector<std::string> names;
        for (const std::string_view name : header.values) names.push_back(lower_case(name));
        if (names.size() != first_point.values.size()) {
            if (header.separators == blanks) return;  // a title, or names with spaces in them
            header.reject("the header has " + std::to_string(names.size()) + " columns, and the first point " +
                          std::to_string(first_point.values.size()));
        }
        const bool has_axes = is_among(names, "x") && is_among(names, "y");
        for (const std::string& name : names) {
            if (has_axes ? !is_among(fields{"x", "y", "z", "w"}, name) : is_among(fields{"", "id", "index"}, name))
                header.reject("the column " + in_quotes(name) + " may not be a coordinate. Choose with --columns");
        }
    }

    void read_point(const row& each, const row& first, std::vector<double>& coordinates) const {
        // As in "1,5 2,5" and "1,5, 2,5".
        const bool has_two_kinds = each.separators == "," && options_.columns.empty() && has_inner_comma(each.text) &&
                                   each.text.find(' ') != absent;
        for (const std::string_view field : chosen(each)) {
            if ((has_two_kinds || has_inner_comma(field)) && !options_.has_decimal_comma) {
                each.reject(
                    "a comma in " + in_quotes(each.text) +
                    " may part values, mark decimals or group digits. If it marks decimals, pass --decimal-comma");
            }
            coordinates.push_back(read_number(each, field, options_.has_decimal_comma ? ',' : '.'));
        }
        if (options_.columns.empty() && each.values.size() != first.values.size()) {
            each.reject(std::to_string(each.values.size()) + " values, where line " + std::to_string(first.number) +
                        " has " + std::to_string(first.values.size()));
        }
    }

    /// One with a digit on each side.
    static bool has_inner_comma(std::string_view text) {
        const auto is_digit = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
        for (std::size_t at = text.find(',', 1); at != absent; at = text.find(',', at + 1)) {
            if (is_digit(at - 1) && is_digit(at + 1)) return true;
        }
        return false;
    }

    point_file_options options_;
};

}  // namespace spheres
