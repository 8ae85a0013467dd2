// Measures the primitives of Kiln, Boost.Compute and the standard library. Kiln leaves a result's length on the device,
// as CUB does.
#include "peers/primitives.hpp"

#include "harness/host_workspace.hpp"
#include "harness/opencl_workspace.hpp"
#include "peers/peers.hpp"

#include <kiln/algorithm/by_key.hpp>
#include <kiln/algorithm/copy.hpp>
#include <kiln/algorithm/fill.hpp>
#include <kiln/algorithm/merge.hpp>
#include <kiln/algorithm/reduce.hpp>
#include <kiln/algorithm/scan.hpp>
#include <kiln/algorithm/select.hpp>
#include <kiln/algorithm/transform.hpp>
#include <kiln/into.hpp>

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/merge.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/algorithm/unique.hpp>
#include <boost/compute/lambda.hpp>

#include <algorithm>
#include <numeric>

namespace perf {
namespace {

namespace compute = boost::compute;

using device_ranges = const std::vector<word_range<compute::buffer_iterator<word>>>&;
using host_ranges = const std::vector<word_range<word*>>&;
using queue_ref = compute::command_queue&;

preparer on_device(void (*call)(device_ranges, queue_ref)) {
    return on_words<opencl_workspace>([call](device_ranges a, opencl_workspace& data) { call(a, data.queue()); });
}

/// Prepares a call that returns its result's length to the host. The length goes to the last array after the timing.
preparer returning_length(std::ptrdiff_t (*call)(device_ranges, queue_ref)) {
    return [call](const problem& task, cl_command_queue queue) {
        const auto data = std::make_shared<opencl_workspace>(task, queue);
        const auto ranges = word_ranges(*data, task);
        const auto length = std::make_shared<word>();
        prepared_call ready{data, [=] { *length = static_cast<word>(call(ranges, data->queue())); }};
        ready.collect = [=] { kiln::copy(length.get(), length.get() + 1, ranges.back().first, data->queue()); };
        return ready;
    };
}

preparer on_host(void (*call)(host_ranges)) {
    return on_words<host_workspace>([call](host_ranges a, host_workspace& /*data*/) { call(a); });
}

/// The standard library has none, so this is the loop that one would write.
void reduce_by_key_on_host(host_ranges a) {
    const word* key = a[0].first;
    const word* value = a[1].first;
    word runs = 0;
    for (; key != a[0].last; ++runs) {
        const word own = *key;
        word sum = 0;
        for (; key != a[0].last && *key == own; ++key) sum += *value++;
        a[2].first[runs] = own;
        a[3].first[runs] = sum;
    }
    *a[4].first = runs;
}

}  // namespace

std::vector<contender> kiln_primitives() {
    const auto timed = [](const char* algorithm, auto call) { return contender{algorithm, "Kiln", on_device(call)}; };
    return {
        timed("transform",
              [](device_ranges a, queue_ref queue) {
                  kiln::transform(a[0].first, a[0].last, a[1].first, triple_and_add_one(), queue);
              }),
        timed("fill", [](device_ranges a, queue_ref queue) { kiln::fill(a[0].first, a[0].last, fill_value, queue); }),
        timed("reduce",
              [](device_ranges a, queue_ref queue) { kiln::reduce(a[0].first, a[0].last, a[1].first, queue); }),
        timed("scan",
              [](device_ranges a, queue_ref queue) { kiln::exclusive_scan(a[0].first, a[0].last, a[1].first, queue); }),
        timed("copy_if",
              [](device_ranges a, queue_ref queue) {
                  kiln::copy_if(a[0].first, a[0].last, a[1].first, is_odd(), kiln::into(a[2].first, queue));
              }),
        timed("unique", [](device_ranges a,
                           queue_ref queue) { kiln::unique(a[0].first, a[0].last, kiln::into(a[1].first, queue)); }),
        timed("reduce_by_key",
              [](device_ranges a, queue_ref queue) {
                  kiln::reduce_by_key(a[0].first, a[0].last, a[1].first, a[2].first, a[3].first,
                                      kiln::into(a[4].first, queue));
              }),
        timed("merge",
              [](device_ranges a, queue_ref queue) {
                  kiln::merge(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first, queue);
              }),
    };
}

std::vector<contender> boost_compute_primitives() {
    using compute::lambda::_1;
    const char* const name = "Boost.Compute";
    const auto timed = [&](const char* algorithm, auto call) { return contender{algorithm, name, on_device(call)}; };
    const auto timed_with_length = [&](const char* algorithm, auto call) {
        return contender{algorithm, name, returning_length(call)};
    };
    return {
        timed("transform",
              [](device_ranges a, queue_ref queue) {
                  compute::transform(a[0].first, a[0].last, a[1].first, _1 * 3U + 1U, queue);
              }),
        timed("fill",
              [](device_ranges a, queue_ref queue) { compute::fill(a[0].first, a[0].last, fill_value, queue); }),
        timed("reduce",
              [](device_ranges a, queue_ref queue) { compute::reduce(a[0].first, a[0].last, a[1].first, queue); }),
        timed("scan", [](device_ranges a,
                         queue_ref queue) { compute::exclusive_scan(a[0].first, a[0].last, a[1].first, queue); }),
        timed_with_length("copy_if",
                          [](device_ranges a, queue_ref queue) {
                              return compute::copy_if(a[0].first, a[0].last, a[1].first, (_1 & 1U) != 0U, queue) -
                                     a[1].first;
                          }),
        timed_with_length("unique",
                          [](device_ranges a, queue_ref queue) {
                              return compute::unique(a[0].first, a[0].last, queue) - a[0].first;
                          }),
        timed_with_length(
            "reduce_by_key",
            [](device_ranges a, queue_ref queue) {
                return compute::reduce_by_key(a[0].first, a[0].last, a[1].first, a[2].first, a[3].first, queue).first -
                       a[2].first;
            }),
        timed("merge",
              [](device_ranges a, queue_ref queue) {
                  compute::merge(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first, queue);
              }),
    };
}

std::vector<contender> standard_library_primitives() {
    const auto timed = [](const char* algorithm, auto call) {
        return contender{algorithm, "standard library", on_host(call)};
    };
    return {
        timed("transform",
              [](host_ranges a) { std::transform(a[0].first, a[0].last, a[1].first, triple_and_add_one()); }),
        timed("fill", [](host_ranges a) { std::fill(a[0].first, a[0].last, fill_value); }),
        timed("reduce", [](host_ranges a) { *a[1].first = std::reduce(a[0].first, a[0].last); }),
        timed("scan", [](host_ranges a) { std::exclusive_scan(a[0].first, a[0].last, a[1].first, 0U); }),
        timed("copy_if",
              [](host_ranges a) {
                  *a[2].first =
                      static_cast<word>(std::copy_if(a[0].first, a[0].last, a[1].first, is_odd()) - a[1].first);
              }),
        timed("unique",
              [](host_ranges a) { *a[1].first = static_cast<word>(std::unique(a[0].first, a[0].last) - a[0].first); }),
        timed("reduce_by_key", reduce_by_key_on_host),
        timed("merge", [](host_ranges a) { std::merge(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first); }),
    };
}

}  // namespace perf
