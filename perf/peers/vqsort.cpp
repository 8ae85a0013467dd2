// Measures Highway's vectorised quicksort, which uses one thread and picks the widest instructions at run time.
#include "harness/host_workspace.hpp"
#include "peers/peers.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace perf {
namespace {

prepared_call prepare_sort(const problem& task, cl_command_queue queue) {
    return with_type(task.load.type, [&](auto zero) -> prepared_call {
        using T = decltype(zero);
        if constexpr (sizeof(T) == 1) {
            throw not_applicable("it has no sort for 8-bit keys");
        } else {
            const auto data = std::make_shared<host_workspace>(task, queue);
            const auto sorter = std::make_shared<hwy::Sorter>();
            const std::size_t count = task.load.size;
            return {data, [=] { (*sorter)(data->begin<T>(0), count, hwy::SortAscending()); }};
        }
    });
}

}  // namespace

peer vqsort_peer() {
    return {"vqsort",
            "Highway " KILN_PERF_HIGHWAY_VERSION,
            {
                {"sort", "vqsort", prepare_sort},
                {"sort_by_key", "vqsort", skipped_because("it has no stable sort")},
            }};
}

}  // namespace perf
