#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace spheres {

/// What the user or the file's name says about a table of points. What is left open is taken from the file.
struct table_options {
    bool has_decimal_comma = false;
    std::optional<bool> has_count_line;
    std::vector<std::size_t> columns;  // from 0
    std::optional<bool> has_tab_cells;
    bool is_tsv = false;
    bool starts_with_xyz = false;  // as XYZ and PTS do, whose further columns are not coordinates
};

}  // namespace spheres
