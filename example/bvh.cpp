// Builds a bounding volume hierarchy over random triangles. It finds every pair whose boxes overlap, and a bounding
// sphere for each cluster of leaves, and checks both against plain C++. The kernels are in bvh/on_device.hpp.
//
//     bvh [TRIANGLES]
#include "bvh/on_device.hpp"
#include "bvh/on_host.hpp"
#include "timing.hpp"

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

int main(int argc, char** argv) try {
    const std::vector<bvh::Vec> vertices = bvh::scatter_triangles(count_argument(argc, argv, "bvh [TRIANGLES]"));
    bvh::Tree tree(kiln::vector<bvh::Vec>(vertices), kiln::default_queue());
    std::printf("%zu triangles on %s\n", tree.size, tree.queue.get_device().name().c_str());
    for (const char* run : run_names)
        std::printf("%s: %.3f ms\n", run, milliseconds_of([&] { bvh::build_and_query(tree); }));

    const std::string fault = bvh::Reference(vertices).find_fault(tree.pairs.to_host().data(), tree.pair_count,
                                                                  tree.spheres.to_host().data());
    std::printf("%zu pairs and %zu spheres: %s\n", tree.pair_count, tree.spheres.size(),
                fault.empty() ? "the host agrees" : fault.c_str());
    return fault.empty() ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
