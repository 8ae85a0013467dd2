// Shares out particles among MPI ranks along a Morton curve, so that each rank gets a compact part of space, and bounds
// each part by a ball. A rank then needs to hear only from those whose balls come near its own.
//
//     mpiexec -n 8 mpi_partition
#include <kiln/kiln.hpp>
#include <kiln/mpi.hpp>

#include <array>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

struct Particle {
    std::array<float, 3> position;
    float mass;
};
KILN_STRUCT(Particle, position, mass)

/// Interleaves ten bits of each coordinate, within the cube around a ball.
template <class Position>
auto morton_code(const Position& position, const kiln::ball<float, 3>& bounds) {
    kiln::var<std::uint32_t> code = 0;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        const auto place = (position[axis] - bounds.center[axis]) * (512 / bounds.radius) + 512;
        const auto cell = kiln::cast<std::uint32_t>(kiln::clamp(place, 0, 1023));
        for (std::uint32_t bit = 0; bit < 10; ++bit) code |= (cell >> bit & 1U) << (3 * bit + axis);
    }
    return code;
}

/// Each rank starts with particles from all over a box of 2 by 2 by 4.
std::vector<Particle> scatter_particles(int rank) {
    std::mt19937 random(static_cast<unsigned>(rank));
    std::uniform_real_distribution<float> across(-1, 1);
    std::vector<Particle> particles(100000);
    for (Particle& each : particles) each = {{across(random), across(random), 2 * across(random)}, 1};
    return particles;
}

void partition(MPI_Comm comm) {
    int rank = 0, ranks = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);

    const auto queue = kiln::mpi::queue_for(comm);
    const kiln::vector<Particle> particles(scatter_particles(rank), queue);
    const auto first = kiln::make_transform_iterator(particles.begin(), [](auto each) { return each.position; });
    const auto last = first + static_cast<std::ptrdiff_t>(particles.size());
    const auto before = kiln::miniball<3>(first, last, queue);

    const auto bounds = kiln::mpi::miniball<3>(first, last, comm, queue);  // of all ranks' particles
    const auto along_curve = kiln::by([bounds](auto each) { return morton_code(each.position, bounds); });
    kiln::mpi::sort(particles.begin(), particles.end(), along_curve, comm, queue);
    const auto own = kiln::miniball<3>(first, last, queue);  // of this rank's

    const std::array<float, 2> radii{before.radius, own.radius};
    std::vector<std::array<float, 2>> all_radii(static_cast<std::size_t>(ranks));
    MPI_Gather(&radii, 2, MPI_FLOAT, all_radii.data(), 2, MPI_FLOAT, 0, comm);
    if (rank != 0) return;
    std::printf("%zu particles lie in a ball of radius %.2f\n", all_radii.size() * particles.size(), bounds.radius);
    for (std::size_t i = 0; i < all_radii.size(); ++i)
        std::printf("rank %zu: radius %.2f before the sort, and %.2f after\n", i, all_radii[i][0], all_radii[i][1]);
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    try {
        partition(MPI_COMM_WORLD);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        MPI_Abort(MPI_COMM_WORLD, 1);  // A call outside kiln::mpi throws on its own rank alone.
    }
    MPI_Finalize();
}
