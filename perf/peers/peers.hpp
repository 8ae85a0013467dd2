// These are the libraries that are measured. Each is defined in the source file of its name.
#pragma once

#include "harness/contender.hpp"

#include <vector>

namespace perf {

peer kiln_peer();
peer device_copy_peer();
peer boost_compute_peer();
peer standard_library_peer();
peer thrust_peer();
peer cub_peer();
peer tbb_peer();
peer vqsort_peer();
peer ips4o_peer();
peer cgal_peer();

/// Returns the peers in the order of the report. One that is not in this build has contenders that say why.
std::vector<peer> all_peers();

/// These return the same libraries' contenders for the primitives.
std::vector<contender> kiln_primitives();
std::vector<contender> boost_compute_primitives();
std::vector<contender> standard_library_primitives();
std::vector<contender> cub_primitives();

/// These return the contenders for the histograms, segments, sets and ranks. Those of CUDA include Thrust's.
std::vector<contender> kiln_composed();
std::vector<contender> standard_library_composed();
std::vector<contender> cuda_composed();

/// These return the contenders for the two whole examples.
std::vector<contender> kiln_programs();
std::vector<contender> cub_programs();

}  // namespace perf
