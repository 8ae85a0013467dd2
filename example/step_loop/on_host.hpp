// The step_loop example in plain C++, and how closely a device must agree with it.
#pragma once

#include "step_loop/world.hpp"

#include <kiln/random.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace step_loop {

class Reference {
public:
    explicit Reference(std::vector<Particle> first) : particles_(std::move(first)), outcomes_(particles_.size()) {
        for (int step = 0; step < step_count; ++step) {
            for_all_slots([&](std::size_t slot) { outcomes_[slot] = move(slot, step); });
            std::vector<std::size_t> free;
            for (std::size_t slot = 0; slot < outcomes_.size(); ++slot) {
                if (outcomes_[slot].action == Action::none) free.push_back(slot);
            }
            for (Outcome& each : outcomes_) {
                cells_[each.cell] += each.deposit;
                if (each.action != Action::split) continue;
                if (free.empty()) {
                    each.action = Action::scatter;
                } else {
                    each.free_slot = free.back();
                    free.pop_back();
                }
            }
            for_all_slots([&](std::size_t slot) { interact(slot, step); });
        }
    }

    /// Says what is wrong with a result, or returns "". Which slots are alive rests only on the random bits, and so is
    /// exact. Positions rest on log and sin too, so a particle near a cell's face may deposit in the next cell.
    std::string find_fault(const Particle* particles, const float* cells) const {
        for (std::size_t slot = 0; slot < particles_.size(); ++slot) {
            const Particle &found = particles[slot], &wanted = particles_[slot];
            if (found.is_alive != wanted.is_alive) return "other slots are alive";
            if (wanted.is_alive == 0) continue;
            const auto is_near = [](float a, float b) { return std::abs(std::remainder(a - b, 1.0F)) < 1e-3F; };
            if (!is_near(found.position.x, wanted.position.x) || !is_near(found.position.y, wanted.position.y) ||
                !is_near(found.position.z, wanted.position.z)) {
                return "a particle is elsewhere";
            }
            if (!(std::abs(found.energy - wanted.energy) <= 1e-4F * wanted.energy))
                return "a particle has another energy";
        }
        double total = 0, surplus = 0, misplaced = 0;
        for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
            total += cells_[cell];
            surplus += cells[cell] - cells_[cell];
            misplaced += std::abs(cells[cell] - cells_[cell]);
        }
        if (!(std::abs(surplus) <= 1e-5 * total)) return "the cells hold another total";
        return misplaced <= 1e-3 * total + 2 ? "" : "the energy is in other cells";  // A particle has at most 1.
    }

private:
    struct Outcome {
        Action action = Action::none;
        float deposit = 0;
        std::size_t cell = 0, free_slot = 0;
    };

    template <class Work>
    void for_all_slots(const Work& work) const {
        const std::size_t parts = std::max(1U, std::thread::hardware_concurrency());
        const std::size_t size = particles_.size();
        std::vector<std::thread> threads;
        for (std::size_t part = 0; part < parts; ++part) {
            threads.emplace_back([&, part] {
                for (std::size_t slot = size * part / parts; slot < size * (part + 1) / parts; ++slot) work(slot);
            });
        }
        for (std::thread& each : threads) each.join();
    }

    Outcome move(std::size_t slot, int step) {
        Particle& particle = particles_[slot];
        if (particle.is_alive == 0) return {};
        kiln::random_stream random(seed, slot, 2 * step);
        const float distance = -mean_free_path * std::log(1 - random.uniform());
        std::size_t cell = 0;
        for (float Vec::*axis : {&Vec::z, &Vec::y, &Vec::x}) {
            const float moved = particle.position.*axis + distance * particle.direction.*axis;
            particle.position.*axis = moved - std::floor(moved);
            cell = cell * cells_per_side +
                   static_cast<std::size_t>(particle.position.*axis * cells_per_side) % cells_per_side;
        }
        const float loss = particle.energy * greatest_loss * random.uniform();
        particle.energy -= loss;
        const float fate = random.uniform();
        if (fate < split_chance) return {Action::split, loss, cell};
        if (fate >= 2 * split_chance) return {Action::scatter, loss, cell};
        particle.is_alive = 0;
        return {Action::absorb, loss + particle.energy, cell};
    }

    void interact(std::size_t slot, int step) {
        const Outcome& outcome = outcomes_[slot];
        if (outcome.action != Action::split && outcome.action != Action::scatter) return;
        Particle& particle = particles_[slot];
        kiln::random_stream random(seed, slot, 2 * step + 1);
        const float z = 2 * random.uniform() - 1;
        const float angle = two_pi * random.uniform();
        const Vec direction{std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
        if (outcome.action == Action::scatter) {
            particle.direction = direction;
        } else {
            const float given = particle.energy * (0.25F + 0.5F * random.uniform());
            particles_[outcome.free_slot] = {particle.position, given, direction, 1};
            particle.energy -= given;
        }
    }

    std::vector<Particle> particles_;
    std::vector<Outcome> outcomes_;
    std::vector<double> cells_ = std::vector<double>(cell_count);
};

}  // namespace step_loop
