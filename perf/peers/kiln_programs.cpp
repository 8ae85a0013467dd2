// The two whole examples: as they are, and with their kernels replaced by hand-written OpenCL C.
#include "harness/opencl_workspace.hpp"
#include "peers/peers.hpp"
#include "twins/opencl.hpp"

#include <memory>
#include <stdexcept>
#include <type_traits>

namespace perf {
namespace {

template <class Kernels>
Kernels make_kernels(const boost::compute::command_queue& queue) {
    if constexpr (std::is_empty_v<Kernels>) {
        return {};
    } else {
        return Kernels(queue);
    }
}

/// The examples keep their own vectors, so the arrays are copied in and out, outside the timing.
template <class T>
void copy_in(opencl_workspace& data, std::size_t array, const kiln::vector<T>& to) {
    kiln::copy(data.begin<T>(array), data.end<T>(array), to.begin(), data.queue());
}

template <class T>
void copy_out(opencl_workspace& data, const kiln::vector<T>& from, std::size_t array) {
    if (from.end() - from.begin() != data.end<T>(array) - data.begin<T>(array))
        throw std::runtime_error("the result has another length");
    kiln::copy(from.begin(), from.end(), data.begin<T>(array), data.queue());
}

template <class Kernels>
prepared_call prepare_bvh(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<opencl_workspace>(task, queue);
    const auto tree =
        std::make_shared<bvh::Tree>(kiln::vector<bvh::Vec>(3 * task.load.size, data->queue()), data->queue());
    tree->pairs = kiln::vector<bvh::Pair>(task.initial[1].count, data->queue());
    return {data, [tree, kernels = make_kernels<Kernels>(data->queue())] { bvh::build_and_query(*tree, kernels); },
            [=] {
                copy_in(*data, 0, tree->vertices);
                copy_in(*data, 1, tree->pairs);
                copy_in(*data, 2, tree->spheres);
            },
            [=] {
                copy_out(*data, tree->pairs, 1);
                copy_out(*data, tree->spheres, 2);
            }};
}

template <class Kernels>
prepared_call prepare_step_loop(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<opencl_workspace>(task, queue);
    const auto state = std::make_shared<step_loop::State>(
        kiln::vector<step_loop::Particle>(task.load.size, data->queue()), data->queue());
    return {data, [state, kernels = make_kernels<Kernels>(data->queue())] { step_loop::run(*state, kernels); },
            [=] { copy_in(*data, 0, state->particles); },
            [=] {
                copy_out(*data, state->particles, 0);
                copy_out(*data, state->cells, 1);
            }};
}

}  // namespace

std::vector<contender> kiln_programs() {
    return {
        {"bvh", "Kiln", prepare_bvh<bvh::Kernels>},
        {"bvh", "OpenCL C", prepare_bvh<bvh_twin>},
        {"step_loop", "Kiln", prepare_step_loop<step_loop::Kernels>},
        {"step_loop", "OpenCL C", prepare_step_loop<step_loop_twin>},
    };
}

}  // namespace perf
