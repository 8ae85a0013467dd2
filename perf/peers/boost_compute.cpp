#include "harness/opencl_workspace.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"

#include <boost/compute/algorithm/iota.hpp>
#include <boost/compute/algorithm/reverse.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/version.hpp>

namespace perf {

peer boost_compute_peer() {
    namespace compute = boost::compute;
    const auto reverse = [](auto first, auto last, auto& data) { compute::reverse(first, last, data.queue()); };
    const auto iota = [](auto first, auto last, auto& data) {
        // Its iota does not compile with a start value narrower than int, so the plus sign widens that.
        compute::iota(first, last, +typename decltype(first)::value_type{}, data.queue());
    };
    const auto sort = [](auto first, auto last, auto& data) { compute::sort(first, last, data.queue()); };
    const auto sort_by_key = [](auto first, auto last, opencl_workspace& data) {
        compute::stable_sort_by_key(first, last, data.begin<sort_value>(1), data.queue());
    };
    const auto sort_by_comparator = [](auto first, auto last, auto& data) {
        compute::sort(first, last, compute::lambda::_1 < compute::lambda::_2, data.queue());
    };
    const std::string name = "Boost.Compute";
    return {name,
            dotted_version(BOOST_VERSION / 100000, BOOST_VERSION / 100 % 1000, BOOST_VERSION % 100),
            {
                {"reverse", name, on_range<opencl_workspace>(reverse)},
                {"sequence", name, on_range<opencl_workspace>(iota)},
                {"sort", name, on_range<opencl_workspace>(sort)},
                {"sort_by_comparator", name, on_range<opencl_workspace>(sort_by_comparator)},
                {"sort_by_key", name, on_range<opencl_workspace>(sort_by_key)},
            }};
}

}  // namespace perf
