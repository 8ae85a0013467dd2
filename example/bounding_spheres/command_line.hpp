#pragma once

#include "read_shape.hpp"
#include "text.hpp"

namespace spheres {

inline constexpr const char* usage = R"(usage: bounding_spheres [OPTION...] FILE

Prints the centre and the radius of the smallest ball around the points of FILE, or of standard input for -.
FILE is an OBJ, OFF, PLY or STL, or a table with a point on each line, such as XYZ, PTS, CSV or TSV.
A point has 1 to 16 coordinates, and a line of text at most 1048576 bytes.

  --group N          a ball for every N points, or N triangles of a mesh; the last group may be smaller
  --device           compute on the default OpenCL device, and not on the host
  --format NAME      FILE is obj, off, ply, stl, xyz, pts, tsv or table, whatever its name
  --obj              the same as --format obj
  --columns 2,3,4    the columns that hold the coordinates, counted from 1
  --decimal-comma    1,5 is one and a half
  --count-line       the first numbers are `count` or `count dimension`
  --no-count-line    they are a point
  --tab-cells        every tab ends a cell, so a cell may be empty
  --no-tab-cells     tabs only align the values
)";

struct command {
    std::string path;
    std::size_t group = 0;  // or one ball for all
    bool wants_help = false, uses_device = false;
    read_options reading;
};

inline std::size_t read_positive(const std::string& option, std::string_view text) {
    const std::size_t value = to_count(trimmed(text)).value_or(0);
    if (value == 0) throw std::invalid_argument(option + " takes whole numbers from 1 up, and not " + in_quotes(text));
    return value;
}

inline std::vector<std::size_t> read_columns(const std::string& option, std::string_view text) {
    std::vector<std::size_t> columns;
    for (; !text.empty(); text.remove_prefix(std::min(text.find(','), text.size() - 1) + 1))
        columns.push_back(read_positive(option, text.substr(0, text.find(','))) - 1);
    return columns;
}

inline command read_command(const std::vector<std::string>& words) {
    command given;
    table_options& table = given.reading.table;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string& option = *word;
        const auto value = [&]() -> std::string_view {
            if (++word == words.end() || word->empty()) throw std::invalid_argument(option + " needs a value");
            return *word;
        };
        if (option == "--help" || option == "-h") {
            given.wants_help = true;
        } else if (option == "--group") {
            given.group = read_positive(option, value());
        } else if (option == "--columns") {
            for (const std::size_t column : read_columns(option, value())) table.columns.push_back(column);
        } else if (option == "--device") {
            given.uses_device = true;
        } else if (option == "--format") {
            const std::string_view name = value();
            given.reading.format = format_named(name);
            if (!given.reading.format)
                throw std::invalid_argument("no format is called " + in_quotes(name) + ". See --help");
        } else if (option == "--obj") {
            given.reading.format = file_format::obj;
        } else if (option == "--tab-cells" || option == "--no-tab-cells") {
            table.has_tab_cells = option == "--tab-cells";
        } else if (option == "--decimal-comma") {
            table.has_decimal_comma = true;
        } else if (option == "--count-line" || option == "--no-count-line") {
            table.has_count_line = option == "--count-line";
        } else if ((option.size() > 1 && option[0] == '-') || !given.path.empty()) {
            throw std::invalid_argument("did not expect " + in_quotes(option) + ". See --help");
        } else {
            given.path = option;
        }
    }
    if (given.path.empty() && !given.wants_help) throw std::invalid_argument("name a file. See --help");
    if (table.columns.size() > max_dimension)
        throw std::invalid_argument("--columns names more than the limit of " + std::to_string(max_dimension) +
                                    " coordinates");
    given.reading.needs_triangles = given.group != 0;
    return given;
}

}  // namespace spheres
