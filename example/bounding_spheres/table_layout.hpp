// Which cells of a table's rows are coordinates, as its header and its first point show, and how to take them from
// each row. Where a row could mean two things, it stops and names the option that settles it.
#pragma once

#include "column_names.hpp"
#include "row.hpp"
#include "shape.hpp"
#include "table_options.hpp"

#include <numeric>

namespace spheres {

/// A row of names above the points. Some programs write it as a comment.
struct table_header {
    row cells;
    column_names names;
    bool is_comment;

    table_header(const row& from, bool in_comment) : cells(from), names(from), is_comment(in_comment) {}

    bool has_axes() const { return !names.axes().empty(); }
    bool fits(const row& point) const { return point.fits(names.size()); }
};

class table_layout {
public:
    /// The header, if there is one, must fit the point.
    table_layout(const table_options& options, const table_header* header, const row& first_point)
        : options_(options),
          columns_(options.columns),
          separator_(first_point.separator),
          first_line_(header != nullptr ? header->cells.number : first_point.number),
          width_(header != nullptr ? header->names.size() : first_point.cells.size()),
          has_header_(header != nullptr) {
        if (columns_.empty() && has_header_) columns_ = header->names.choose(options.starts_with_xyz);
        if (columns_.empty()) {
            const std::size_t values = aligned(first_point).cells.size();
            columns_.resize(options.starts_with_xyz ? std::min<std::size_t>(values, 3) : values);
            std::iota(columns_.begin(), columns_.end(), std::size_t{0});
        }
        may_be_numbered_ = options.starts_with_xyz && !has_header_ && options.columns.empty() && width_ > 3;
        if (!has_header_ && first_point.has_tab_gap()) {
            const auto is_empty = [&](std::size_t column) { return first_point.cell(column).empty(); };
            const bool are_cells = !options.columns.empty() && std::none_of(columns_.begin(), columns_.end(), is_empty);
            if (!options.has_tab_cells.value_or(are_cells)) width_ = aligned(first_point).cells.size();
            first_gaps_ = gaps_of(first_point);
            may_be_aligned_ =
                are_cells && !options.has_tab_cells && !options.is_tsv && has_numbers(aligned(first_point));
        }
    }

    std::size_t dimension() const { return columns_.size(); }
    std::size_t width() const { return width_; }

    /// Splits a line as the first point was split, if that fits. A name may then hold another separator, or a `#`.
    row split(const line& where) const {
        const line text{where.number, before_comment(where.text)};
        row cells(text, separator_);
        const auto is_separator = [](char c) { return c == ',' || c == ';' || c == '|'; };
        const bool may_differ =
            separator_ == any_blanks && std::any_of(text.text.begin(), text.text.end(), is_separator);
        if (cells.fits(width_) && (!may_differ || has_numbers(cells))) return cells;
        if (row whole(where, separator_); separator_ != any_blanks && whole.fits(width_) && has_numbers(whole))
            return whole;
        return split_row(text, options_.has_decimal_comma);
    }

    bool is_point(const row& cells) const { return has_numbers(cells) || has_numbers(aligned(cells)); }

    /// A row that starts like a comment may be a point whose name does, such as `#1`.
    void check_comment(const line& comment) const {
        if (!has_header_ || separator_ == any_blanks || !options_.columns.empty()) return;
        const row cells(comment, separator_);
        if (cells.fits(width_) && has_numbers(cells)) {
            comment.reject(in_quotes(comment.text) +
                           " may be a comment or a point. Put its first cell in quotes to keep it, or "
                           "pass --columns to leave it out");
        }
    }

    void read_point(const row& cells, std::vector<double>& coordinates) {
        if (!options_.has_tab_cells && !first_gaps_.empty()) check_gaps(cells);
        if (cells.has_tab_gap() && !options_.has_tab_cells.value_or(cells.fits(width_))) {
            const row values = cells.without_tab_gaps();
            if (!options_.has_tab_cells && values.cells.size() != width_) doubt_tabs(cells);
            read_cells(values, coordinates);
        } else {
            read_cells(cells, coordinates);
        }
    }

    /// Refuses where no row has settled a doubt that the first raised.
    void check_after_last_point() const {
        const line first{first_line_, {}};
        if (may_be_aligned_) first.reject("the tabs" + std::string(tab_doubt));
        // Surveyors put a point's number before its coordinates.
        if (may_be_numbered_ && numbered_rows_ > 1)
            first.reject("the first column counts up by 1, so it may number the points. Choose with --columns");
    }

private:
    static constexpr const char* tab_doubt =
        " may mark empty cells or only align the values. Pass --tab-cells or --no-tab-cells";

    /// The doubt lasts while whole numbers count up in the first column and the next three have decimal marks.
    void follow_first_column(const row& cells) {
        const std::optional<std::size_t> number = to_count(cells.cell(0));
        may_be_numbered_ = number && (numbered_rows_++ == 0 || *number == last_number_ + 1);
        last_number_ = number.value_or(0);
        for (std::size_t i = 1; i < 4; ++i)
            may_be_numbered_ = may_be_numbered_ && cells.cell(i).find(decimal_mark()) != absent;
    }

    char decimal_mark() const { return options_.has_decimal_comma ? ',' : '.'; }

    row aligned(const row& cells) const {
        return options_.has_tab_cells.value_or(false) ? cells : cells.without_tab_gaps();
    }

    bool has_numbers(const row& cells) const {
        return std::all_of(columns_.begin(), columns_.end(), [&](std::size_t column) {
            return to_number(cells.cell(column), decimal_mark()).has_value();
        });
    }

    static std::vector<bool> gaps_of(const row& cells) {
        std::vector<bool> gaps;
        for (const std::string_view cell : cells.cells) gaps.push_back(cell.empty());
        return gaps;
    }

    /// The first point's gaps were taken for cells or for alignment, and every other row must bear that out.
    void check_gaps(const row& cells) {
        may_be_aligned_ = may_be_aligned_ && gaps_of(cells) == first_gaps_;
        const bool are_cells = first_gaps_.size() == width_;
        const bool has_moved_gap = cells.cells.size() == first_gaps_.size() && gaps_of(cells) != first_gaps_;
        if (are_cells ? !cells.fits(width_) && cells.cells.size() < width_
                      : has_moved_gap || aligned(cells).cells.size() != width_)
            doubt_tabs(cells);
    }

    [[noreturn]] void doubt_tabs(const row& cells) const {
        cells.reject("the tabs here and in line " + std::to_string(first_line_) + tab_doubt);
    }

    void read_cells(const row& cells, std::vector<double>& coordinates) {
        const bool is_chosen = !options_.columns.empty();
        // As in "1,5 2,5" and "1,5, 2,5".
        const bool has_two_kinds = cells.separator == ',' && !is_chosen && !(has_header_ && cells.fits(width_)) &&
                                   has_inner_comma(cells.text) && trimmed(cells.text).find(' ') != absent;
        if (has_two_kinds) doubt_comma(cells);
        // Chosen columns may be followed by anything, but a number beyond the header shows that the cells have shifted.
        const bool has_shifted = has_header_ && separator_ != any_blanks &&
                                 to_number(cells.cell(width_), decimal_mark()) && columns_.back() >= dimension();
        if (is_chosen ? has_shifted : !cells.fits(width_)) {
            cells.reject(std::to_string(cells.cells.size()) + " values, where line " + std::to_string(first_line_) +
                         " has " + std::to_string(width_));
        }
        if (cells.cells.size() > dimension()) check_is_no_total(cells);
        for (const std::size_t column : columns_) {
            const std::optional<double> value = to_number(cells.cell(column), decimal_mark());
            if (!value) reject_cell(cells, column);
            coordinates.push_back(*value);
        }
        if (may_be_numbered_) follow_first_column(cells);
    }

    /// A spreadsheet's row of sums would pass for a point with a name.
    static void check_is_no_total(const row& cells) {
        static const fields labels{"total", "totals", "grand total", "subtotal", "sum"};
        const auto first =
            std::find_if(cells.cells.begin(), cells.cells.end(), [](auto cell) { return !cell.empty(); });
        if (is_digit(first->front()) || !is_among(labels, lower_case(first->substr(0, first->find(':'))))) return;
        cells.reject("the row " + in_quotes(*first) + " may hold sums. Delete it, or rename it if it is a point");
    }

    [[noreturn]] void reject_cell(const row& cells, std::size_t column) const {
        const std::string_view cell = cells.cell(column);
        if (cell.empty()) cells.reject("a value is missing in column " + std::to_string(column + 1));
        if (has_inner_comma(cell) && !options_.has_decimal_comma) doubt_comma(cells);
        const bool may_be_other = options_.columns.empty() && is_name(cell);
        cells.reject(in_quotes(cell) + " is not a finite number" +
                     (may_be_other ? ". If its column is not a coordinate, choose with --columns" : ""));
    }

    [[noreturn]] static void doubt_comma(const row& cells) {
        cells.reject("a comma in " + in_quotes(cells.text) +
                     " may part values, mark decimals or group digits. If it marks decimals, pass --decimal-comma");
    }

    table_options options_;
    column_list columns_;
    char separator_;
    std::size_t first_line_, width_;
    bool has_header_, may_be_numbered_ = false, may_be_aligned_ = false;
    std::size_t numbered_rows_ = 0, last_number_ = 0;
    std::vector<bool> first_gaps_;  // which cells of the first point are empty, if it has tab gaps and no header
};

}  // namespace spheres
