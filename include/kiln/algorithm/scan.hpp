/// \file
/// Prefix sums, with any associative operator.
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

/// Sets `result[i]` to the total of the elements up to and including element `i`. The output may be the input.
///
///     kiln::vector<int> v{1, 2, 3};
///     kiln::inclusive_scan(v, v);
///     assert((v.to_host() == std::vector{1, 3, 6}));
///
/// The operator defaults to `+`. It must be associative, but need not commute or have an identity. docs/algorithms.md
/// has the rule for the type of the totals. A single-pass scan groups the values as its tiles happen to finish, so
/// floats may round differently from run to run. Other scans, and any that is `reproducible()`, give the same bits at
/// each run.
///
/// \return The end of the output.
/// \cost On NVIDIA, totals of up to 16 bytes take a single pass, in one launch. Otherwise the input is read up to
/// twice. Scratch for a large input is under 2% of it.
/// \shared_errors
template <class Input, class Output, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output inclusive_scan(Input first, Input last, Output result, Operator combine, const execution& where = {}) {
    return detail::scan_range<void>("inclusive_scan", first, last, result, nullptr, combine, where);
}

/// \overload
template <class Input, class Output, detail::unless_container<Input> = 0>
Output inclusive_scan(Input first, Input last, Output result, const execution& where = {}) {
    return kiln::inclusive_scan(first, last, result, detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// Sets `result[i]` to the total of `init` and the elements before element `i`. `init` defaults to zero. In all else it
/// is kiln::inclusive_scan.
///
///     kiln::vector<int> sizes{1, 2, 3}, offsets(3);
///     kiln::exclusive_scan(sizes, offsets);
///     assert((offsets.to_host() == std::vector{0, 1, 3}));
///
/// \return The end of the output.
/// \cost It costs what kiln::inclusive_scan does.
/// \shared_errors
template <class Input, class Output, class T, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output exclusive_scan(Input first, Input last, Output result, const T& init, Operator combine,
                      const execution& where = {}) {
    return detail::scan_range("exclusive_scan", first, last, result, std::addressof(init), combine, where);
}

/// \overload
template <class Input, class Output, class T, detail::unless_execution<T> = 0, detail::unless_container<Input> = 0>
Output exclusive_scan(Input first, Input last, Output result, const T& init, const execution& where = {}) {
    return kiln::exclusive_scan(first, last, result, init, detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// \overload
template <class Input, class Output, detail::unless_container<Input> = 0>
Output exclusive_scan(Input first, Input last, Output result, const execution& where = {}) {
    return kiln::exclusive_scan(first, last, result, detail::zero<detail::any_element_of<Input>>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(inclusive_scan, "[]n")
KILN_DETAIL_TAKES_CONTAINERS(exclusive_scan, "[]n")

}  // namespace kiln
