// The README's program. NOLINTBEGIN(bugprone-exception-escape): the other examples show how to report an error
#include <kiln/kiln.hpp>

// clang-format off
struct Track { std::uint8_t alive; std::int32_t type; double energy; };
KILN_STRUCT(Track, alive, type, energy)

int main() {
    kiln::vector<Track> tracks{{0, 2, 1.5}, {1, 7, 0.3}, {1, 2, 9.0}};
    kiln::sort(tracks.begin(), tracks.end(),
               kiln::by([](auto t) { return kiln::keys(kiln::descending(t.alive), t.energy); }));
    return tracks.to_host()[0].type == 7 ? 0 : 1;
}
// NOLINTEND(bugprone-exception-escape)
