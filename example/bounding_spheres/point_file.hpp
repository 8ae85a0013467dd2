// Reads a table with a point on each line, in one pass. Titles, a header and a count line may stand above the points.
// The count line is `count dimension`, or a count alone, which may come again above each block of points as in PTS.
#pragma once

#include "input.hpp"
#include "shape.hpp"
#include "table_heading.hpp"

#include <utility>

namespace spheres {

class point_file_reader {
public:
    point_file_reader(input& file, table_options options) : file_(file), options_(std::move(options)) {}

    shape read() {
        while (const std::optional<line> next = next_row()) {
            if (layout_) {
                read_among_points(*next);
            } else {
                read_above_points(*next);
            }
        }
        if (!layout_) end_without_points();
        if (may_be_count_) settle_first_point();
        if (count_line_) check_count();
        if (layout_) layout_->check_after_last_point();
        return std::move(cloud_);
    }

private:
    static std::size_t comment_mark_length(std::string_view text) {
        if (starts_with(text, "//")) return 2;
        return starts_with(text, "%") || (starts_with(text, "#") && !starts_with_cell_error(text)) ? 1 : 0;
    }

    /// A row is a line, or several if a cell in quotes holds line ends.
    std::optional<line> next_row() {
        const std::optional<line> first = file_.next_line();
        if (!first || !has_open_quote(first->text) || comment_mark_length(trimmed(first->text)) != 0) return first;
        joined_ = first->text;
        for (bool is_open = true; is_open;) {
            const std::optional<line> next = file_.next_line();
            if (!next || joined_.size() > max_line_length) first->reject("a quote is not closed");
            joined_.append(" ").append(next->text);
            is_open = has_open_quote('"' + std::string(next->text));
        }
        return line{first->number, joined_};
    }

    void read_above_points(const line& where) {
        const std::string_view text = trimmed(where.text);
        if (const std::size_t mark = comment_mark_length(text); mark != 0) return heading_.read_comment(where, mark);
        const row cells = heading_.split(where);
        if (cells.cells.empty()) return;
        if (is_among(fields{"OFF", "COFF", "NOFF"}, text)) where.reject("`OFF` must be the first line of an OFF file");

        const bool follows_empty_block = is_in_blocks() && count_line_->cells[0] == "0" && options_.starts_with_xyz;
        if ((!count_line_ || follows_empty_block) && options_.has_count_line.value_or(true) && is_count(cells) &&
            !heading_.is_sparse_point(where)) {
            keep_count_line(cells);
            if (is_in_blocks()) heading_.allow_title_in(where.number + 1);
        } else if (!heading_.takes(where)) {
            start_points(where);
        }
    }

    void keep_count_line(const row& cells) {
        count_text_ = cells.text;
        count_line_ = row({cells.number, count_text_}, cells.separator).without_tab_gaps();
    }

    bool is_count(const row& cells) const {
        const fields values = options_.has_tab_cells.value_or(false) ? cells.cells : cells.without_tab_gaps().cells;
        return values.size() <= 2 &&
               std::all_of(values.begin(), values.end(), [](auto value) { return consists_of(value, "0123456789"); });
    }

    void start_points(const line& where) {
        const auto [header, cells] = heading_.match_header(where);
        const std::size_t width = cells.without_tab_gaps().cells.size();
        // A year or some other number may be the title above a header.
        if (is_in_blocks() && header && count_line_->number < header->cells.number && !options_.has_count_line &&
            !options_.starts_with_xyz)
            count_line_.reset();
        if (count_line_ && !is_count_above(width)) {
            read_count_line_as_point();
        } else {
            if (options_.has_count_line.value_or(false) && !count_line_)
                where.reject(in_quotes(where.text) + " is not a `count` or `count dimension` line");
            // A count line that declares the dimension leaves no further columns.
            if (count_line_ && count_line_->cells.size() == 2 && to_count(count_line_->cells[1]) == width)
                options_.starts_with_xyz = false;
            set_layout(where);
            if (is_in_blocks() && !header && options_.columns.empty() && cloud_.dimension > 3) {
                where.reject(
                    "under a count alone, the columns after the third may not be coordinates. Pass --format pts, or "
                    "choose with --columns");
            }
        }
        read_among_points(where);
    }

    void set_layout(const line& first_point) {
        heading_.check_above(first_point);
        layout_ = heading_.lay_out(first_point);
        cloud_.dimension = layout_->dimension();
        if (cloud_.dimension <= max_dimension) return;
        first_point.reject(std::to_string(cloud_.dimension) + " coordinates are more than the limit of " +
                           std::to_string(max_dimension) +
                           ". If only some columns are coordinates, choose them with --columns");
    }

    void read_count_line_as_point() {
        const line point = *count_line_;
        count_line_.reset();
        set_layout(point);
        read_among_points(point);
    }

    /// Whether the row that looks like a count line is one, now that the points under it have `width` values.
    bool is_count_above(std::size_t width) {
        const row& count = *count_line_;
        if (options_.has_count_line || count.cells.size() != width) return true;
        if (width == 1 || count.cells[1] != "2") return false;
        if (heading_.last_names() != nullptr && heading_.last_names()->number > count.number) return true;
        may_be_count_ = count;
        return false;
    }

    bool is_in_blocks() const { return count_line_ && count_line_->cells.size() == 1; }

    void read_among_points(const line& where) {
        if (comment_mark_length(trimmed(where.text)) != 0) return layout_->check_comment(where);
        const row cells = layout_->split(where);
        if (cells.cells.empty()) return;
        if (is_in_blocks() && layout_->width() > 1 && cells.cells.size() == 1 && is_count(cells)) {
            check_count();
            keep_count_line(cells);
            block_start_ = cloud_.point_count();
            return;
        }
        // The scans in one PTS file may differ in their further columns.
        if (block_start_ != 0 && block_start_ == cloud_.point_count() && !heading_.match_header(where).first) {
            table_layout next = heading_.lay_out(where);
            layout_->check_after_last_point();
            if (next.dimension() == cloud_.dimension) layout_ = std::move(next);
        }
        layout_->read_point(cells, cloud_.coordinates);
    }

    void end_without_points() {
        heading_.check_without_points();
        if (!count_line_ || options_.has_count_line) return;
        const fields& values = count_line_->cells;
        if (values.size() == 1 ? options_.starts_with_xyz : values[0] == "0" && values[1] != "0") return;
        read_count_line_as_point();
    }

    /// Only above points in the plane can `count 2` be taken for one of them.
    void settle_first_point() {
        const std::size_t others = cloud_.point_count() - 1;
        const bool count_fits = may_be_count_->cells[0] == std::to_string(others);
        const row* const names = heading_.last_names();
        const bool is_under_names = names != nullptr && names->without_tab_gaps().cells.size() == 2;
        if (is_under_names && !count_fits) return;
        // Only among a few points with whole coordinates does the count fit by chance.
        const auto has_fraction = [](double value) { return value != std::floor(value); };
        const bool is_no_chance =
            others >= 100 || std::any_of(cloud_.coordinates.begin(), cloud_.coordinates.end(), has_fraction);
        if (!count_fits || !is_no_chance || is_under_names) {
            may_be_count_->reject(in_quotes(trimmed(may_be_count_->text)) +
                                  " may be a point, or a `count dimension` line above " + std::to_string(others) +
                                  " points. Pass --no-count-line or --count-line");
        }
        cloud_.coordinates.erase(cloud_.coordinates.begin(),
                                 cloud_.coordinates.begin() + static_cast<std::ptrdiff_t>(cloud_.dimension));
    }

    void check_count() const {
        const fields& values = count_line_->cells;
        const std::size_t count = cloud_.point_count() - block_start_;
        const std::optional<std::size_t> dimension = to_count(values.back());
        const bool dimension_fits =
            values.size() == 1 || !layout_ || dimension == cloud_.dimension || dimension == layout_->width();
        if (to_count(values[0]) == count && dimension_fits) return;
        count_line_->reject(in_quotes(trimmed(count_line_->text)) + " reads as " +
                            (values.size() == 1 ? "a count" : "`count dimension`") + ", but " + std::to_string(count) +
                            " points of dimension " + std::to_string(cloud_.dimension) + " follow");
    }

    input& file_;
    table_options options_;
    table_heading heading_{options_};
    std::string joined_, count_text_;
    std::optional<row> count_line_, may_be_count_;
    std::optional<table_layout> layout_;  // from the first point on
    std::size_t block_start_ = 0;
    shape cloud_;
};

inline shape read_point_file(input& file, const table_options& options) {
    return point_file_reader(file, options).read();
}

}  // namespace spheres
