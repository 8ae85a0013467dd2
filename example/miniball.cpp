// Finds the smallest circle around each of two triangles.
#include <kiln/algorithm/miniball.hpp>

#include <boost/compute/container/vector.hpp>

#include <cstdio>
#include <iostream>
#include <vector>

namespace compute = boost::compute;

int main() try {
    compute::command_queue& queue = kiln::default_queue();
    const std::vector<float> corners{0, 0, 2, 0, 1, 0.5, -3, -4, 3, 4, 4, 0};  // x, y, x, y, ...
    const compute::vector<float> coordinates(corners, queue);
    compute::vector<kiln::ball<float, 2>> circles(2, queue.get_context());

    kiln::miniball<2>(coordinates.begin(), coordinates.end(), 3, circles.begin(), queue);

    std::vector<kiln::ball<float, 2>> host(circles.size());
    queue.enqueue_read_buffer(circles.get_buffer(), 0, host.size() * sizeof(host[0]), host.data());
    for (const auto& [center, radius] : host)
        std::printf("centre (%g, %g), radius %.4g\n", center[0], center[1], radius);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
