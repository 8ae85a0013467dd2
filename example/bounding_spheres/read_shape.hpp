// Reads a file of any of the formats that bounding_spheres knows.
#pragma once

#include "shape.hpp"
#include "table_options.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace spheres {

enum class file_format { table, tsv, xyz, obj, off, ply, stl };

struct read_options {
    std::optional<file_format> format;  // or the one that the file's first bytes or its extension show
    table_options table;
    bool needs_triangles = true;
};

/// The format with this name or extension, in any letter case.
std::optional<file_format> format_named(std::string_view name);

/// Reads the file, or standard input for `-`. The shape has at least one point, and all its coordinates are finite.
/// Throws `std::runtime_error`, with the cause, for a file that is damaged, ambiguous or beyond a limit.
shape read_shape(const std::string& path, const read_options& options);

}  // namespace spheres
