// Measures the histograms, segments, sets and ranks of Kiln, and those that the standard library has.
#include "harness/host_workspace.hpp"
#include "harness/opencl_workspace.hpp"
#include "peers/peers.hpp"
#include "peers/primitives.hpp"

#include <kiln/kiln.hpp>

#include <algorithm>
#include <cstdint>

namespace perf {

std::vector<contender> kiln_composed() {
    using ranges = const std::vector<word_range<boost::compute::buffer_iterator<std::uint32_t>>>&;
    using queue_ref = boost::compute::command_queue&;
    const auto timed = [](const char* algorithm, void (*call)(ranges, queue_ref)) {
        const auto on_its_queue = [call](ranges a, opencl_workspace& data) { call(a, data.queue()); };
        return contender{algorithm, "Kiln", on_uint32<opencl_workspace>(on_its_queue)};
    };
    return {
        timed("histogram",
              [](ranges a, queue_ref queue) { kiln::histogram(a[0].first, a[0].last, a[1].first, a[1].last, queue); }),
        timed("segmented_reduce",
              [](ranges a, queue_ref queue) {
                  kiln::segmented_reduce(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first, queue);
              }),
        timed("run_length_encode",
              [](ranges a, queue_ref queue) {
                  kiln::run_length_encode(a[0].first, a[0].last, a[1].first, a[2].first, kiln::into(a[3].first, queue));
              }),
        timed("set_intersection",
              [](ranges a, queue_ref queue) {
                  kiln::set_intersection(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first,
                                         kiln::into(a[3].first, queue));
              }),
        timed("argsort", [](ranges a, queue_ref queue) { kiln::argsort(a[0].first, a[0].last, a[1].first, queue); }),
        timed("top_k",
              [](ranges a, queue_ref queue) {
                  kiln::top_k(a[0].first, a[0].last, a[1].last - a[1].first, a[1].first, queue);
              }),
        timed("nth_element",
              [](ranges a, queue_ref queue) {
                  kiln::nth_element(a[0].first, a[0].first + (a[0].last - a[0].first) / 2, a[0].last, queue);
              }),
    };
}

std::vector<contender> standard_library_composed() {
    using ranges = const std::vector<word_range<std::uint32_t*>>&;
    const auto timed = [](const char* algorithm, void (*call)(ranges)) {
        return contender{algorithm, "standard library",
                         on_uint32<host_workspace>([call](ranges a, host_workspace& /*data*/) { call(a); })};
    };
    return {
        timed("set_intersection",
              [](ranges a) {
                  const auto* end = std::set_intersection(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first);
                  *a[3].first = static_cast<std::uint32_t>(end - a[2].first);
              }),
        timed("top_k", [](ranges a) { std::partial_sort_copy(a[0].first, a[0].last, a[1].first, a[1].last); }),
        timed("nth_element",
              [](ranges a) { std::nth_element(a[0].first, a[0].first + (a[0].last - a[0].first) / 2, a[0].last); }),
    };
}

}  // namespace perf
