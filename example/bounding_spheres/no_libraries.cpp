// Takes the place of the readers that need Open3D and Assimp, in a build that lacks either.
#include "library_formats.hpp"

namespace spheres {
namespace {

[[noreturn]] void ask_for_libraries(const std::string& format) {
    throw std::runtime_error("this build cannot read " + format +
                             ". Install Open3D and Assimp (libopen3d-dev and libassimp-dev on Debian and Ubuntu), run "
                             "CMake again and rebuild");
}

}  // namespace

shape read_ply_file(input& /*file*/, bool /*needs_triangles*/) { ask_for_libraries("PLY"); }
shape read_binary_stl_file(input& /*file*/) { ask_for_libraries("binary STL"); }

}  // namespace spheres
