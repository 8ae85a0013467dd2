// A pattern from particle transport. Tracks stay in their slots, and a table says which slot each thread works on.
// Sorting the table puts tracks that take the same branch on neighbouring threads.
//
//     track_slots [COUNT]
//
// Times the step with no table, and with the identity, a shuffled and the sorted one, beside the cost of sorting.
#include <kiln/kiln.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

class SlotId {
public:
    std::uint32_t get() const { return value_; }

private:
    std::uint32_t value_ = 0;
};
KILN_STRONG_TYPE(SlotId, std::uint32_t)

enum class Particle : std::uint8_t { photon, electron, positron, neutron };

struct Tracks {
    kiln::vector<std::uint8_t> alive;
    kiln::vector<Particle> type;
    kiln::vector<float> energy;
};

void sort_slots(const kiln::vector<SlotId>& slots, const Tracks& tracks) {
    const auto key = [alive = kiln::view(tracks.alive), type = kiln::view(tracks.type),
                      energy = kiln::view(tracks.energy)](auto slot) {
        return kiln::keys(kiln::descending(alive[slot]), type[slot], energy[slot]);
    };
    kiln::sequence(slots.begin(), slots.end());
    kiln::sort(slots.begin(), slots.end(), kiln::by(key));
}

/// Each kind of particle loses energy in its own way, over as many substeps as it takes.
template <class Slots>
void step(const Slots& slots, const Tracks& tracks, const kiln::vector<float>& deposit) {
    const auto body = [table = kiln::view(slots, slots + static_cast<std::ptrdiff_t>(deposit.size())),
                       alive = kiln::view(tracks.alive), types = kiln::view(tracks.type),
                       energy = kiln::view(tracks.energy), deposits = kiln::span(deposit)](auto i) {
        const auto slot = table[i];
        const auto type = types[slot];
        auto left = kiln::select(alive[slot], energy[slot], 0.0F);
        kiln::var<float> lost;
        const auto slow_down = [&](Particle particle, const auto& substep) {
            kiln::if_(type == particle, [&] { kiln::while_([&] { return left > 1; }, substep); });
        };
        slow_down(Particle::photon, [&] { lost += kiln::log(left), left *= 0.9F; });
        slow_down(Particle::electron, [&] { lost += kiln::sin(left), left -= kiln::sqrt(left); });
        slow_down(Particle::positron, [&] { lost += kiln::exp(-left) + kiln::cos(left), left = left * 0.9F - 0.1F; });
        slow_down(Particle::neutron, [&] { lost += kiln::cbrt(left), left *= 0.85F; });
        deposits[slot] = lost;
    };
    kiln::for_each_index(deposit.size(), body);
}

/// Prints the median of five runs, after one to warm up.
template <class Work>
void report(const char* name, const Work& work) {
    std::vector<double> times;
    for (int run = 0; run <= 5; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        kiln::default_queue().finish();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin() + 1, times.end());
    std::printf("%-28s %9.3f ms\n", name, times[3]);
}

std::size_t track_count(int argc, char** argv) {
    const std::string text = argc > 1 ? argv[1] : "100000";
    const bool is_number = text.size() <= 9 && text.find_first_not_of("0123456789") == std::string::npos;
    const std::size_t count = is_number ? std::strtoul(text.c_str(), nullptr, 10) : 0;
    if (argc > 2 || count == 0)
        throw std::invalid_argument("usage: track_slots [COUNT], with a count from 1 to 999999999");
    return count;
}

int main(int argc, char** argv) try {
    const std::size_t count = track_count(argc, argv);
    std::mt19937 random(1);
    std::vector<std::uint8_t> alive(count);
    std::vector<Particle> type(count);
    std::vector<float> energy(count);
    for (std::size_t i = 0; i < count; ++i) {
        alive[i] = random() % 4 != 0 ? 1 : 0;
        type[i] = static_cast<Particle>(random() % 4);
        energy[i] = std::exp(std::uniform_real_distribution<float>(0, 7)(random));
    }
    const Tracks tracks{kiln::vector(alive), kiln::vector(type), kiln::vector(energy)};
    const kiln::vector<float> deposit(count);
    std::printf("%zu tracks on %s\n", count, kiln::default_queue().get_device().name().c_str());

    report("step, no table", [&] { step(kiln::make_counting_iterator(SlotId()), tracks, deposit); });
    const std::vector<float> expected = deposit.to_host();
    const auto report_step = [&](const char* name, const kiln::vector<SlotId>& slots) {
        kiln::sequence(deposit.begin(), deposit.end(), -1, 0);
        report(name, [&] { step(slots.begin(), tracks, deposit); });
        if (deposit.to_host() != expected) throw std::runtime_error("the table changed the result");
    };

    const kiln::vector<SlotId> slots(count);
    kiln::sequence(slots.begin(), slots.end());
    report_step("step, identity table", slots);

    std::vector<SlotId> table = slots.to_host();
    std::shuffle(table.begin(), table.end(), random);
    report_step("step, shuffled table", kiln::vector(table));

    report("filling and sorting the table", [&] { sort_slots(slots, tracks); });
    report_step("step, sorted table", slots);

    table = slots.to_host();
    for (const auto& [name, slot] : {std::pair{"first", table.front().get()}, {"last", table.back().get()}}) {
        std::printf("%s slot: alive %d, type %d, energy %.1f\n", name, alive[slot], static_cast<int>(type[slot]),
                    energy[slot]);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
