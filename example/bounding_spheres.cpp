// Prints the smallest ball around a point file or a mesh, or around each group of its points or triangles.
#include <kiln/algorithm/miniball.hpp>
#include <kiln/iterator.hpp>
#include <kiln/vector.hpp>

#include "bounding_spheres/command_line.hpp"
#include "bounding_spheres/read_shape.hpp"

#include <boost/iterator/permutation_iterator.hpp>

#include <array>
#include <cstdio>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

/// Ball i is around the points that `order` names from offsets[i] up to offsets[i + 1].
struct groups {
    std::vector<std::size_t> order, offsets;
};

groups make_groups(const spheres::shape& input, std::size_t group_size) {
    const bool has_triangles = group_size != 0 && !input.corners.empty();
    groups result{input.corners, {}};
    if (!has_triangles) {
        result.order.resize(input.point_count());
        std::iota(result.order.begin(), result.order.end(), std::size_t{0});
    }
    const std::size_t count = result.order.size();
    const std::size_t step = group_size == 0 ? count : std::min(group_size, count) * (has_triangles ? 3 : 1);
    for (std::size_t first = 0; first < count; first += step) result.offsets.push_back(first);
    result.offsets.push_back(count);
    return result;
}

template <std::size_t D>
std::vector<kiln::certified_ball<double, D>> enclose(const std::vector<std::array<double, D>>& points,
                                                     const groups& sets, bool uses_device) {
    const std::size_t count = sets.offsets.size() - 1;
    const auto length = static_cast<std::ptrdiff_t>(sets.order.size());
    if (!uses_device) {
        std::vector<kiln::certified_ball<double, D>> balls(count);
        const auto first = boost::make_permutation_iterator(points.begin(), sets.order.begin());
        kiln::miniball<D>(first, first + length, sets.offsets.begin(), sets.offsets.end(), balls.begin());
        return balls;
    }
    const kiln::vector<std::array<double, D>> vertices(points);
    const kiln::vector<std::size_t> order(sets.order);
    const kiln::vector<std::size_t> offsets(sets.offsets);
    const kiln::vector<kiln::certified_ball<double, D>> balls(count);
    const auto first = kiln::make_permutation_iterator(vertices.begin(), order.begin());
    kiln::miniball<D>(first, first + length, offsets.begin(), offsets.end(), balls.begin());
    return balls.to_host();
}

/// The dimension is a template argument. Spare coordinates are 0 and change no ball, so two of them serve every file.
template <std::size_t D>
void print_balls(const spheres::shape& input, const spheres::command& given) {
    std::vector<std::array<double, D>> points(input.point_count());
    for (std::size_t i = 0; i < points.size(); ++i)
        std::copy_n(&input.coordinates[i * input.dimension], input.dimension, points[i].begin());

    const auto balls = enclose(points, make_groups(input, given.group), given.uses_device);
    std::printf("# %zu points of dimension %zu. Each line has a centre, and then a radius.\n", points.size(),
                input.dimension);
    for (const auto& ball : balls) {
        for (std::size_t axis = 0; axis < input.dimension; ++axis) std::printf("%.17g ", ball.center[axis]);
        std::printf(
            "%.17g%s\n", ball.radius,
            ball.status == kiln::ball_status::converged ? "" : " # holds its points, but may not be the smallest");
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const spheres::command given = spheres::read_command({argv + 1, argv + argc});
    if (given.wants_help) {
        std::cout << spheres::usage;
        return 0;
    }
    const spheres::shape input = spheres::read_shape(given.path, given.reading);
    if (input.dimension <= 3) {
        print_balls<3>(input, given);
    } else {
        print_balls<spheres::max_dimension>(input, given);
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("cannot write the result");
} catch (const std::exception& error) {
    std::cerr << "bounding_spheres: " << error.what() << '\n';
    return 1;
}
