// Reads the vertices and faces of a Wavefront OBJ file. A polygon becomes a fan of triangles.
#pragma once

#include "input.hpp"
#include "shape.hpp"
#include "text.hpp"

#include <charconv>

namespace spheres {

/// Statements that do not move a vertex or make a face.
inline bool is_other_obj_statement(std::string_view keyword) {
    static const fields others = words_of(
        "vt vn vp p l o g s mg usemtl mtllib usemap maplib cstype deg bmat step curv curv2 surf parm trim hole scrv sp "
        "end con bevel c_interp d_interp lod shadow_obj trace_obj ctech stech");
    return is_among(others, keyword);
}

/// A corner is `vertex/texture/normal`. A negative vertex counts back from the latest.
inline std::size_t read_corner(const line& where, std::string_view field, std::size_t vertices_so_far) {
    const std::string_view vertex = field.substr(0, field.find('/'));
    long long number = 0;
    const auto [end, error] = std::from_chars(vertex.data(), vertex.data() + vertex.size(), number);
    if (number < 0) number += static_cast<long long>(vertices_so_far) + 1;
    if (error != std::errc{} || end != vertex.data() + vertex.size() || number < 1)
        where.reject(in_quotes(field) + " names no vertex");
    return static_cast<std::size_t>(number - 1);
}

/// The statement that starts at `first`, joined with any lines that continue it.
inline std::string read_statement(const line& first, input& file) {
    std::string statement(without_comment(first.text));
    while (!statement.empty() && statement.back() == '\\') {
        statement.back() = ' ';
        if (const std::optional<line> next = file.next_statement()) statement += next->text;
        check_length({first.number, statement});
    }
    return statement;
}

inline shape read_obj_file(input& file) {
    shape mesh{3, {}, {}};
    line highest_at{};  // a face may name a vertex that comes later
    std::size_t highest = 0;
    while (const std::optional<line> first = file.next_statement()) {
        const std::string statement = read_statement(*first, file);
        const line where{first->number, {}};
        const fields words = words_of(statement);
        if (words.empty()) continue;
        const std::string keyword = lower_case(words[0]);
        if (keyword != "v" && keyword != "f") {
            if (is_other_obj_statement(keyword)) continue;
            where.reject(in_quotes(words[0]) + " is not an OBJ statement");
        }
        if (words.size() < 4) where.reject(in_quotes(words[0]) + " needs at least three values");
        if (keyword == "v") {  // a weight or a colour may follow
            for (std::size_t i = 1; i < 4; ++i) mesh.coordinates.push_back(read_number(where, words[i]));
            continue;
        }
        std::vector<std::size_t> polygon;
        for (std::size_t i = 1; i < words.size(); ++i) {
            polygon.push_back(read_corner(where, words[i], mesh.point_count()));
            if (polygon.back() >= highest) highest_at = where;
            highest = std::max(highest, polygon.back() + 1);
        }
        mesh.add_polygon(polygon);
    }
    if (highest > mesh.point_count()) {
        highest_at.reject("there is no vertex " + std::to_string(highest) + ", as the file has only " +
                          std::to_string(mesh.point_count()));
    }
    return mesh;
}

}  // namespace spheres
