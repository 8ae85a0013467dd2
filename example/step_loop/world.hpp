// The data and the rules of the step_loop example, as plain C++.
//
// Particles fly through a periodic unit cube. In each step one moves, leaves a little energy in its cell, and then
// scatters, splits in two or is absorbed. Splits and absorptions balance, so about half of the slots stay in use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace step_loop {

struct Vec {
    float x, y, z;
};

struct alignas(16) Particle {
    Vec position;
    float energy;
    Vec direction;
    std::uint32_t is_alive;
};

/// After the slots are sorted by this, the particles that need a free slot come first, and the free slots last.
enum class Action : std::uint8_t { split, scatter, absorb, none };

constexpr int step_count = 100;
constexpr int cells_per_side = 64;
constexpr int cell_count = cells_per_side * cells_per_side * cells_per_side;
constexpr float mean_free_path = 0.02F;
constexpr float greatest_loss = 0.02F;  // This is a share of the energy, in one step.
constexpr float split_chance = 0.05F;   // That of being absorbed is the same.
constexpr float two_pi = 6.2831853F;
/// A slot's random numbers are its stream of this seed. Each step takes one block to move, and the next to interact.
constexpr std::uint64_t seed = 2026;

/// Every second slot holds a particle.
inline std::vector<Particle> first_particles(std::size_t slots) {
    std::mt19937 random(1);
    const auto draw = [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; };
    std::vector<Particle> particles(slots);
    for (std::size_t slot = 0; slot < slots; slot += 2) particles[slot] = {{draw(), draw(), draw()}, 1, {0, 0, 1}, 1};
    return particles;
}

}  // namespace step_loop
