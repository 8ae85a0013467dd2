// The rows above a table's points: titles, a header, a row of units, and a header in a comment.
#pragma once

#include "table_layout.hpp"

#include <deque>
#include <utility>

namespace spheres {

class table_heading {
public:
    explicit table_heading(const table_options& options) : options_(options) {}

    row split(const line& where) const {
        return split_row({where.number, before_comment(where.text)}, options_.has_decimal_comma);
    }

    /// CloudCompare writes `//X Y Z R G B`, and NumPy `# x y z`. In a sentence, x and y do not stand side by side.
    void read_comment(line comment, std::size_t mark_length) {
        if (axes_header_) check_comment_under_header(comment);
        comment.text = trimmed(comment.text).substr(mark_length);
        if (axes_header_ && !axes_header_->is_comment) return;
        const std::size_t label = comment.text.find(": ");
        if (label != absent) comment.text.remove_prefix(label + 2);
        comment.text =
            trimmed(comment.text.substr(std::min(comment.text.find_first_not_of("#%/"), comment.text.size())));
        const column_names names(split(comment));
        if (names.axes().empty()) return;
        const column_list& axes = names.axes()[0];
        if (std::max(axes[0], axes[1]) - std::min(axes[0], axes[1]) == 1)
            axes_header_.emplace(split(keep(comment)), true);
    }

    /// Takes the row as a header or a title, unless it is a point.
    bool takes(const line& where) {
        if (has_only_names(split(where)) && !is_point_under_axes(where) && !is_empty_under_axes(where)) {
            read_header(where);
            return true;
        }
        const table_layout layout = lay_out(where);
        if (layout.is_point(layout.split(where))) return false;
        titles_.push_back(keep(where));
        if (titles_.size() > most_titles) reject_title();
        return true;
    }

    /// The line may hold any title, as the one under the count of a molecule's XYZ file does.
    void allow_title_in(std::size_t line_number) { free_line_ = line_number; }

    /// The latest row of names, if there is one.
    const row* last_names() const { return header_ ? &header_->cells : nullptr; }

    /// Whether the row is a point, although empty cells or a `#` in a cell leave it only one or two values.
    bool is_sparse_point(const line& where) const {
        const auto [header, cells] = match_header(where);
        if ((!header && options_.columns.empty()) || cells.cells.size() + cells.empty_at_end <= 2) return false;
        const table_layout layout = lay_out(where);
        return layout.is_point(layout.split(where));
    }

    /// The header that names the columns of this point, if one does, and the point's cells as that header has them.
    std::pair<std::optional<table_header>, row> match_header(const line& where) const {
        const row own = split(where);
        for (const auto* each : {&axes_header_, &header_}) {
            if (!*each) continue;
            const table_header& header = **each;
            const char separator = header.cells.separator;
            if (separator != any_blanks) {
                for (const std::string_view text : {own.text, where.text}) {
                    const row cells({where.number, text}, separator);
                    if (header.fits(cells) && !header.cells.has_tab_gap()) return {header, cells};
                }
            }
            if (!header.has_axes() && separator != own.separator) continue;
            const table_header aligned(header.cells.without_tab_gaps(), header.is_comment);
            if (aligned.fits(own.without_tab_gaps())) return {aligned, own};
            if (header.fits(own)) return {header, own};
        }
        return {std::nullopt, own};
    }

    table_layout lay_out(const line& first_point) const {
        const auto [header, cells] = match_header(first_point);
        return {options_, header ? &*header : nullptr, cells};
    }

    /// Refuses if a row that was taken may be a damaged point, or if the names belie the first point.
    void check_above(const line& first_point) const {
        if (header_ && header_->cells.number > first_point.number) reject_as_point(header_->cells);
        const auto [header, cells] = match_header(first_point);
        for (const line& title : titles_) {
            if (title.number > first_point.number || !is_title(title, header, cells)) reject_as_point(title);
        }
        if (!header && options_.columns.empty()) check_other_headers(cells.without_tab_gaps());
    }

    /// Where no point follows, a row with numbers in it was meant as one.
    void check_without_points() const {
        if (!titles_.empty()) reject_title();
    }

private:
    /// A longer run of rows that are neither names nor points is taken for damaged points.
    static constexpr std::size_t most_titles = 100;

    /// A copy whose text outlives the input's buffer.
    line keep(const line& where) { return {where.number, kept_.emplace_back(where.text)}; }

    bool has_only_names(const row& cells) const {
        if (options_.columns.empty())
            return std::all_of(cells.cells.begin(), cells.cells.end(), is_name) ||
                   (!axes_header_ && has_axes_by_name(cells));
        const row aligned = cells.without_tab_gaps();
        const auto is_named = [&](std::size_t column) {
            return is_name(cells.cell(column)) && (!cells.cell(column).empty() || is_name(aligned.cell(column)));
        };
        return std::all_of(options_.columns.begin(), options_.columns.end(), is_named);
    }

    /// Other columns may have names such as `2020`.
    static bool has_axes_by_name(const row& cells) {
        const column_names names(cells);
        return !names.axes().empty() && is_name(cells.cells[0]) && cells.separator != any_blanks;
    }

    /// A name such as `pin #1` or `a;b` makes a point look like a header, until it is split as the header was.
    bool is_point_under_axes(const line& where) const {
        if (!axes_header_ || axes_header_->cells.separator == any_blanks) return false;
        const row cells(where, axes_header_->cells.separator);
        const column_list& axes = axes_header_->names.axes()[0];
        return axes_header_->fits(cells) &&
               std::any_of(axes.begin(), axes.end(), [&](std::size_t i) { return !is_name(cells.cell(i)); });
    }

    /// A point with a name and no coordinates is not a row of units.
    bool is_empty_under_axes(const line& where) const {
        if (!axes_header_ || axes_header_->is_comment || axes_header_->cells.separator == any_blanks) return false;
        const row cells(where, axes_header_->cells.separator);
        const column_list& axes = axes_header_->names.axes()[0];
        return options_.columns.empty() && axes_header_->fits(cells) &&
               std::all_of(axes.begin(), axes.end(), [&](std::size_t i) { return cells.cell(i).empty(); });
    }

    void check_comment_under_header(const line& comment) const {
        if (axes_header_->is_comment || !is_point_under_axes(comment)) return;
        table_layout(options_, &*axes_header_, row(comment, axes_header_->cells.separator)).check_comment(comment);
    }

    void read_header(const line& where) {
        if (header_ && !header_->has_axes() && kept_.back().data() == header_->cells.text.data()) kept_.pop_back();
        header_.emplace(split(keep(where)), false);
        // A row of units may follow the names, but it has their separator.
        if (axes_header_ && header_->cells.separator != any_blanks &&
            header_->cells.separator != axes_header_->cells.separator)
            axes_header_.reset();
        if (header_->has_axes()) axes_header_ = header_;
    }

    /// A row with numbers in it is a title only where it cannot be a lost point.
    bool is_title(const line& title, const std::optional<table_header>& header, const row& point) const {
        const row cells = split(title);
        const bool is_like_point = cells.separator == point.separator && cells.fits(point.cells.size());
        if (header && title.number < header->cells.number) return !is_like_point || is_name(cells.cells[0]);
        const auto is_number = [](std::string_view cell) { return to_number(cell).has_value(); };
        const auto numbers = std::count_if(cells.cells.begin(), cells.cells.end(), is_number);
        if (title.number == free_line_) return !is_like_point;
        return !header && titles_.size() == 1 && !is_like_point && is_name(cells.cells[0]) && numbers <= 1 &&
               point.cells.size() > 1;
    }

    /// Throws the fault that the row has as a point.
    [[noreturn]] void reject_as_point(const line& where) const {
        table_layout layout = lay_out(where);
        std::vector<double> ignored;
        layout.read_point(layout.split(where), ignored);
        where.reject(in_quotes(where.text) + " is not a point");
    }

    [[noreturn]] void reject_title() const {
        const std::size_t header_line = axes_header_ ? axes_header_->cells.number : header_ ? header_->cells.number : 0;
        const auto is_under_header = [&](const line& title) {
            return title.number > header_line && title.number != free_line_;
        };
        const auto found = std::find_if(titles_.begin(), titles_.end(), is_under_header);
        reject_as_point(found != titles_.end() ? *found : titles_.front());
    }

    /// Names that do not fit the points may be a title, but not if they show that some column is not a coordinate.
    void check_other_headers(const row& point) const {
        const auto reject = [&](const table_header& header) {
            header.cells.reject("the header has " + std::to_string(header.names.size()) +
                                " columns, and the first point " + std::to_string(point.cells.size()) +
                                (point.separator == ','
                                     ? ". If commas mark decimals, pass --decimal-comma. Otherwise choose"
                                     : ". Choose") +
                                " with --columns");
        };
        if (header_ && header_->cells.separator == point.separator && point.separator != any_blanks &&
            header_->names.size() > 1)
            reject(*header_);
        if (!axes_header_) return;
        const column_list& axes = axes_header_->names.axes()[0];
        const bool is_only_axes = axes.size() == axes_header_->names.size();
        if (options_.starts_with_xyz && axes == column_list{0, 1, 2}) return;
        if (point.cells.size() > std::max<std::size_t>(axes.size(), is_only_axes ? 0 : 3) &&
            (is_only_axes || !axes_header_->is_comment))
            reject(*axes_header_);
    }

    const table_options& options_;
    std::deque<std::string> kept_;
    std::vector<line> titles_;                          // rows that are neither names nor points
    std::optional<table_header> header_, axes_header_;  // the latest, and the latest that names x and y
    std::size_t free_line_ = 0;
};

}  // namespace spheres
