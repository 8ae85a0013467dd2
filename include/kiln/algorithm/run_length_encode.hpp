/// \file
/// The lengths of runs of equal elements.
#pragma once

#include <kiln/algorithm/by_key.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/search/subsequence.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace kiln {

/// Writes the first element and the length of each run of equal neighbours. The predicate defaults to `==`, and must be
/// an equivalence.
///
///     kiln::vector<int> v{7, 7, 7, 4}, values(2), counts(2);
///     kiln::run_length_encode(v, values, counts);
///     assert((values.to_host() == std::vector{7, 4} && counts.to_host() == std::vector{3, 1}));
///
/// \return A pair of the ends of both outputs. With kiln::into, it writes the number of runs.
/// \cost It costs what kiln::reduce_by_key does.
/// \shared_errors It also throws kiln::invalid_argument if an output is too short for the runs, or if a length does not
/// fit its type. If the range is long enough for that, the call waits to find out, unless it is made under kiln::on.
template <class Input, class Values, class Counts, class Predicate, class Execution = execution,
          detail::unless_execution<Predicate> = 0, detail::unless_container<Input> = 0>
auto run_length_encode(Input first, Input last, Values values_result, Counts counts_result, Predicate are_equal,
                       const Execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Values, Counts>) {
        using element = detail::host_element<Input>;
        detail::host::call call("run_length_encode", where);
        const auto input = call.reads(first, last);
        const auto host_version = [&](auto from, auto to, auto values, auto counts, const auto& same) {
            std::vector<std::uint64_t> lengths;
            for (auto run = from; run != to;) lengths.push_back(detail::host::take_run(run, to, same));
            counts = detail::host::write_positions(call, lengths, counts);
            for (const std::uint64_t length : lengths) {
                detail::host::put<Values, element>(values, *from);
                std::advance(from, static_cast<std::ptrdiff_t>(length));
            }
            return std::pair(values, counts);
        };
        return call.run(detail::host::effort::light, host_version, KILN_DETAIL_OVERLOADS(kiln::run_length_encode),
                        input, call.appends<element>(values_result, input.count),
                        call.appends<std::size_t>(counts_result, input.count),
                        detail::host::calls<element, element>(are_equal));
    } else {
        using element = detail::element_of<Input>;
        detail::result_call call("run_length_encode", where);
        const auto input = call.reads("input range", first, last);
        const auto differ =
            call.template function<bool, element, element>("predicate's view", detail::negation_of(are_equal));

        const detail::item_count count = call.limited(input.count), gaps = count.after(1);
        constexpr std::uint64_t most = detail::largest_position<detail::range_of<Counts>>();
        const auto continues = [&](const detail::index_expr& i) {
            const detail::symbol own = input.load(i);
            return detail::symbol_of(!detail::expr<bool>(differ(own, input.load(detail::next_index(i)))));
        };
        const auto find_long_run = [&](const detail::any_range& found) {
            detail::find_run(call, gaps, continues, static_cast<std::size_t>(most), found);
        };
        const bool may_overflow = count.most > most;
        if (may_overflow && !call.defers_faults() && detail::await_count(call, find_long_run) != gaps.most)
            call.reject_position("count output", most);

        const detail::counter length(call, input.count);
        const auto one = [](const detail::index_expr& /*i*/) {
            return detail::symbol_of(detail::literal<std::uint64_t>(1));
        };
        const auto counts = detail::as_range(counts_result);
        const detail::any_range unchecked = detail::erase_output<std::uint64_t>(counts);
        const detail::any_range lengths = may_overflow ? call.positions_up_to(most, unchecked) : unchecked;
        const auto store = [&](const detail::index_expr& i, detail::symbol total) {
            lengths.store(i, detail::symbol_of(length.read(total)));
        };
        return detail::write_runs<element>(
            call, {detail::erase_input(input.range), {length.bytes, std::nullopt, one, {}}, count, differ, length},
            values_result, counts_result, {length.bytes, std::nullopt, {}, store});
    }
}

/// \overload
template <class Input, class Values, class Counts, class Execution = execution, detail::if_execution<Execution> = 0,
          detail::unless_container<Input> = 0>
auto run_length_encode(Input first, Input last, Values values_result, Counts counts_result,
                       const Execution& where = {}) {
    return kiln::run_length_encode(first, last, values_result, counts_result, detail::equality(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(run_length_encode, "[]ii")

}  // namespace kiln
