// Reads the vertices and faces of a Wavefront OBJ file. A polygon becomes a fan of triangles.
#pragma once

#include "shape.hpp"
#include "text.hpp"

#include <charconv>

namespace spheres {

/// Statements that do not move a vertex or make a face.
inline bool is_other_obj_statement(std::string_view keyword) {
    static const fields others = split(
        "vt vn vp p l o g s mg usemtl mtllib usemap maplib cstype deg bmat step curv curv2 surf parm trim hole scrv sp "
        "end con bevel c_interp d_interp lod shadow_obj trace_obj ctech stech",
        blanks);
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

/// The words of the statement that starts at `at`, which moves on over any lines that continue it.
inline fields read_statement(const std::vector<line>& lines, std::size_t& at) {
    fields words;
    for (;; ++at) {
        const std::string_view text = lines[at].text;
        const bool continues = text.back() == '\\';
        const fields more = split(text.substr(0, text.size() - (continues ? 1 : 0)), blanks);
        words.insert(words.end(), more.begin(), more.end());
        if (!continues || at + 1 == lines.size()) return words;
    }
}

inline shape read_obj_file(std::string_view file) {
    shape mesh{3, {}, {}};
    line highest_at{};  // a face may name a vertex that comes later
    std::size_t highest = 0;
    const std::vector<line> lines = lines_of(file);
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const line& where = lines[at];
        const fields words = read_statement(lines, at);
        if (words.empty() || is_other_obj_statement(words[0])) continue;
        if (words[0] != "v" && words[0] != "f") where.reject(in_quotes(words[0]) + " is not an OBJ statement");
        if (words.size() < 4) where.reject(in_quotes(words[0]) + " needs at least three values");
        if (words[0] == "v") {  // a weight or a colour may follow
            for (std::size_t i = 1; i < 4; ++i) mesh.coordinates.push_back(read_number(where, words[i]));
            continue;
        }
        for (std::size_t last = 3; last < words.size(); ++last) {
            for (const std::size_t i : {std::size_t{1}, last - 1, last}) {
                mesh.corners.push_back(read_corner(where, words[i], mesh.point_count()));
                if (mesh.corners.back() >= highest) highest_at = where;
                highest = std::max(highest, mesh.corners.back() + 1);
            }
        }
    }
    if (highest > mesh.point_count()) {
        highest_at.reject("there is no vertex " + std::to_string(highest) + ", as the file has only " +
                          std::to_string(mesh.point_count()));
    }
    return mesh;
}

}  // namespace spheres
