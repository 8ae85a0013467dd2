#pragma once

#include "point_file.hpp"
#include "text.hpp"

#include <charconv>

namespace spheres {

inline constexpr const char* usage = R"(usage: bounding_spheres [OPTION...] FILE

Prints the centre and the radius of the smallest ball around the points of FILE, or of standard input for -.
FILE is a Wavefront OBJ, or has a point of 1 to 16 coordinates on each line.

  --group N          a ball for every N points, or N triangles of a mesh; the last group may be smaller
  --device           compute on the default OpenCL device, and not on the host
  --obj              FILE is an OBJ, whatever its name
  --columns 2,3,4    the columns that hold the coordinates, counted from 1
  --decimal-comma    1,5 is one and a half
  --count-line       the first numbers are `count dimension`
  --no-count-line    they are a point
)";

struct command {
    std::string path;
    std::size_t group = 0;  // or one ball for all
    bool wants_help = false, uses_device = false, is_obj = false;
    point_file_options format;
};

inline std::size_t read_positive(const std::string& option, std::string_view text) {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value == 0)
        throw std::invalid_argument(option + " takes whole numbers from 1 up, and not " + in_quotes(text));
    return value;
}

inline command read_command(const std::vector<std::string>& words) {
    command given;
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
            for (const auto column : split(value(), ","))
                given.format.columns.push_back(read_positive(option, column) - 1);
        } else if (option == "--device") {
            given.uses_device = true;
        } else if (option == "--obj") {
            given.is_obj = true;
        } else if (option == "--decimal-comma") {
            given.format.has_decimal_comma = true;
        } else if (option == "--count-line" || option == "--no-count-line") {
            given.format.has_count_line = option == "--count-line";
        } else if ((option.size() > 1 && option[0] == '-') || !given.path.empty()) {
            throw std::invalid_argument("did not expect " + in_quotes(option) + ". See --help");
        } else {
            given.path = option;
        }
    }
    if (given.path.empty() && !given.wants_help) throw std::invalid_argument("name a file. See --help");
    const std::size_t dot = given.path.rfind('.');
    given.is_obj = given.is_obj || (dot != absent && lower_case(given.path.substr(dot)) == ".obj");
    return given;
}

}  // namespace spheres
