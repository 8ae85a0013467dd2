// The formats that Open3D and Assimp read. In a build without them, no_libraries.cpp says what to install.
#pragma once

#include "input.hpp"
#include "shape.hpp"

namespace spheres {

shape read_ply_file(input& file, bool needs_triangles);
shape read_binary_stl_file(input& file);

}  // namespace spheres
