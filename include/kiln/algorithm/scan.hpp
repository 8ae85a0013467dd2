// kiln::inclusive_scan and kiln::exclusive_scan. The output may be the input.
//
// The operator must be associative. It need not commute or have an identity. Values are combined in the operator's type
// if it has one, and otherwise in their own, widened to that of the output, the initial value or what the operator
// returns. A single-pass scan groups them as its tiles happen to finish, so floats may then round differently from run
// to run. Other scans, and any under kiln::on(queue).reproducible(), give the same bits at each run.
//
// Cost: on NVIDIA, values of up to 16 bytes take a single pass. Otherwise the input is read up to twice. Scratch is
// under 2% of the input.
// Throws kiln::invalid_argument for a bad range, or if the output overlaps the input in any other way, or a view; and
// kiln::out_of_memory.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/host/totals.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/accumulator.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/scan/scan.hpp>

#include <memory>
#include <type_traits>

namespace kiln {
namespace detail {

/// The scan is exclusive unless Init is void.
template <class Init, class Input, class Output, class Operator>
Output scan_range(const char* algorithm, Input first, Input last, Output result, [[maybe_unused]] const Init* init,
                  const Operator& combine, const execution& where) {
    if constexpr (are_on_host<Input, Output>) {
        using totals = host::totals_of<Operator, host_element<Input>, host_element<Output>, Init>;
        host::call call(algorithm, where);
        const auto input = call.reads(first, last);
        const auto host_version = [&](auto from, auto /*last*/, auto output, const auto& step) {
            host::scan(totals::with(call, step), from, input.count, output, init);
            return output;
        };
        const auto device_version = [&](auto from, auto to, auto output, const auto&... rest) {
            return detail::scan_range(algorithm, from, to, output, init, rest...);
        };
        const auto in_pieces = [&](auto& device) {
            return host::scan_in_pieces<totals>(
                call, device, first, input.count, result, init, [&](auto begin, auto end, const execution& nested) {
                    detail::scan_range<void>(algorithm, begin, end, begin, nullptr, combine, nested);
                });
        };
        return call.run_or_split(totals::kind, host_version, device_version, in_pieces, input,
                                 call.writes_in_step<typename totals::total>(result, input.count),
                                 totals::calls(combine));
    } else {
        checked_call call(algorithm, where);
        const auto input = call.reads_in_step("input range", first, last);
        const item_count count = call.limited(input.count, result);
        const auto output = call.writes_in_step("output range", result, count.most);
        const accumulator<Operator, element_of<Input>, element_of<Output>, Init> totals(call, combine, input.count);
        const auto load = [&](const index_expr& i) { return totals.enter(input.range.load(i)); };
        const auto store = [&](const index_expr& i, symbol /*item*/, symbol prefix) {
            output.range.store(i, totals.leave(prefix));
        };
        const any_operator by = totals.as_operator();
        if constexpr (std::is_void_v<Init>) {
            run_scan(call, {count, by.bytes, load, by, store});
        } else {
            const auto start = [&] { return totals.start(*init); };
            run_scan(call, {count, by.bytes, load, by, store, start});
        }
        return detail::advanced(result, count.most);
    }
}

}  // namespace detail

/// result[i] is the total of the elements up to and including i. Returns the end of the output.
template <class Input, class Output, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output inclusive_scan(Input first, Input last, Output result, Operator combine, const execution& where = {}) {
    return detail::scan_range<void>("inclusive_scan", first, last, result, nullptr, combine, where);
}

template <class Input, class Output, detail::unless_container<Input> = 0>
Output inclusive_scan(Input first, Input last, Output result, const execution& where = {}) {
    return kiln::inclusive_scan(first, last, result, detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// result[i] is the total of `init` and the elements before i. Returns the end of the output.
template <class Input, class Output, class T, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output exclusive_scan(Input first, Input last, Output result, const T& init, Operator combine,
                      const execution& where = {}) {
    return detail::scan_range("exclusive_scan", first, last, result, std::addressof(init), combine, where);
}

template <class Input, class Output, class T, detail::unless_execution<T> = 0, detail::unless_container<Input> = 0>
Output exclusive_scan(Input first, Input last, Output result, const T& init, const execution& where = {}) {
    return kiln::exclusive_scan(first, last, result, init, detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// Sums from zero.
template <class Input, class Output, detail::unless_container<Input> = 0>
Output exclusive_scan(Input first, Input last, Output result, const execution& where = {}) {
    return kiln::exclusive_scan(first, last, result, detail::zero<detail::any_element_of<Input>>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(inclusive_scan, "[]n")
KILN_DETAIL_TAKES_CONTAINERS(exclusive_scan, "[]n")

}  // namespace kiln
