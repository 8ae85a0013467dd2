// The step loop of a particle transport code, with every kernel a C++ lambda. The host never waits for the device.
//
// Particles stay in their slots. A table of the slots is sorted by action, so that neighbouring work-items take the
// same branch. The sort is stable, which also gives each secondary the same slot in every run.
#pragma once

#include "step_loop/world.hpp"

#include <kiln/kiln.hpp>

#include <cstddef>
#include <utility>

KILN_STRUCT(step_loop::Vec, x, y, z)
KILN_STRUCT(step_loop::Particle, position, energy, direction, is_alive)

namespace step_loop {

using kiln::constant;

struct State {
    State(kiln::vector<Particle> first, boost::compute::command_queue own_queue)
        : queue(std::move(own_queue)), particles(std::move(first)) {}

    boost::compute::command_queue queue;
    kiln::vector<Particle> particles;
    int slot_count = static_cast<int>(particles.size());
    kiln::vector<Action> actions = kiln::vector<Action>(particles.size(), queue);
    kiln::vector<int> slots = kiln::vector<int>(particles.size(), queue);
    kiln::vector<float> cells = kiln::vector<float>(std::size_t{cell_count}, queue);  // It has the energy left in each.
};

inline kiln::var<int> cell_of(const kiln::var<Vec>& position) {
    constexpr auto side = constant<cells_per_side>;
    // Rounding can make a coordinate exactly 1.
    const auto along = [&](const auto& coordinate) { return kiln::cast<int>(coordinate * side) & constant<side - 1>; };
    return (along(position.z) * side + along(position.y)) * side + along(position.x);
}

template <class Random>
auto any_direction(Random& random) {
    const auto z = 2 * random.uniform() - 1;
    const auto angle = two_pi * random.uniform();
    const auto radius = kiln::sqrt(1 - z * z);
    return kiln::make<Vec>(radius * kiln::cos(angle), radius * kiln::sin(angle), z);
}

struct Kernels {
    static void move(const State& state, int step) {
        const auto body = [particles = kiln::span(state.particles), actions = kiln::span(state.actions),
                           slots = kiln::span(state.slots), cells = kiln::span(state.cells), step](auto slot) {
            auto& stored = particles[slot];
            auto particle = stored;
            slots[slot] = slot;
            kiln::if_(particle.is_alive == 0U, [&] {
                actions[slot] = Action::none;
                kiln::return_();
            });
            kiln::random_stream random(constant<seed>, slot, 2 * step);
            const auto distance = -mean_free_path * kiln::log(1 - random.uniform());
            const auto advance = [&](auto& coordinate, const auto& slope) {
                coordinate += distance * slope;
                coordinate -= kiln::floor(coordinate);
            };
            advance(particle.position.x, particle.direction.x);
            advance(particle.position.y, particle.direction.y);
            advance(particle.position.z, particle.direction.z);

            const auto loss = particle.energy * greatest_loss * random.uniform();
            kiln::atomic_add(cells[cell_of(particle.position)], loss);
            stored.position = particle.position;
            stored.energy = particle.energy - loss;

            const auto fate = random.uniform();
            actions[slot] = kiln::select(fate < split_chance, Action::split,
                                         kiln::select(fate < 2 * split_chance, Action::absorb, Action::scatter));
        };
        kiln::for_each_index(state.slot_count, body, state.queue);
    }

    static void interact(const State& state, int step) {
        const auto body = [particles = kiln::span(state.particles), actions = kiln::view(state.actions),
                           slots = kiln::view(state.slots), cells = kiln::span(state.cells),
                           last = state.slot_count - 1, step](auto i) {
            const auto action = actions[i];
            kiln::if_(action == Action::none, kiln::return_);
            const auto slot = slots[i];
            auto& particle = particles[slot];
            kiln::if_(action == Action::absorb, [&] {
                const auto absorbed = particle;
                kiln::atomic_add(cells[cell_of(absorbed.position)], absorbed.energy);
                particle.is_alive = 0U;
                kiln::return_();
            });
            kiln::random_stream random(constant<seed>, slot, 2 * step + 1);
            const auto direction = any_direction(random);
            // The table's i-th entry from the end is free, unless the slots have run out. The particle then scatters.
            kiln::if_(
                action == Action::split && actions[last - i] == Action::none,
                [&] {
                    const auto parent = particle;
                    const auto given = parent.energy * (0.25F + 0.5F * random.uniform());
                    particles[slots[last - i]] = kiln::make<Particle>(parent.position, given, direction, 1U);
                    particle.energy = parent.energy - given;
                },
                [&] { particle.direction = direction; });
        };
        kiln::for_each_index(state.slot_count, body, state.queue);
    }
};

inline void sort_by_action(const State& state) {
    kiln::stable_sort_by_key(state.actions.begin(), state.actions.end(), state.slots.begin(), state.queue);
}

/// The benchmark passes other kernels too, which are written in OpenCL C.
template <class Steps = Kernels>
void run(const State& state, const Steps& kernels = {}) {
    kiln::fill(state.cells.begin(), state.cells.end(), 0, state.queue);
    for (int step = 0; step < step_count; ++step) {
        kernels.move(state, step);
        sort_by_action(state);
        kernels.interact(state, step);
    }
}

}  // namespace step_loop
