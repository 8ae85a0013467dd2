#include "harness/opencl_workspace.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"

#include <kiln/kiln.hpp>

namespace perf {
namespace {

preparer reverse_with(kiln::reverse_variant variant) {
    return on<opencl_workspace>(
        [variant](auto first, auto last, auto& data) { kiln::reverse(first, last, variant, data.queue()); });
}

entry prepare_miniball(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<opencl_workspace>(task, queue);
    return with_real_type(task.load.type, [&](auto zero) {
        using T = decltype(zero);
        const auto call = [data, points = task.load.points] {
            kiln::miniball<ball_dimension>(data->begin<T>(0), data->end<T>(0), points,
                                           data->begin<kiln::ball<T, ball_dimension>>(1), data->queue());
        };
        return entry{data, call};
    });
}

}  // namespace

peer kiln_peer() {
    const auto sequence = [](auto first, auto last, auto& data) { kiln::sequence(first, last, data.queue()); };
    const auto sort = [](auto first, auto last, auto& data) { kiln::sort(first, last, data.queue()); };
    const auto sort_by_key = [](auto first, auto last, opencl_workspace& data) {
        kiln::stable_sort_by_key(first, last, data.begin<sort_value>(1), data.queue());
    };
    return {"Kiln",
            KILN_PERF_KILN_VERSION,
            {
                {"reverse", "Kiln", reverse_with(kiln::reverse_variant::automatic)},
                {"reverse", "Kiln global", reverse_with(kiln::reverse_variant::global)},
                {"reverse", "Kiln local_tile", reverse_with(kiln::reverse_variant::local_tile)},
                {"sequence", "Kiln", on<opencl_workspace>(sequence)},
                {"sort", "Kiln", on<opencl_workspace>(sort)},
                {"sort_by_key", "Kiln", on<opencl_workspace>(sort_by_key)},
                {"miniball", "Kiln", prepare_miniball},
            }};
}

}  // namespace perf
