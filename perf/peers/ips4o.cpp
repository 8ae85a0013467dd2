// Measures the parallel sample sort IPS4o, on all cores. It is not stable. Its buffers are allocated outside the
// clock.
#include "harness/host_workspace.hpp"
#include "peers/peers.hpp"

#include <ips4o.hpp>

#include <memory>

namespace perf {
namespace {

prepared_call prepare_sort(const problem& task, cl_command_queue queue) {
    return with_type(task.load.type, [&](auto zero) -> prepared_call {
        using T = decltype(zero);
        const auto data = std::make_shared<host_workspace>(task, queue);
        const int threads = ips4o::Config<>::numThreadsFor(data->begin<T>(0), data->end<T>(0),
                                                           ips4o::DefaultThreadPool::maxNumThreads());
        if (threads < 2) return {data, [=] { ips4o::sort(data->begin<T>(0), data->end<T>(0)); }};
        using sorter_type = decltype(ips4o::parallel::make_sorter<T*>(threads));
        const auto sorter = std::make_shared<sorter_type>(ips4o::parallel::make_sorter<T*>(threads));
        return {data, [=] { (*sorter)(data->begin<T>(0), data->end<T>(0)); }};
    });
}

}  // namespace

peer ips4o_peer() {
    return {"IPS4o",
            "no version number",
            {
                {"sort", "IPS4o", prepare_sort},
                {"sort_by_comparator", "IPS4o", prepare_sort},
                {"sort_by_key", "IPS4o", skipped_because("it has no stable sort")},
            }};
}

}  // namespace perf
