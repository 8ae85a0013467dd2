// Reads the vertices and faces of an OFF file, with or without normals, colours and texture coordinates. The readers of
// Assimp and OpenMesh round its coordinates to float, and Open3D's refuses a file without faces.
#pragma once

#include "input.hpp"
#include "shape.hpp"
#include "text.hpp"

namespace spheres {

/// The length of the keyword `[ST][C][N][4][n]OFF` that opens the text, or 0. Some writers put no space after it.
inline std::size_t off_keyword_length(std::string_view text) {
    const std::string start = lower_case(text.substr(0, 12));
    const std::size_t at = start.find_first_not_of("stcn4");
    if (at == absent || start.compare(at, 3, "off") != 0) return 0;
    const std::string rest = lower_case(trimmed(text.substr(at + 3)));
    return rest.empty() || consists_of(rest, "0123456789 \t") || starts_with(rest, "binary") ? at + 3 : 0;
}

struct off_header {
    std::size_t dimension = 3, vertices = 0, faces = 0, edges = 0;
};

inline off_header read_off_header(input& file) {
    const auto next = [&] {
        const std::optional<line> found = file.next_statement();
        if (!found) throw std::runtime_error("the OFF file is cut short: it has no counts of vertices and faces");
        return *found;
    };
    line where = next();
    const std::string keyword(where.text.substr(0, off_keyword_length(where.text)));  // it is optional
    where.text = trimmed(where.text.substr(keyword.size()));
    if (starts_with(lower_case(where.text), "binary") || keyword.find('4') != absent)
        where.reject("OFF is not read in binary or with homogeneous coordinates. Save it as plain OFF or as PLY");

    off_header header;
    if (where.text.empty()) where = next();
    if (keyword.find("nOFF") != absent) {
        const std::string_view word = words_of(where.text)[0];
        header.dimension = read_count(where, word);
        if (header.dimension == 0 || header.dimension > max_dimension)
            where.reject("the dimension must be from 1 to the limit of " + std::to_string(max_dimension));
        where.text.remove_prefix(word.size());
        if (where.text.empty()) where = next();
    }
    const fields counts = words_of(where.text);
    if (counts.size() < 2 || counts.size() > 3 || !to_count(counts[0]))
        where.reject(in_quotes(where.text) + " is not the `vertices faces edges` line of an OFF file");
    header.vertices = read_count(where, counts[0]);
    header.faces = read_count(where, counts[1]);
    if (counts.size() == 3) header.edges = read_count(where, counts[2]);
    return header;
}

/// A face is the number of its corners, then their vertices from 0, and then perhaps a colour.
inline std::vector<std::size_t> read_off_face(const line& where, std::size_t vertices) {
    const fields words = words_of(where.text);
    const std::size_t count = read_count(where, words[0]);
    if (count >= words.size()) where.reject("the face lists fewer than its " + std::to_string(count) + " corners");
    std::vector<std::size_t> polygon;
    for (std::size_t i = 1; i <= count; ++i) {
        polygon.push_back(read_count(where, words[i]));
        if (polygon.back() >= vertices) {
            where.reject("there is no vertex " + std::to_string(polygon.back()) + ", as the file has only " +
                         std::to_string(vertices) + ", counted from 0");
        }
    }
    return polygon;
}

inline shape read_off_file(input& file) {
    const off_header header = read_off_header(file);
    const std::string declared = "the " + std::to_string(header.vertices) + " vertices and " +
                                 std::to_string(header.faces) + " faces that its header declares";
    const auto next = [&] {
        const std::optional<line> found = file.next_statement();
        if (!found) throw std::runtime_error("the OFF file is cut short: it has fewer than " + declared);
        return *found;
    };
    shape mesh{header.dimension, {}, {}};
    for (std::size_t vertex = 0; vertex < header.vertices; ++vertex) {
        const line where = next();
        const fields words = words_of(where.text);
        if (words.size() < mesh.dimension) where.reject("a vertex needs " + std::to_string(mesh.dimension) + " values");
        for (std::size_t i = 0; i < mesh.dimension; ++i) mesh.coordinates.push_back(read_number(where, words[i]));
    }
    for (std::size_t face = 0; face < header.faces; ++face) mesh.add_polygon(read_off_face(next(), header.vertices));
    for (std::size_t edge = 0; const std::optional<line> more = file.next_statement(); ++edge) {
        if (edge == header.edges || words_of(more->text).size() != 2)
            more->reject("the file goes on after " + declared);
    }
    return mesh;
}

}  // namespace spheres
