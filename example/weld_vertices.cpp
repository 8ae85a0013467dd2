// Welds the vertices of a mesh that lie in the same cell of a fine grid, and times that beside Boost.Compute.
//
//     weld_vertices [SIDE]     on a sheet of SIDE x SIDE quads, each with four vertices of its own
#include <kiln/kiln.hpp>

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/gather.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/algorithm/unique.hpp>
#include <boost/compute/closure.hpp>
#include <boost/compute/container/vector.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <random>
#include <vector>

namespace compute = boost::compute;
using compute::float4_;

/// Coordinates lie in [0, 2048), so a cell's three numbers fit 21 bits each, and no two cells share a hash.
constexpr float cells_per_unit = 1024;

struct mesh {
    compute::vector<float4_> vertices;
    compute::vector<cl_uint> indices;  // three for each triangle
};

/// What a weld works in, and its result: a cell for each welded vertex, and the triangles' indices into those.
struct weld {
    explicit weld(const mesh& input)
        : hashes(input.vertices.size()),
          cells(hashes.size()),
          new_index(hashes.size()),
          indices(input.indices.size()) {}

    compute::vector<cl_ulong> hashes, cells;
    compute::vector<cl_uint> new_index, indices;
    std::ptrdiff_t vertex_count = 0;
};

void weld_with_kiln(const mesh& input, weld& out) {
    const auto hash = [](auto vertex) {
        const auto cell = [](auto coordinate) { return kiln::cast<cl_ulong>(coordinate * cells_per_unit + 0.5F); };
        return cell(vertex.x) << 42 | cell(vertex.y) << 21 | cell(vertex.z);
    };
    kiln::transform(input.vertices.begin(), input.vertices.end(), out.hashes.begin(), hash);
    kiln::copy(out.hashes.begin(), out.hashes.end(), out.cells.begin());
    kiln::sort(out.cells.begin(), out.cells.end());
    const auto cells_end = kiln::unique(out.cells.begin(), out.cells.end());
    kiln::lower_bound(out.cells.begin(), cells_end, out.hashes.begin(), out.hashes.end(), out.new_index.begin());
    kiln::gather(input.indices.begin(), input.indices.end(), out.new_index.begin(), out.indices.begin());
    out.vertex_count = cells_end - out.cells.begin();
}

void weld_with_boost_compute(const mesh& input, weld& out) {
    BOOST_COMPUTE_CLOSURE(cl_ulong, hash, (float4_ vertex), (cells_per_unit), {
        const ulong4 cell = convert_ulong4(vertex * cells_per_unit + 0.5F);
        return cell.x << 42 | cell.y << 21 | cell.z;
    });
    compute::transform(input.vertices.begin(), input.vertices.end(), out.hashes.begin(), hash);
    compute::copy(out.hashes.begin(), out.hashes.end(), out.cells.begin());
    compute::sort(out.cells.begin(), out.cells.end());
    out.vertex_count = compute::unique(out.cells.begin(), out.cells.end()) - out.cells.begin();

    // Its lower_bound takes one value at a time.
    const compute::vector<cl_ulong>& cells = out.cells;
    const auto cell_count = static_cast<cl_uint>(out.vertex_count);
    BOOST_COMPUTE_CLOSURE(cl_uint, search, (cl_ulong wanted), (cells, cell_count), {
        uint place = 0;
        for (uint left = cell_count; left > 1; left -= left / 2)
            place += cells[place + left / 2] <= wanted ? left / 2 : 0;
        return place;
    });
    compute::transform(out.hashes.begin(), out.hashes.end(), out.new_index.begin(), search);
    compute::gather(input.indices.begin(), input.indices.end(), out.new_index.begin(), out.indices.begin());
}

/// The quads come in no order, and each corner is a little off its neighbours'.
mesh make_sheet(cl_uint side) {
    std::mt19937 random;
    std::uniform_real_distribution<float> noise(0, 0.1F / cells_per_unit);
    std::vector<cl_uint> quads(std::size_t{side} * side);
    kiln::sequence(quads.begin(), quads.end());
    std::shuffle(quads.begin(), quads.end(), random);

    std::vector<float4_> vertices;
    std::vector<cl_uint> indices;
    for (const cl_uint quad : quads) {
        for (const cl_uint corner : {0U, 1U, 2U, 2U, 1U, 3U})
            indices.push_back(static_cast<cl_uint>(vertices.size()) + corner);
        for (cl_uint corner = 0; corner < 4; ++corner) {
            const cl_uint x = quad % side + corner % 2;
            const cl_uint y = quad / side + corner / 2;
            vertices.emplace_back(static_cast<float>(x) + noise(random), static_cast<float>(y) + noise(random),
                                  static_cast<float>(x * y % 7), 0);
        }
    }
    return {{vertices.begin(), vertices.end()}, {indices.begin(), indices.end()}};
}

/// The median of five runs, after one that builds the kernels.
double milliseconds_for(void (*pipeline)(const mesh&, weld&), const mesh& input, weld& out) {
    std::vector<double> times;
    while (times.size() < 6) {
        const auto start = std::chrono::steady_clock::now();
        pipeline(input, out);
        kiln::default_queue().finish();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin() + 1, times.end());
    return times[3];
}

int main(int argc, char** argv) try {
    char* rest = nullptr;
    const long side = argc == 2 ? std::strtol(argv[1], &rest, 10) : 100;
    if (argc > 2 || side < 1 || side > 2047 || (rest != nullptr && *rest != '\0')) {
        std::fprintf(stderr, "usage: weld_vertices [SIDE], where SIDE is a whole number from 1 to 2047\n");
        return 2;
    }
    kiln::default_queue();  // says what to install, if there is no device
    const mesh input = make_sheet(static_cast<cl_uint>(side));
    weld ours(input);
    weld theirs(input);
    const double our_time = milliseconds_for(weld_with_kiln, input, ours);
    const double their_time = milliseconds_for(weld_with_boost_compute, input, theirs);
    const bool agree = kiln::equal(ours.indices.begin(), ours.indices.end(), theirs.indices.begin());

    std::printf("%zu vertices became %td\n", input.vertices.size(), ours.vertex_count);
    std::printf("Kiln %.3g ms, Boost.Compute %.3g ms (%.1fx), and their indices %s\n", our_time, their_time,
                their_time / our_time, agree ? "agree" : "differ");
    return agree ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
