// The two whole examples as problems. Each is checked against the example's own version in plain C++.
#include "bvh/on_host.hpp"
#include "problems/problems.hpp"
#include "step_loop/on_host.hpp"

#include <memory>
#include <stdexcept>
#include <vector>

namespace perf {
namespace {

template <class T>
array array_of(const workload& load, const std::vector<T>& elements) {
    return make_array(load.offset, elements.size(), [&](std::size_t i) { return elements[i]; });
}

void check_size(const workload& load) {
    if (load.size < 2 || load.size > 1 << 27) throw std::invalid_argument("the size must be from 2 to 2^27");
}

}  // namespace

problem bvh_problem(const workload& load) {
    using sphere = kiln::ball<float, 3>;
    check_size(load);
    const std::vector<bvh::Vec> vertices = bvh::scatter_triangles(load.size);
    const auto reference = std::make_shared<const bvh::Reference>(vertices);
    return {load,
            {array_of(load, vertices), make_guarded_array(load.offset, reference->pair_count(), sizeof(bvh::Pair)),
             make_guarded_array(load.offset, reference->sphere_count(), sizeof(sphere))},
            [reference](const arrays& /*initial*/, const arrays& result) {
                return reference->find_fault(result[1].begin<bvh::Pair>(), result[1].count, result[2].begin<sphere>());
            }};
}

problem step_loop_problem(const workload& load) {
    check_size(load);
    const std::vector<step_loop::Particle> particles = step_loop::first_particles(load.size);
    const auto reference = std::make_shared<const step_loop::Reference>(particles);
    return {load,
            {array_of(load, particles), make_guarded_array(load.offset, step_loop::cell_count, sizeof(float))},
            [reference](const arrays& /*initial*/, const arrays& result) {
                return reference->find_fault(result[0].begin<step_loop::Particle>(), result[1].begin<float>());
            }};
}

}  // namespace perf
