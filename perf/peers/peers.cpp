#include "peers/peers.hpp"

#include <string>

namespace perf {
namespace {

[[maybe_unused]] peer missing(const std::string& name, const std::vector<std::string>& algorithms,
                              const std::string& remedy) {
    peer absent{name, "", {}};
    for (const std::string& algorithm : algorithms) {
        absent.contenders.push_back({algorithm, name, skipped_because("not in this build (" + remedy + ")")});
    }
    return absent;
}

peer with(peer library, const std::vector<contender>& more) {
    library.contenders.insert(library.contenders.end(), more.begin(), more.end());
    return library;
}

}  // namespace

std::vector<peer> all_peers() {
    std::vector<peer> peers = {
        with(with(with(kiln_peer(), kiln_primitives()), kiln_composed()), kiln_programs()), device_copy_peer(),
        with(boost_compute_peer(), boost_compute_primitives()),
        with(with(standard_library_peer(), standard_library_primitives()), standard_library_composed())};
#ifdef KILN_PERF_HAS_CUDA
    peers.push_back(thrust_peer());
    peers.push_back(with(with(with(cub_peer(), cub_primitives()), cuda_composed()), cub_programs()));
#else
    const std::string cuda = "needs an NVIDIA GPU and the CUDA toolkit";
    peers.push_back(missing("Thrust",
                            {"reverse", "sequence", "sort", "sort_by_key", "sort_host", "transform", "transform_host",
                             "fill", "set_intersection"},
                            cuda));
    peers.push_back(missing("CUB sort", {"top_k", "nth_element"}, cuda));
    peers.push_back(
        missing("CUB",
                {"sort", "sort_by_key", "sort_by_comparator", "segmented_sort", "segmented_sort_by_key", "transform",
                 "reduce", "scan", "copy_if", "unique", "reduce_by_key", "merge", "min_element", "count_if",
                 "inclusive_scan", "scan_by_key", "pipeline", "bvh", "step_loop"},
                cuda));
    peers.push_back(missing("CUB", {"histogram", "segmented_reduce", "run_length_encode", "argsort", "top_k"}, cuda));
#endif
#ifdef KILN_PERF_HAS_TBB
    peers.push_back(tbb_peer());
#else
    peers.push_back(missing("TBB", {"sort"}, "install libtbb-dev"));
#endif
#ifdef KILN_PERF_HAS_VQSORT
    peers.push_back(vqsort_peer());
#else
    peers.push_back(missing("vqsort", {"sort"}, "install Highway, as docs/performance.md describes"));
#endif
#ifdef KILN_PERF_HAS_IPS4O
    peers.push_back(ips4o_peer());
#else
    peers.push_back(
        missing("IPS4o", {"sort", "sort_by_comparator"}, "install libips4o-dev, and use a compiler with OpenMP"));
#endif
#ifdef KILN_PERF_HAS_CGAL
    peers.push_back(cgal_peer());
#else
    peers.push_back(missing("CGAL", {"miniball"}, "install libcgal-dev"));
#endif
    return peers;
}

}  // namespace perf
