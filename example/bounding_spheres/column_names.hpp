// Tells from the names in a table's header which columns are coordinates.
#pragma once

#include "row.hpp"
#include "text.hpp"

#include <map>
#include <utility>

namespace spheres {

using column_list = std::vector<std::size_t>;  // from 0

/// A name has a letter before any digit, so that a damaged first point does not pass for a header.
inline bool is_name(std::string_view cell) {
    if (starts_with_cell_error(cell)) return false;
    const std::string name = lower_case(cell);
    const std::size_t digit = name.find_first_of("0123456789");
    if (digit != absent) return name.find_first_of("abcdefghijklmnopqrstuvwxyz") < digit;
    return !is_among(fields{"nan", "-nan", "inf", "-inf", "infinity", "-infinity", "n/a", "na"}, name);
}

class column_names {
public:
    explicit column_names(const row& header) : where_{header.number, {}} {
        for (const std::string_view cell : header.cells) {
            const std::size_t unit = cell.find_first_of("([");
            if (unit == 0 && header.separator == any_blanks && !names_.empty()) continue;  // as in `x [m] y [m]`
            written_.emplace_back(cell);
            names_.push_back(as_words(cell.substr(0, unit == 0 ? absent : unit)));
        }
        static const fields joining = words_of("and are as for from in is of the with");
        const auto joins = [](const std::string& name) { return is_among(joining, name); };
        const bool is_sentence = header.separator == any_blanks && std::any_of(names_.begin(), names_.end(), joins);
        if (!is_sentence) find_axes();
    }

    std::size_t size() const { return names_.size(); }

    /// Each set of columns whose names differ only in x, y and perhaps z, such as `pos_x` and `pos_y`. The best is
    /// first.
    const std::vector<column_list>& axes() const { return axes_; }

    /// The coordinates. It refuses where the names leave a doubt.
    column_list choose(bool starts_with_xyz) const {
        column_list all(starts_with_xyz ? std::min<std::size_t>(size(), 3) : size());
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = i;
        if (axes_.empty()) {
            check_are_alike(all.size());
            return all;
        }
        const column_list& best = axes_[0];
        if (axes_.size() > 1 && rank(axes_[1]) == rank(best)) doubt_between(best[0], axes_[1][0]);
        const std::string fourth = with_axis(best, 'w');
        column_list others;
        for (std::size_t i = 0; i < size(); ++i) {
            if (std::find(best.begin(), best.end(), i) == best.end()) others.push_back(i);
        }
        if (others.empty() || (others.size() == 1 && names_[others[0]] == fourth)) {
            all.resize(size());
            all.back() = size() - 1;
            return all;
        }
        for (const std::size_t i : others) {
            for (const std::size_t axis : best) {
                if (names_[i] == names_[axis]) doubt_between(axis, i);
            }
            // A third axis may go by any name, and a fourth is called w or t.
            const bool is_clear = best.size() == 3 ? names_[i] != fourth && names_[i] != "t" : is_attribute(i);
            if (!is_clear || rank(best) == normals) doubt(i);
        }
        return best;
    }

private:
    enum axes_rank { plain, prefixed, normals };
    static constexpr std::size_t longest_axis_name = 64;

    /// In lower case, with a space between its words: `pointID` and `Point_Id` are both `point id`.
    static std::string as_words(std::string_view name) {
        std::string spaced;
        for (const char c : name) {
            if (c >= 'A' && c <= 'Z' && !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z') spaced += ' ';
            spaced += c;
        }
        std::string result;
        for (const std::string_view word : words_of(spaced, " \t_-.:/'"))
            result += (result.empty() ? "" : " ") + lower_case(word);
        return result;
    }

    void find_axes() {
        std::map<std::string, std::size_t> columns;
        for (std::size_t i = 0; i < size(); ++i) columns.emplace(names_[i], i);
        for (const auto& [name, column] : columns) {
            if (name.size() > longest_axis_name) continue;
            for (std::size_t at = name.find('x'); at != absent; at = name.find('x', at + 1)) {
                column_list found{column};
                for (const char axis : {'y', 'z'}) {
                    const auto other = columns.find(std::string(name).replace(at, 1, 1, axis));
                    if (other == columns.end()) break;
                    found.push_back(other->second);
                }
                if (found.size() > 1) axes_.push_back(found);
            }
        }
        std::sort(axes_.begin(), axes_.end(), [&](const column_list& a, const column_list& b) {
            return std::pair(rank(a), a[0]) < std::pair(rank(b), b[0]);
        });
    }

    /// The name that another axis of this set would have.
    std::string with_axis(const column_list& set, char axis) const {
        std::string name = names_[set[0]];
        *std::mismatch(name.begin(), name.end(), names_[set[1]].begin()).first = axis;
        return name;
    }

    axes_rank rank(const column_list& set) const {
        const std::string rest(trimmed(with_axis(set, ' ')));
        if (rest.empty()) return plain;
        return rest == "n" || rest.find("norm") != absent ? normals : prefixed;
    }

    bool is_attribute(std::size_t column) const {
        static const fields whole =
            words_of("no nr num number # n pt pnt point node vertex row pid fid objectid pointid nx ny nz");
        static const fields words = words_of(
            "id ids idx index unnamed name label class classification category cluster group code description comment "
            "note "
            "intensity reflectance rgb rgba color colour normal normals time timestamp date");
        const std::string& name = names_[column];
        const fields parts = words_of(name);
        if (parts.empty() || is_among(whole, name) || is_colour(name)) return true;
        return is_among(words, parts.front()) || is_among(words, parts.back()) ||
               (parts.size() == 2 && is_among(whole, parts[0]) && is_among(whole, parts[1]));
    }

    /// A table of nothing but colours holds points in a colour space.
    bool is_colour(const std::string& name) const {
        for (const fields& set : {fields{"r", "g", "b"}, fields{"red", "green", "blue"}}) {
            const auto is_here = [&](std::string_view each) { return is_among(names_, each); };
            if (is_among(set, name) && std::all_of(set.begin(), set.end(), is_here)) return size() > 4;
        }
        return false;
    }

    /// Without x and y, the first `count` columns are coordinates, unless their names show that they differ in kind.
    void check_are_alike(std::size_t count) const {
        static const fields directions = words_of(
            "x y z u v w e n h east easting north northing up elev elevation height alt altitude depth lat latitude "
            "lon "
            "long lng longitude");
        std::vector<std::string> kinds;
        std::map<std::string, std::size_t> sizes;
        for (std::size_t i = 0; i < count; ++i) {
            const std::string& name = names_[i];
            const bool is_direction = is_among(directions, name);
            if (!is_direction && is_attribute(i)) doubt(i);
            // Numbered names, such as x1 and x2, are of one kind. Single letters, as in `a b c d e`, tell nothing.
            const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
            kinds.push_back(is_direction ? " " : stem);
            if (name.size() > 1) ++sizes[kinds.back()];
        }
        for (const auto& [kind, members] : sizes) {
            for (std::size_t i = 0; members > 1 && i < count; ++i) {
                if (kinds[i] != kind) doubt(i);
            }
        }
    }

    [[noreturn]] void doubt(std::size_t column) const {
        where_.reject("the column " + in_quotes(written_[column]) + " may not be a coordinate. Choose with --columns");
    }

    [[noreturn]] void doubt_between(std::size_t one, std::size_t other) const {
        where_.reject("the columns " + in_quotes(written_[one]) + " and " + in_quotes(written_[other]) +
                      " may both be the same coordinate. Choose with --columns");
    }

    line where_;
    std::vector<std::string> written_, names_;
    std::vector<column_list> axes_;
};

}  // namespace spheres
