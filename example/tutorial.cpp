// The steps of docs/tutorial.md, from a first sort to a pipeline that finds the energy in each cell of a grid.
#include <kiln/kiln.hpp>

#include <cstdio>
#include <exception>
#include <functional>
#include <vector>

// The tutorial quotes this file, and lays it out for a page.
// clang-format off
struct Particle { float x, speed, energy; };
KILN_STRUCT(Particle, x, speed, energy)

namespace {

void first_sort() {
    kiln::vector<int> numbers{8, -1, 3, 2};
    kiln::sort(numbers);
    for (const int number : numbers.to_host()) std::printf("%d ", number);  // -1 2 3 8
}

void sort_with_values() {
    kiln::vector<float> scores{0.5F, 0.9F, 0.5F, 0.1F};
    kiln::vector<char> players{'a', 'b', 'c', 'd'};
    kiln::sort_by_key(scores.begin(), scores.end(), players.begin(), std::greater<>());
    for (const char player : players.to_host()) std::printf("%c ", player);  // b a c d
}

void sort_structs(kiln::vector<Particle>& particles) {
    kiln::sort(particles, kiln::by([](auto p) { return p.x; }));
    const auto hot = kiln::count_if(particles, [](auto p) { return p.energy > 3.0F; });
    std::printf("%g %zu ", double{particles.front().x}, hot);  // 0.5 2
}

void move_particles(kiln::vector<Particle>& particles) {
    const float time_step = 0.5F;
    kiln::for_each_index(particles.size(), [all = kiln::span(particles), time_step](auto i) {
        auto& p = all[i];
        p.x += p.speed * time_step;
        kiln::if_(p.x < 0.0F, [&] { p.energy = 0.0F; });  // It has left the grid.
    });
}

void energy_by_cell(const kiln::vector<Particle>& particles) {
    const std::size_t most = particles.size();
    kiln::vector<Particle> alive(most);
    kiln::vector<int> cells(most);
    kiln::vector<float> totals(most);
    kiln::vector<unsigned> alive_count(1), cell_count(1);

    const auto cell_of = [](auto p) { return kiln::cast<int>(p.x); };
    const auto cell = kiln::make_transform_iterator(alive.begin(), cell_of);
    const auto cell_end = kiln::make_transform_iterator(alive.end(), cell_of);
    const auto energy = kiln::make_transform_iterator(alive.begin(), [](auto p) { return p.energy; });
    const auto of_alive = kiln::on().limit(alive_count.begin());

    kiln::copy_if(particles, alive, [](auto p) { return p.energy > 0.0F; }, kiln::on().into(alive_count.begin()));
    kiln::sort(alive, kiln::by(cell_of), of_alive);
    kiln::reduce_by_key(cell, cell_end, energy, cells.begin(), totals.begin(), of_alive.into(cell_count.begin()));
    kiln::finish(kiln::default_queue());

    for (unsigned i = 0; i < cell_count.front(); ++i) std::printf("%d:%g ", cells.at(i), double{totals.at(i)});  // 1:10 3:4
}

void host_data() {
    std::vector<double> samples{2.5, -4.0, 1.0};
    kiln::sort(samples.begin(), samples.end());
    std::printf("%g\n", samples.front());  // -4
}

}  // namespace

int main() try {
    first_sort();
    sort_with_values();
    kiln::vector<Particle> particles{{2.5F, 2.0F, 4.0F}, {0.5F, -3.0F, 1.0F}, {1.5F, 0.0F, 8.0F}, {2.0F, -1.0F, 2.0F}};
    sort_structs(particles);
    move_particles(particles);
    energy_by_cell(particles);
    host_data();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
// clang-format on
