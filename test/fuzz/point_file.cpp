// The readers of bounding_spheres give whole points and triangles of those, or else say what is wrong.
#include "bounding_spheres/point_file.hpp"
#include "bounding_spheres/obj_file.hpp"

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

namespace {

template <class Read>
void check(const Read& read) try {
    const spheres::shape found = read();
    if (found.dimension > spheres::max_dimension || found.corners.size() % 3 != 0) std::abort();
    if (found.coordinates.size() != found.point_count() * found.dimension) std::abort();
    for (const std::size_t corner : found.corners) {
        if (corner >= found.point_count()) std::abort();
    }
} catch (const std::runtime_error& rejection) {
    if (*rejection.what() == '\0') std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view file(reinterpret_cast<const char*>(data), size);
    check([&] { return spheres::read_obj_file(file); });
    check([&] { return spheres::point_file_reader({}).read(file); });
    check([&] { return spheres::point_file_reader({true, true, {}}).read(file); });
    check([&] { return spheres::point_file_reader({false, std::nullopt, {2, 0}}).read(file); });
    return 0;
}
