#include "read_shape.hpp"

#include "library_formats.hpp"
#include "obj_file.hpp"
#include "off_file.hpp"
#include "point_file.hpp"
#include "text_stl_file.hpp"

#include <memory>

namespace spheres {
namespace {

/// A binary STL file may start with `solid` too, but a count below 2^24 or an attribute puts a zero byte near its
/// start.
bool is_binary(std::string_view start) { return start.find('\0') != absent; }

bool is_utf16(std::string_view start) { return starts_with(start, "\xFF\xFE") || starts_with(start, "\xFE\xFF"); }

/// The format that the file's first statement declares.
std::optional<file_format> declared_format(std::string_view start) {
    input text(start.substr(0, start.find('\0')));
    const std::optional<line> first = text.next_statement();
    if (!first) return std::nullopt;
    const std::string statement = lower_case(first->text);
    const std::optional<line> second = text.next_statement();
    const std::string next = second ? lower_case(second->text) : "";
    if (statement == "ply" && (starts_with(next, "format") || starts_with(next, "comment"))) return file_format::ply;
    if (off_keyword_length(statement) != 0) return file_format::off;
    if (starts_with(statement, "solid") && starts_with(next, "facet")) return file_format::stl;
    return std::nullopt;
}

file_format format_of(const std::string& path, std::string_view start) {
    const std::size_t dot = path.rfind('.');
    const std::optional<file_format> named = dot == absent ? std::nullopt : format_named(path.substr(dot + 1));
    if (named == file_format::stl && is_binary(start)) return *named;  // its header may hold any text
    if (const std::optional<file_format> declared = declared_format(start)) return *declared;
    if (named || !is_binary(start) || is_utf16(start)) return named.value_or(file_format::table);
    throw std::runtime_error(
        "the file is binary or UTF-16. Save it as UTF-8 text, or pass --format stl if it is a binary STL");
}

shape read_as(file_format format, input& file, const read_options& options) {
    table_options table = options.table;
    table.is_tsv = format == file_format::tsv;
    table.starts_with_xyz = format == file_format::xyz;
    switch (format) {
        case file_format::obj:
            return read_obj_file(file);
        case file_format::off:
            return read_off_file(file);
        case file_format::ply:
            return read_ply_file(file, options.needs_triangles);
        case file_format::stl:
            return is_binary(file.ahead()) && !is_utf16(file.ahead()) ? read_binary_stl_file(file)
                                                                      : read_text_stl_file(file);
        default:
            return read_point_file(file, table);
    }
}

}  // namespace

std::optional<file_format> format_named(std::string_view name) {
    const std::string lower = lower_case(name);
    if (lower == "table") return file_format::table;
    if (lower == "tsv") return file_format::tsv;
    if (lower == "obj") return file_format::obj;
    if (lower == "ply") return file_format::ply;
    if (lower == "stl") return file_format::stl;
    if (is_among(words_of("off coff noff cnoff"), lower)) return file_format::off;
    if (is_among(words_of("xyz pts asc xyzi xyzn xyzrgb xyzrgba xyzrgbn"), lower)) return file_format::xyz;
    return std::nullopt;
}

shape read_shape(const std::string& path, const read_options& options) {
    const auto close = [](std::FILE* opened) { std::fclose(opened); };
    const std::unique_ptr<std::FILE, decltype(close)> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"),
                                                             close);
    if (path != "-" && opened == nullptr) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
    input file(path == "-" ? stdin : opened.get());
    if (file.ahead().empty()) throw std::runtime_error(path + " has no points");

    shape found = read_as(options.format ? *options.format : format_of(path, file.ahead()), file, options);
    if (found.point_count() == 0) throw std::runtime_error(path + " has no points");
    const auto& values = found.coordinates;
    const auto bad = std::find_if_not(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
    if (bad != values.end()) {
        const std::size_t point = static_cast<std::size_t>(bad - values.begin()) / found.dimension;
        throw std::runtime_error("vertex " + std::to_string(point) + ", counted from 0, is not finite");
    }
    return found;
}

}  // namespace spheres
