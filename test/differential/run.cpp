// Draws an algorithm, element type, range kind, order and profile, and tries that on several sizes, offsets and data.
//
//     KILN_TEST_SECONDS   draws for that long, and not just 32 times
//     KILN_TEST_SEED      the first draw's seed. A failure names its own, with which it then comes first.
#include "differential/trials.hpp"
#include "support/device.hpp"

#include <array>
#include <chrono>
#include <memory>

namespace differential {
namespace {

struct profile {
    const char *name, *variable, *value, *setup;
    bool passes_captures_in_buffers = false;
};

constexpr std::array profiles{
    profile{"its own profile", "KILN_PROFILE", "", ""},
    profile{"64-bit indices", "KILN_PROFILE", "", "wide"},
    profile{"little memory", "KILN_MEMORY_LIMIT", "300000", ""},
    profile{"the portable profile", "KILN_PROFILE", "portable", ""},
    profile{"groups that wait", "KILN_PROFILE", "portable", "one_sweep"},
    profile{"split launches", "KILN_PROFILE", "", "split"},
    profile{"captures in buffers", "KILN_PROFILE", "", "", true},
    profile{"portable kernels and captures in buffers", "KILN_PROFILE", "portable", "", true},
};

}  // namespace
}  // namespace differential

BOOST_AUTO_TEST_CASE(random_draws) {
    using namespace differential;
    std::vector<trial> all = trials_of_bytes();
    for (const std::vector<trial>& more : {trials_of_longs(), trials_of_floats()})
        all.insert(all.end(), more.begin(), more.end());
    const std::vector<trial> mixed = mixed_trials(), composed = composed_trials();
    std::vector<std::unique_ptr<support::private_context>> contexts;
    for (const profile& each : profiles) {
        const support::scoped_variable variable(each.variable, each.value);
        const support::scoped_variable setup("KILN_TEST_SETUP", each.setup);
        contexts.push_back(std::make_unique<support::private_context>());
        if (each.passes_captures_in_buffers) support::state_of(contexts.back()->queue).profile.max_parameter_bytes = 0;
    }

    const std::size_t first_seed = support::number_in("KILN_TEST_SEED", 1);
    const std::size_t seconds = support::number_in("KILN_TEST_SECONDS", 0);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
    std::size_t seed = first_seed;
    for (; seconds == 0 ? seed < first_seed + 32 : std::chrono::steady_clock::now() < deadline; ++seed) {
        dice random{std::mt19937_64(seed)};
        // The mixed and the composed trials are few, so those of each kind take turns at every fourth seed.
        const std::vector<trial>& few = seed % 4 == 0 ? mixed : composed;
        const trial& drawn = seed % 2 == 0 ? few[seed / 4 % few.size()] : all[random.below(all.size())];
        const std::size_t where = random.below(profiles.size());
        BOOST_TEST_CONTEXT("seed " << seed << ": " << drawn.name << " with " << profiles.at(where).name) {
            for (int repeat = 0; repeat < 12; ++repeat) drawn.run(random, contexts[where]->queue);
        }
    }
    BOOST_TEST_MESSAGE(seed - first_seed << " draws");
}
