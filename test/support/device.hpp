// The device under test: Boost.Compute's default one, with Kiln's view of it bent by KILN_TEST_SETUP. That variable
// holds any of these words, and lets one device run the paths of all others:
//
//     wide        64-bit indices at every size
//     split       the same, with a large grid split into many launches
//     one_sweep   the sort and the scan whose work-groups wait for each other
//     scans       the same, for suites that run many such scans. They are skipped on pocl 5.
//     votes       ranks from votes alone, without first trying a bare atomic
//     cpu, gpu    the kernels for that kind of device
//     lanes=N     sub-groups of that width, on a device that lets a kernel choose
//     intel       Intel's functions for them, not Khronos's
#pragma once

#include <kiln/detail/group/pack.hpp>
#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/map/tuning.hpp>
#include <kiln/detail/merge/tile.hpp>
#include <kiln/detail/miniball/tuning.hpp>
#include <kiln/detail/reduce/tuning.hpp>
#include <kiln/detail/reverse/tile.hpp>
#include <kiln/detail/runtime/runtime.hpp>
#include <kiln/detail/scan/tuning.hpp>
#include <kiln/detail/search/tuning.hpp>
#include <kiln/detail/segmented_sort/tile.hpp>
#include <kiln/detail/sort/cpu_tuning.hpp>
#include <kiln/detail/sort/tuning.hpp>

#include <boost/compute/command_queue.hpp>
#include <boost/test/tools/assertion_result.hpp>
#include <boost/test/tree/decorator.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace support {

namespace compute = boost::compute;

using kiln::detail::chunk_tuning;
using kiln::detail::cpu_sort_tuning;
using kiln::detail::gpu_sort_tuning;
using kiln::detail::map_tuning;
using kiln::detail::merge_tuning;
using kiln::detail::miniball_tuning;
using kiln::detail::reduce_tuning;
using kiln::detail::scan_tuning;
using kiln::detail::search_tuning;
using kiln::detail::segmented_sort_tuning;

/// The queue that tests share, and with it their kernels.
compute::command_queue& queue();

/// A queue in a context of its own, for which Kiln has nothing cached. Releases that cache when it goes.
class private_context {
public:
    explicit private_context(cl_command_queue_properties properties = 0);
    ~private_context();
    private_context(const private_context&) = delete;
    private_context& operator=(const private_context&) = delete;

    compute::context context;  // Intel's runtime does not keep one for its queue's sake
    compute::command_queue queue;
};

kiln::detail::device_state& state_of(const compute::command_queue& queue);

/// Probes a driver that needs it now, so that a test which counts a sort's builds does not count the probe's.
void probe_driver(const compute::command_queue& queue);

/// What programs with 32-bit indices are made for, unless the setup says otherwise.
kiln::detail::target target_of(const compute::command_queue& queue);

/// An environment variable, or nothing if it is unset.
std::string variable(const char* name);
std::size_t number_in(const char* name, std::size_t if_unset);

/// Whether the device is Oclgrind, on which only small inputs end in time.
bool is_emulated();

/// These are preconditions, so that a case which cannot run is reported as skipped.
boost::test_tools::assertion_result has_fp64(boost::unit_test::test_unit_id /*test*/);
boost::test_tools::assertion_result has_cpu_kernels(boost::unit_test::test_unit_id /*test*/);
boost::test_tools::assertion_result holds_or_skips(bool holds, const char* reason);

/// 0, 1, 2, 3, and each threshold with its two neighbours.
std::vector<std::size_t> sizes_around(const std::vector<std::size_t>& thresholds);

/// Sets an environment variable until the end of the scope.
class scoped_variable {
public:
    scoped_variable(const char* name, const std::string& value);
    ~scoped_variable();
    scoped_variable(const scoped_variable&) = delete;
    scoped_variable& operator=(const scoped_variable&) = delete;

private:
    const char* name_;
    std::string previous_;
};

}  // namespace support
