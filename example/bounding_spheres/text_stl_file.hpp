// Reads the triangles of a text STL file. Assimp, and Open3D through it, would round their coordinates to float.
#pragma once

#include "input.hpp"
#include "shape.hpp"
#include "text.hpp"

namespace spheres {

inline shape read_text_stl_file(input& file) {
    static const fields others = words_of("solid facet outer endloop endfacet endsolid end color");
    shape mesh{3, {}, {}};
    std::vector<std::size_t> polygon;
    bool is_closed = false;
    while (const std::optional<line> where = file.next_statement()) {
        const fields words = words_of(where->text);
        const std::string keyword = lower_case(words[0]);
        is_closed = keyword == "endsolid" || (keyword == "end" && words.size() > 1 && lower_case(words[1]) == "solid");
        if (keyword == "vertex") {
            if (words.size() != 4) where->reject("a vertex needs 3 values");
            polygon.push_back(mesh.point_count());
            for (std::size_t i = 1; i < 4; ++i) mesh.coordinates.push_back(read_number(*where, words[i]));
        } else if (!is_among(others, keyword)) {
            where->reject(in_quotes(words[0]) + " is not an STL statement");
        } else if (words.size() > 5 && keyword != "solid" && !is_closed) {
            where->reject("each STL statement needs a line of its own");
        } else if (!polygon.empty()) {
            if (polygon.size() < 3) where->reject("a facet needs 3 vertices");
            mesh.add_polygon(polygon);
            polygon.clear();
        }
    }
    if (!is_closed) throw std::runtime_error("the STL file is cut short: it does not end with `endsolid`");
    return mesh;
}

}  // namespace spheres
