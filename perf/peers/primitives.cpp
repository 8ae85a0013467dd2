// Measures the primitives of Kiln, Boost.Compute and the standard library. Kiln leaves a result's length on the device,
// as CUB does.
#include "peers/primitives.hpp"

#include "harness/host_workspace.hpp"
#include "harness/opencl_workspace.hpp"
#include "peers/peers.hpp"

#include <kiln/kiln.hpp>

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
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

using queue_ref = compute::command_queue&;

/// Boost.Compute is measured on uint32 alone, since each type is slow to compile.
using narrow_ranges = const std::vector<word_range<compute::buffer_iterator<std::uint32_t>>>&;

/// Prepares a call that returns its result's length to the host, or -1 if it has none. The length goes to the last
/// array after the timing.
preparer on_narrow_words(std::ptrdiff_t (*call)(narrow_ranges, queue_ref)) {
    return [call](const problem& task, cl_command_queue queue) {
        if (task.load.type != element_type::uint32) throw not_applicable("measured on uint32 only");
        const auto data = std::make_shared<opencl_workspace>(task, queue);
        const auto ranges = word_ranges<std::uint32_t>(*data, task);
        const auto length = std::make_shared<std::ptrdiff_t>();
        prepared_call ready{data, [=] { *length = call(ranges, data->queue()); }};
        ready.collect = [=] {
            if (*length >= 0)
                kiln::fill(ranges.back().first, ranges.back().last, static_cast<std::uint32_t>(*length), data->queue());
        };
        return ready;
    };
}

/// Kiln must learn the selection's length on the host, as CUB must.
template <class Ranges>
void run_pipeline(const Ranges& a, queue_ref queue) {
    const auto cells = a[1].first, sums = a[2].first, kept = a[3].first;
    const kiln::vector<cl_uint> kept_count(1, queue);
    const kiln::execution of_kept = kiln::on(queue).limit(kept_count.begin());
    for (int round = 0; round < pipeline_rounds; ++round) {
        kiln::transform(a[0].first, a[0].last, cells, hashed_cell(), queue);
        kiln::inclusive_scan(cells, a[1].last, sums, queue);
        kiln::copy_if(cells, a[1].last, kept, is_odd(), kiln::on(queue).into(kept_count.begin()));
        kiln::sort_by_key(kept, a[3].last, sums, of_kept);
        kiln::reduce_by_key(kept, a[3].last, sums, a[4].first, a[5].first, of_kept.into(a[6].first));
    }
}

/// The standard library has none, so this is the loop that one would write.
template <class Word>
void reduce_by_key_on_host(const std::vector<word_range<Word*>>& a) {
    const Word* key = a[0].first;
    const Word* value = a[1].first;
    Word runs = 0;
    for (; key != a[0].last; ++runs) {
        const Word own = *key;
        Word sum = 0;
        for (; key != a[0].last && *key == own; ++key) sum += *value++;
        a[2].first[runs] = own;
        a[3].first[runs] = sum;
    }
    *a[4].first = runs;
}

template <class Word>
void store_number(const word_range<Word*>& result, std::ptrdiff_t number) {
    *result.first = static_cast<Word>(number);
}

}  // namespace

std::vector<contender> kiln_primitives() {
    const auto timed = [](const char* algorithm, auto call) {
        return contender{algorithm, "Kiln", on_words<opencl_workspace>([call](const auto& a, opencl_workspace& data) {
                             call(a, data.queue());
                         })};
    };
    return {
        timed("transform",
              [](const auto& a, queue_ref queue) {
                  kiln::transform(a[0].first, a[0].last, a[1].first, triple_and_add_one(), queue);
              }),
        timed("fill", [](const auto& a, queue_ref queue) { kiln::fill(a[0].first, a[0].last, fill_value, queue); }),
        timed("reduce", [](const auto& a, queue_ref queue) { kiln::reduce(a[0].first, a[0].last, a[1].first, queue); }),
        timed("scan",
              [](const auto& a, queue_ref queue) { kiln::exclusive_scan(a[0].first, a[0].last, a[1].first, queue); }),
        timed("copy_if",
              [](const auto& a, queue_ref queue) {
                  kiln::copy_if(a[0].first, a[0].last, a[1].first, is_odd(), kiln::into(a[2].first, queue));
              }),
        timed("unique", [](const auto& a,
                           queue_ref queue) { kiln::unique(a[0].first, a[0].last, kiln::into(a[1].first, queue)); }),
        timed("reduce_by_key",
              [](const auto& a, queue_ref queue) {
                  kiln::reduce_by_key(a[0].first, a[0].last, a[1].first, a[2].first, a[3].first,
                                      kiln::into(a[4].first, queue));
              }),
        timed("min_element",
              [](const auto& a, queue_ref queue) {
                  kiln::min_element(a[0].first, a[0].last, kiln::into(a[2].first, queue));
              }),
        timed("count_if",
              [](const auto& a, queue_ref queue) {
                  kiln::count_if(a[0].first, a[0].last, is_odd(), kiln::into(a[1].first, queue));
              }),
        timed("inclusive_scan",
              [](const auto& a, queue_ref queue) { kiln::inclusive_scan(a[0].first, a[0].last, a[1].first, queue); }),
        timed("scan_by_key",
              [](const auto& a, queue_ref queue) {
                  kiln::inclusive_scan_by_key(a[0].first, a[0].last, a[1].first, a[2].first, queue);
              }),
        timed("pipeline", [](const auto& a, queue_ref queue) { run_pipeline(a, queue); }),
        timed("merge",
              [](const auto& a, queue_ref queue) {
                  kiln::merge(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first, queue);
              }),
    };
}

std::vector<contender> boost_compute_primitives() {
    using compute::lambda::_1;
    constexpr std::ptrdiff_t no_length = -1;
    const auto timed = [](const char* algorithm, auto call) {
        return contender{algorithm, "Boost.Compute", on_narrow_words(call)};
    };
    return {
        timed("transform",
              [](narrow_ranges a, queue_ref queue) {
                  compute::transform(a[0].first, a[0].last, a[1].first, _1 * 3U + 1U, queue);
                  return no_length;
              }),
        timed("fill",
              [](narrow_ranges a, queue_ref queue) {
                  compute::fill(a[0].first, a[0].last, fill_value, queue);
                  return no_length;
              }),
        timed("reduce",
              [](narrow_ranges a, queue_ref queue) {
                  compute::reduce(a[0].first, a[0].last, a[1].first, queue);
                  return no_length;
              }),
        timed("scan",
              [](narrow_ranges a, queue_ref queue) {
                  compute::exclusive_scan(a[0].first, a[0].last, a[1].first, queue);
                  return no_length;
              }),
        timed("inclusive_scan",
              [](narrow_ranges a, queue_ref queue) {
                  compute::inclusive_scan(a[0].first, a[0].last, a[1].first, queue);
                  return no_length;
              }),
        timed("copy_if",
              [](narrow_ranges a, queue_ref queue) {
                  return compute::copy_if(a[0].first, a[0].last, a[1].first, (_1 & 1U) != 0U, queue) - a[1].first;
              }),
        timed("unique", [](narrow_ranges a,
                           queue_ref queue) { return compute::unique(a[0].first, a[0].last, queue) - a[0].first; }),
        timed(
            "reduce_by_key",
            [](narrow_ranges a, queue_ref queue) {
                return compute::reduce_by_key(a[0].first, a[0].last, a[1].first, a[2].first, a[3].first, queue).first -
                       a[2].first;
            }),
        timed("merge",
              [](narrow_ranges a, queue_ref queue) {
                  compute::merge(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first, queue);
                  return no_length;
              }),
    };
}

std::vector<contender> standard_library_primitives() {
    const auto timed = [](const char* algorithm, auto call) {
        return contender{algorithm, "standard library",
                         on_words<host_workspace>([call](const auto& a, host_workspace& /*data*/) { call(a); })};
    };
    const auto transform = [](const auto& a) {
        std::transform(a[0].first, a[0].last, a[1].first, triple_and_add_one());
    };
    return {
        timed("transform", transform),
        timed("transform_host", transform),
        timed("fill", [](const auto& a) { std::fill(a[0].first, a[0].last, fill_value); }),
        timed("reduce", [](const auto& a) { *a[1].first = std::reduce(a[0].first, a[0].last); }),
        timed("min_element",
              [](const auto& a) { store_number(a[2], std::min_element(a[0].first, a[0].last) - a[0].first); }),
        timed("count_if", [](const auto& a) { store_number(a[1], std::count_if(a[0].first, a[0].last, is_odd())); }),
        timed("scan",
              [](const auto& a) { std::exclusive_scan(a[0].first, a[0].last, a[1].first, decltype(+*a[0].first){0}); }),
        timed("inclusive_scan", [](const auto& a) { std::inclusive_scan(a[0].first, a[0].last, a[1].first); }),
        timed("copy_if",
              [](const auto& a) {
                  store_number(a[2], std::copy_if(a[0].first, a[0].last, a[1].first, is_odd()) - a[1].first);
              }),
        timed("unique", [](const auto& a) { store_number(a[1], std::unique(a[0].first, a[0].last) - a[0].first); }),
        timed("reduce_by_key", [](const auto& a) { reduce_by_key_on_host(a); }),
        timed("merge", [](const auto& a) { std::merge(a[0].first, a[0].last, a[1].first, a[1].last, a[2].first); }),
    };
}

}  // namespace perf
