// Measures Threading Building Blocks, on all cores.
#include "harness/host_workspace.hpp"
#include "peers/peers.hpp"

#include <tbb/parallel_sort.h>
#include <tbb/version.h>

namespace perf {

peer tbb_peer() {
    const auto sort = [](auto first, auto last, auto& /*data*/) { tbb::parallel_sort(first, last); };
    return {"TBB",
            dotted_version(TBB_VERSION_MAJOR, TBB_VERSION_MINOR, TBB_VERSION_PATCH),
            {
                {"sort", "TBB", on_range<host_workspace>(sort)},
                {"sort_by_key", "TBB", skipped_because("it has no stable sort")},
            }};
}

}  // namespace perf
