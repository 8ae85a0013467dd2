// Takes particles through 100 steps, in which they draw random numbers, are sorted by action, add energy to cells,
// spawn secondaries and die. It checks the outcome against plain C++. The kernels are in step_loop/on_device.hpp.
//
//     step_loop [SLOTS]
#include "step_loop/on_device.hpp"
#include "step_loop/on_host.hpp"
#include "timing.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

int main(int argc, char** argv) try {
    using step_loop::Particle;
    const std::vector<Particle> first = step_loop::first_particles(count_argument(argc, argv, "step_loop [SLOTS]"));
    const step_loop::State state(kiln::vector<Particle>(first.size()), kiln::default_queue());
    std::printf("%zu slots on %s\n", first.size(), state.queue.get_device().name().c_str());
    for (const char* run : run_names) {
        kiln::copy(first.begin(), first.end(), state.particles.begin());
        std::printf("%s: %.3f ms\n", run, milliseconds_of([&] { step_loop::run(state); }));
    }

    const std::vector<Particle> last = state.particles.to_host();
    const std::string fault = step_loop::Reference(first).find_fault(last.data(), state.cells.to_host().data());
    const auto alive = std::count_if(last.begin(), last.end(), [](const Particle& each) { return each.is_alive != 0; });
    std::printf("%td particles are alive: %s\n", alive, fault.empty() ? "the host agrees" : fault.c_str());
    return fault.empty() ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
