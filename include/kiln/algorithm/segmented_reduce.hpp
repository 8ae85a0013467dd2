/// \file
/// Reductions and scans of many segments of a range, each by itself. Segment `i` holds the elements from `offsets[i]`
/// up to `offsets[i + 1]`, so m segments take m + 1 offsets, of any integer type. Segments may be empty, and of any
/// length.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/host/totals.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/accumulator.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/segments/segments.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <type_traits>

namespace kiln {
namespace detail {

/// The scan is exclusive unless Init is void.
template <class Init, class Input, class Offsets, class Output, class Operator>
Output scan_each_segment(const char* algorithm, Input first, Input last, Offsets offsets_first, Offsets offsets_last,
                         Output result, [[maybe_unused]] const Init* init, const Operator& combine,
                         const execution& where) {
    if constexpr (are_on_host<Input, Offsets, Output>) {
        using totals = host::totals_of<Operator, host_element<Input>, host_element<Output>, Init>;
        host::call call(algorithm, where);
        const auto input = call.reads(first, last);
        const auto bounds = call.reads(offsets_first, offsets_last);
        const auto offsets = host::checked_offsets(call, offsets_first, offsets_last, input.count);
        const auto host_version = [&](auto from, auto /*last*/, auto /*offsets*/, auto /*offsets' end*/, auto output,
                                      const auto& step) {
            const auto sums = totals::with(call, step);
            const auto lead = static_cast<std::ptrdiff_t>(offsets.empty() ? 0 : offsets[0]);
            auto own = std::next(output, lead);
            std::advance(from, lead);
            for (std::size_t i = 1; i < offsets.size(); ++i)
                host::scan(sums, from, offsets[i] - offsets[i - 1], own, init);
            return std::next(output, static_cast<std::ptrdiff_t>(input.count));
        };
        const auto device_version = [&](auto from, auto to, auto bound, auto bounds_end, auto output,
                                        const auto&... rest) {
            return detail::scan_each_segment(algorithm, from, to, bound, bounds_end, output, init, rest...);
        };
        return call.run(totals::kind, host_version, device_version, input, bounds,
                        call.writes_in_step<typename totals::total>(result, input.count, host_access::update),
                        totals::calls(combine));
    } else {
        checked_call call(algorithm, where);
        const auto input = call.reads_in_step("input range", first, last);
        const auto offsets = call.reads("offset range", offsets_first, offsets_last);
        const item_count count = call.limited(input.count, result);
        const auto output = call.writes_in_step("output range", result, count.most);
        const accumulator<Operator, element_of<Input>, element_of<Output>, Init> totals(call, combine, input.count);
        const auto scan = [&](std::optional<start_hook> start) {
            scan_segments(call,
                          {totals.erase_input(input.range), count,
                           detail::check_on_device(call, offsets.range, offsets.count, count), totals},
                          start, totals.erase_output(output.range));
        };
        if constexpr (std::is_void_v<Init>) {
            scan(std::nullopt);
        } else {
            scan([&] { return totals.start(*init); });
        }
        return detail::advanced(result, count.most);
    }
}

}  // namespace detail

/// Sets `result[i]` to the total of `init` and segment `i`. That holds the elements from `offsets[i]` up to
/// `offsets[i + 1]`. `init` defaults to zero, and operators and totals are as in kiln::reduce.
///
///     kiln::vector<int> v{1, 2, 5}, offsets{0, 2, 2, 3}, totals(3);
///     kiln::segmented_reduce(v, offsets, totals);
///     assert((totals.to_host() == std::vector{3, 0, 5}));
///
/// \return The end of the output.
/// \cost The input is read once, and the work is shared out evenly, however long or empty the segments are. Scratch is
/// under 1%.
/// \shared_errors If an offset decreases or leaves the range, nothing is written, and kiln::finish throws
/// kiln::invalid_argument. On host ranges, the call itself does.
template <class Input, class Offsets, class Output, class T, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output segmented_reduce(Input first, Input last, Offsets offsets_first, Offsets offsets_last, Output result,
                        const T& init, Operator combine, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Offsets, Output>) {
        using totals = detail::host::totals_of<Operator, detail::host_element<Input>, detail::host_element<Output>, T>;
        detail::host::call call("segmented_reduce", where);
        const auto input = call.reads(first, last);
        const auto bounds = call.reads(offsets_first, offsets_last);
        const auto offsets = detail::host::checked_offsets(call, offsets_first, offsets_last, input.count);
        const auto host_version = [&](auto from, auto /*last*/, auto /*offsets*/, auto /*offsets' end*/, auto output,
                                      const T& start, const auto& step) {
            const auto sums = totals::with(call, step);
            if (!offsets.empty()) std::advance(from, static_cast<std::ptrdiff_t>(offsets[0]));
            for (std::size_t i = 1; i < offsets.size(); ++i)
                detail::host::put(output,
                                  sums.leave(detail::host::fold(sums, sums.start(start), offsets[i] - offsets[i - 1],
                                                                detail::host::reader_of(from))));
            return output;
        };
        return call.run(totals::kind, host_version, KILN_DETAIL_OVERLOADS(kiln::segmented_reduce), input, bounds,
                        call.writes<typename totals::total>(result, detail::gaps_between(offsets.size())),
                        detail::host::passes(init), totals::calls(combine));
    } else {
        detail::checked_call call("segmented_reduce", where);
        const auto input = call.reads("input range", first, last);
        const auto offsets = call.reads("offset range", offsets_first, offsets_last);
        const detail::item_count count = call.limited(input.count);
        const auto output = call.writes("output range", result, detail::gaps_between(offsets.count));
        const detail::accumulator<Operator, detail::element_of<Input>, detail::element_of<Output>, T> totals(
            call, combine, input.count);
        detail::reduce_segments(
            call,
            {totals.erase_input(input.range), count, detail::check_on_device(call, offsets.range, offsets.count, count),
             totals},
            [&] { return totals.start(init); }, totals.erase_output(output.range));
        return detail::advanced(result, output.count);
    }
}

/// \overload
template <class Input, class Offsets, class Output, class T, detail::unless_execution<T> = 0,
          detail::unless_container<Input> = 0>
Output segmented_reduce(Input first, Input last, Offsets offsets_first, Offsets offsets_last, Output result,
                        const T& init, const execution& where = {}) {
    return kiln::segmented_reduce(first, last, offsets_first, offsets_last, result, init,
                                  detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// \overload
template <class Input, class Offsets, class Output, detail::unless_container<Input> = 0>
Output segmented_reduce(Input first, Input last, Offsets offsets_first, Offsets offsets_last, Output result,
                        const execution& where = {}) {
    return kiln::segmented_reduce(first, last, offsets_first, offsets_last, result,
                                  detail::zero<detail::any_element_of<Input>>(), where);
}

/// Scans each segment by itself, as kiln::inclusive_scan does. `result[i]` goes with element `i`, and stays as it is if
/// that lies in no segment. The output may be the input.
///
///     kiln::vector<int> v{1, 2, 5}, offsets{0, 2, 2, 3};
///     kiln::segmented_inclusive_scan(v, offsets, v);
///     assert((v.to_host() == std::vector{1, 3, 5}));
///
/// \return The end of the output.
/// \cost It costs what kiln::inclusive_scan_by_key does, and takes a byte of scratch for each element.
/// \shared_errors If an offset decreases or leaves the range, nothing is written, and kiln::finish throws
/// kiln::invalid_argument. On host ranges, the call itself does.
template <class Input, class Offsets, class Output, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output segmented_inclusive_scan(Input first, Input last, Offsets offsets_first, Offsets offsets_last, Output result,
                                Operator combine, const execution& where = {}) {
    return detail::scan_each_segment<void>("segmented_inclusive_scan", first, last, offsets_first, offsets_last, result,
                                           nullptr, combine, where);
}

/// \overload
template <class Input, class Offsets, class Output, detail::unless_container<Input> = 0>
Output segmented_inclusive_scan(Input first, Input last, Offsets offsets_first, Offsets offsets_last, Output result,
                                const execution& where = {}) {
    return kiln::segmented_inclusive_scan(first, last, offsets_first, offsets_last, result,
                                          detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// Scans each segment by itself, starting each from `init`. That defaults to zero. In all else it is
/// kiln::segmented_inclusive_scan.
///
///     kiln::vector<int> v{1, 2, 5}, offsets{0, 2, 2, 3};
///     kiln::segmented_exclusive_scan(v, offsets, v, 10);
///     assert((v.to_host() == std::vector{10, 11, 10}));
///
/// \return The end of the output.
/// \cost It costs what kiln::segmented_inclusive_scan does.
/// \shared_errors If an offset decreases or leaves the range, nothing is written, and kiln::finish throws
/// kiln::invalid_argument. On host ranges, the call itself does.
template <class Input, class Offsets, class Output, class T, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output segmented_exclusive_scan(Input first, Input last, Offsets offsets_first, Offsets offsets_last, Output result,
                                const T& init, Operator combine, const execution& where = {}) {
    return detail::scan_each_segment("segmented_exclusive_scan", first, last, offsets_first, offsets_last, result,
                                     std::addressof(init), combine, where);
}

/// \overload
template <class Input, class Offsets, class Output, class T, detail::unless_execution<T> = 0,
          detail::unless_container<Input> = 0>
Output segmented_exclusive_scan(Input first, Input last, Offsets offsets_first, Offsets offsets_last, Output result,
                                const T& init, const execution& where = {}) {
    return kiln::segmented_exclusive_scan(first, last, offsets_first, offsets_last, result, init,
                                          detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// \overload
template <class Input, class Offsets, class Output, detail::unless_container<Input> = 0>
Output segmented_exclusive_scan(Input first, Input last, Offsets offsets_first, Offsets offsets_last, Output result,
                                const execution& where = {}) {
    return kiln::segmented_exclusive_scan(first, last, offsets_first, offsets_last, result,
                                          detail::zero<detail::any_element_of<Input>>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(segmented_reduce, "[][]i")
KILN_DETAIL_TAKES_CONTAINERS(segmented_inclusive_scan, "[][]i")
KILN_DETAIL_TAKES_CONTAINERS(segmented_exclusive_scan, "[][]i")

}  // namespace kiln
