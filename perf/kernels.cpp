// kiln_kernel_perf times each kernel of the two whole examples beside its hand-written twin, and the host's share of a
// warm kiln::for_each_index. It runs on the default device. perf.py checks the results of the same kernels.
//
//     kiln_kernel_perf [SIZE]
#include "harness/measure.hpp"
#include "timing.hpp"
#include "twins/opencl.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>
#include <functional>
#include <vector>

namespace perf {
namespace {

using action = std::function<void()>;

/// All kernels run on this queue, which is the default one with profiling.
boost::compute::command_queue& timed_queue() {
    static auto* const queue = new boost::compute::command_queue(
        kiln::default_queue().get_context(), kiln::default_queue().get_device(), CL_QUEUE_PROFILING_ENABLE);
    return *queue;
}

/// Returns the device's own time. A fill keeps a GPU busy while the host enqueues, and empties its cache.
double milliseconds_on_device(const action& work) {
    boost::compute::command_queue& queue = timed_queue();
    const bool is_gpu = (queue.get_device().type() & CL_DEVICE_TYPE_GPU) != 0;
    static const auto* const ballast = new kiln::vector<int>(is_gpu ? std::size_t{1} << 26 : 1, queue);
    for (int round = 0; round < 3; ++round) kiln::fill(ballast->begin(), ballast->end(), round, queue);
    const boost::compute::event start = queue.enqueue_marker();
    work();
    const boost::compute::event end = queue.enqueue_marker();
    queue.finish();
    return 1e-6 * static_cast<double>(end.get_profiling_info<cl_ulong>(CL_PROFILING_COMMAND_END) -
                                      start.get_profiling_info<cl_ulong>(CL_PROFILING_COMMAND_END));
}

/// The two take turns, so that a disturbance meets both. `prepare` runs before each, outside the timing.
void compare(const char* name, const action& prepare, const action& ours, const action& twin) {
    std::array<std::vector<double>, 2> times;
    for (double spent = 0; times[1].size() < 9 || (times[1].size() < 100 && spent < 400);) {
        for (std::size_t side = 0; side < 2; ++side) {
            prepare();
            times[side].push_back(milliseconds_on_device(side == 0 ? ours : twin));
            spent += times[side].back();
        }
    }
    const double own = *std::min_element(times[0].begin(), times[0].end());
    const double other = *std::min_element(times[1].begin(), times[1].end());
    std::printf("%-18s %10.4f %10.4f %+9.1f%%\n", name, own, other, 100 * (own / other - 1));
}

void compare_bvh(std::size_t size) {
    using ours = bvh::Kernels;
    bvh::Tree tree(kiln::vector<bvh::Vec>(bvh::scatter_triangles(size)), timed_queue());
    const bvh_twin twin(tree.queue);
    bvh::build_and_query(tree, twin);
    bvh::build_and_query(tree);
    const auto kernel = [&](const char* name, const action& prepare, auto own, auto other) {
        compare(
            name, prepare, [&] { own(tree); }, [&] { (twin.*other)(tree); });
    };
    // In this order, each finds the data that it needs.
    const action nothing = [] {};
    kernel("link_nodes", nothing, ours::link_nodes, &bvh_twin::link_nodes);
    kernel(
        "fit_boxes", [&] { ours::link_nodes(tree); }, ours::fit_boxes, &bvh_twin::fit_boxes);
    kernel("write_pairs", nothing, ours::write_pairs, &bvh_twin::write_pairs);
    kernel("count_pairs", nothing, ours::count_pairs, &bvh_twin::count_pairs);
    kernel("enclose_clusters", nothing, ours::enclose_clusters, &bvh_twin::enclose_clusters);
    kernel("find_codes", nothing, ours::find_codes, &bvh_twin::find_codes);
}

void compare_step_loop(std::size_t size) {
    using ours = step_loop::Kernels;
    const step_loop::State state(kiln::vector<step_loop::Particle>(step_loop::first_particles(size)), timed_queue());
    const step_loop_twin twin(state.queue);
    kiln::fill(state.cells.begin(), state.cells.end(), 0, state.queue);
    int step = 0;
    const action move = [&] { ours::move(state, step); };
    const action interact = [&] { ours::interact(state, step); };
    const action reach_interaction = [&] {
        ++step;
        move();
        step_loop::sort_by_action(state);
    };
    for (int warm_up = 0; warm_up < 20; ++warm_up) reach_interaction(), interact();
    compare(
        "move", [&] { reach_interaction(), interact(), ++step; }, move, [&] { twin.move(state, step); });
    compare("interact", reach_interaction, interact, [&] { twin.interact(state, step); });
}

/// Returns the host's time for a call, in a batch that is short enough never to fill the queue.
double microseconds_on_host(const action& before, const action& call) {
    constexpr int batch = 50;
    kiln::default_queue().finish();
    before();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < batch; ++i) call();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / batch;
}

/// A driver takes longer for a launch if it must also wake the device, so this is measured with and without work ahead.
void compare_on_host(const char* state, const action& before, const action& ours, const action& bare) {
    std::array<std::vector<double>, 2> times;
    while (times[1].size() < 100) {
        times[0].push_back(microseconds_on_host(before, ours));
        times[1].push_back(microseconds_on_host(before, bare));
    }
    std::printf("%-18s %10.2f %10.2f\n", state, median(times[0]), median(times[1]));
}

void measure_warm_call() {
    boost::compute::command_queue& queue = kiln::default_queue();
    const kiln::vector<unsigned> input(std::vector<unsigned>(256, 1)), output(256);
    const auto fifty_statements = [&] {
        kiln::for_each_index(1, [in = kiln::view(input), out = kiln::span(output)](auto i) {
            auto x = in[i];
            kiln::var<unsigned> sum;
            for (unsigned part = 1; part <= 6; ++part) {  // Each part has eight statements.
                const auto y = x * 5U + part;
                x ^= y >> 3U;
                kiln::if_(x > y, [&] { sum += x; });
                kiln::for_(0U, part, [&](auto k) { sum ^= k; });
                x += sum;
                out[i] = x;
            }
        });
    };
    boost::compute::kernel bare = boost::compute::kernel::create_with_source(
        "kernel void copy(global const uint* in, global uint* out) { out[get_global_id(0)] = in[get_global_id(0)]; }",
        "copy", queue.get_context());
    const auto bare_enqueue = [&] {
        constexpr std::size_t items = 256;
        bare.set_args(input.get_buffer(), output.get_buffer());
        clEnqueueNDRangeKernel(queue.get(), bare.get(), 1, nullptr, &items, &items, 0, nullptr, nullptr);
    };
    const kiln::vector<unsigned> ballast(std::size_t{1} << 24);
    const bool is_gpu = (queue.get_device().type() & CL_DEVICE_TYPE_GPU) != 0;
    const auto occupy = [&] {
        for (int round = 0; round < (is_gpu ? 60 : 1); ++round) kiln::fill(ballast.begin(), ballast.end(), round);
        queue.flush();
    };
    std::printf("\nthe host's time for a warm call, median\n%-18s %10s %10s\n", "50 statements", "C++, us", "bare, us");
    compare_on_host("busy device", occupy, fifty_statements, bare_enqueue);
    compare_on_host(
        "idle device", [] {}, fifty_statements, bare_enqueue);
}

}  // namespace
}  // namespace perf

int main(int argc, char** argv) try {
    const std::size_t size = count_argument(argc, argv, "kiln_kernel_perf [SIZE]");
    std::printf("%s, size %zu, least of several runs\n%-18s %10s %10s %10s\n",
                kiln::default_queue().get_device().name().c_str(), size, "kernel", "C++, ms", "twin, ms", "slower by");
    perf::compare_bvh(size);
    perf::compare_step_loop(size);
    perf::measure_warm_call();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
