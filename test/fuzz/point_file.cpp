// The readers of bounding_spheres give whole points and triangles of those, or else say what is wrong.
#include "bounding_spheres/point_file.hpp"
#include "bounding_spheres/obj_file.hpp"
#include "bounding_spheres/off_file.hpp"
#include "bounding_spheres/ply_copy.hpp"
#include "bounding_spheres/text_stl_file.hpp"

#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace {

template <class Read>
void check(std::string_view bytes, const Read& read) try {
    spheres::input file(bytes);
    const spheres::shape found = read(file);
    if (found.dimension > spheres::max_dimension || found.corners.size() % 3 != 0) std::abort();
    if (found.coordinates.size() != found.point_count() * found.dimension) std::abort();
    for (const std::size_t corner : found.corners) {
        if (corner >= found.point_count()) std::abort();
    }
} catch (const std::runtime_error& rejection) {
    if (*rejection.what() == '\0') std::abort();
}

void check_table(std::string_view bytes, const spheres::table_options& options) {
    check(bytes, [&](spheres::input& file) { return spheres::read_point_file(file, options); });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    check(bytes, spheres::read_obj_file);
    check(bytes, spheres::read_off_file);
    check(bytes, spheres::read_text_stl_file);
    check(bytes, [&](spheres::input& file) {
        std::ostringstream copy;
        // Open3D allocates as many vertices as the copy declares.
        if (spheres::ply_copy(file, copy).vertex_count() > size) std::abort();
        return spheres::shape{};
    });
    check_table(bytes, {});
    check_table(bytes, {true, true, {}, true});
    check_table(bytes, {false, std::nullopt, {2, 0}, std::nullopt});
    check_table(bytes, {false, std::nullopt, {}, std::nullopt, false, true});
    return 0;
}
