// kiln::inclusive_scan and kiln::exclusive_scan, on device ranges. The output may be the input.
//
// The operator must be associative. It need not commute or have an identity. Values are combined in the operator's type
// if it has one, and otherwise in their own, widened to that of the output or the initial value. A single-pass scan
// groups them as its tiles happen to finish, so floats may then round differently from run to run. Other scans give the
// same bits at each run.
//
// Cost: on NVIDIA, values of up to 16 bytes take a single pass. Otherwise the input is read up to twice. Scratch is
// under 2% of the input.
// Throws kiln::invalid_argument for a bad range, or if the output overlaps the input in any other way, or a view; and
// kiln::out_of_memory.
#pragma once

#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/range/total_type.hpp>
#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/strategy/scan.hpp>

#include <optional>

namespace kiln {
namespace detail {

/// With `init`, the scan is exclusive.
template <class Total, class Input, class Output, class Operator>
Output scan_range(const char* algorithm, Input first, Input last, Output result, const std::optional<Total>& init,
                  const Operator& combine, optional_queue queue) {
    checked_call the(algorithm, queue);
    const auto input = the.reads_in_step("input range", first, last);
    const auto output = the.writes_in_step("output range", result, input.count);
    const auto joined = the.function<Total, Total, Total>("operator's view", combine);
    const auto load = [&](const index_expr& i) {
        return detail::symbol_of(detail::convert<Total>(input.range.load(i)));
    };
    const auto store = [&](const index_expr& i, symbol /*item*/, symbol prefix) {
        output.range.store(i, expr<Total>(prefix));
    };
    const auto start = [&] { return detail::symbol_of(detail::lift(*init)); };
    scan_job job{input.count, sizeof(Total), load, {sizeof(Total), joined, commutes<Operator, Total>}, store};
    if (init) job.start = start;
    run_scan(the.run, job);
    return detail::advanced(result, input.count);
}

}  // namespace detail

/// result[i] is the total of the elements up to and including i. Returns the end of the output.
template <class Input, class Output, class Operator, detail::unless_queue<Operator> = 0>
Output inclusive_scan(Input first, Input last, Output result, Operator combine, detail::optional_queue queue = {}) {
    using total = detail::total_t<Operator, detail::element_of<Input>, detail::element_of<Output>>;
    return detail::scan_range<total>("inclusive_scan", first, last, result, std::nullopt, combine, queue);
}

template <class Input, class Output>
Output inclusive_scan(Input first, Input last, Output result, detail::optional_queue queue = {}) {
    return kiln::inclusive_scan(first, last, result, detail::plus_for<detail::element_of<Input>>(), queue);
}

/// result[i] is the total of `init` and the elements before i. Returns the end of the output.
template <class Input, class Output, class T, class Operator, detail::unless_queue<Operator> = 0>
Output exclusive_scan(Input first, Input last, Output result, const T& init, Operator combine,
                      detail::optional_queue queue = {}) {
    using total = detail::total_t<Operator, detail::element_of<Input>, detail::element_of<Output>, T>;
    return detail::scan_range<total>("exclusive_scan", first, last, result, detail::to_element<total>(init), combine,
                                     queue);
}

template <class Input, class Output, class T, detail::unless_queue<T> = 0>
Output exclusive_scan(Input first, Input last, Output result, const T& init, detail::optional_queue queue = {}) {
    return kiln::exclusive_scan(first, last, result, init, detail::plus_for<detail::element_of<Input>>(), queue);
}

/// Sums from zero.
template <class Input, class Output>
Output exclusive_scan(Input first, Input last, Output result, detail::optional_queue queue = {}) {
    return kiln::exclusive_scan(first, last, result, detail::zero<detail::element_of<Input>>(), queue);
}

}  // namespace kiln
