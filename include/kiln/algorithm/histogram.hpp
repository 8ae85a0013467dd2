/// \file
/// Counts and sums by bin. Each call sets every element of its output, which has one for each bin, and leaves out the
/// input that belongs to no bin.
#pragma once

#include <kiln/detail/histogram/even_bins.hpp>
#include <kiln/detail/histogram/histogram.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/range/number_output.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/scan/scan.hpp>
#include <kiln/detail/sort/any_order.hpp>
#include <kiln/statements.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace kiln {
namespace detail {

/// `bin_of` takes an expr of an element.
template <class Input, class Counts, class Bin>
void count_in_bins(checked_call& call, const counted_range<Input>& input, const counted_range<Counts>& counts,
                   const Bin& bin_of) {
    const any_range elements = detail::erase_input(input.range);
    const any_range output = input.count <= UINT32_MAX ? detail::erase_number_output<std::uint32_t>(counts.range)
                                                       : detail::erase_number_output<std::uint64_t>(counts.range);
    const auto bin = [&](const index_expr& /*i*/, symbol element) {
        return bin_of(expr<typename Input::value_type>(element));
    };
    const histogram_job job{call.limited(input.count), elements, bin, raw_type(output.bytes)};
    constexpr std::uint64_t most = largest_position<Counts>();
    if (input.count <= most) return run_histogram(call, job, output, counts.count);

    const any_range wide = plain_range(call.scratch_elements(counts.count, output.bytes));
    run_histogram(call, job, wide, counts.count);
    const auto count_of = [&](const index_expr& i) { return symbol_of(read_index(wide.load(i), wide.bytes)); };
    const auto is_too_large = [&](const index_expr& i) { return symbol_of(index_expr(count_of(i)) > lift(most)); };
    if (!call.defers_faults() && await_match(call, counts.count, is_too_large) != counts.count)
        call.reject_position("count range", most);
    run_map(call, counts.count, count_of,
            call.positions_up_to(most, detail::erase_output<std::uint64_t>(counts.range)));
}

/// Adds floats in a fixed order, by sorting the weights by their bins and scanning those of each.
inline void sum_in_order(device_call& call, const histogram_job& job, binary_hook add, const any_range& sums,
                         std::uint64_t bins) {
    const std::size_t index_bytes = call.index_bytes(bins);
    const sort_job sorted{plain_range(call.scratch_elements(job.count.most, index_bytes)),
                          plain_range(call.scratch_elements(job.count.most, sums.bytes)), job.count};
    run_each_index(call, job.count, [&](const index_expr& i) {
        const symbol item = job.items.load(i);
        sorted.keys.store(i, symbol_of((kiln::min)(job.bin(i, item), bins)));
        sorted.values.store(i, (*job.weight)(item));
    });
    sort_in_order(call, sorted, order_of_numbers(index_bytes));
    run_map(
        call, bins, [](const index_expr& /*i*/) { return symbol_of(first_index()); }, sums);

    const auto differ = [&](symbol a, symbol b) {
        const index_expr first = read_index(a, index_bytes);
        return symbol_of(first != read_index(b, index_bytes));
    };
    const auto store_if_last = [&](const index_expr& i, symbol sum) {
        const symbol key = sorted.keys.load(i);
        const auto goes_on = [&] { return symbol_of(!expr<bool>(differ(key, sorted.keys.load(next_index(i))))); };
        const expr<bool> is_last = !expr<bool>(load_bytes_if(node_of(next_index(i) < job.count.value()), 1, goes_on));
        const index_expr bin = read_index(key, index_bytes);
        kiln::if_(is_last & (bin < bins), [&] { sums.store(bin, sum); });
    };
    scan_by_key(call, {sorted.keys, sorted.values, job.count, differ, add}, std::nullopt,
                {sums.bytes, std::nullopt, {}, store_if_last});
}

}  // namespace detail

/// Counts the elements in each bin, where an element is the number of its bin. The elements are integers, enums or
/// KILN_STRONG_TYPE ids. Every count is set, and an element that belongs to no bin is left out.
///
///     kiln::vector<int> bins{2, 0, 2, 9}, counts(3);
///     kiln::histogram(bins, counts);
///     assert((counts.to_host() == std::vector{1, 0, 2}));
///
/// \cost The input is read once. A GPU takes two launches, and no scratch for a plain output of 32-bit counts. A CPU
/// takes a table for each core.
/// \shared_errors It also throws kiln::invalid_argument if a count does not fit its type. If the range is long enough
/// for that, the call waits to find out, unless it is made under kiln::on.
template <class Input, class Counts, detail::unless_container<Input> = 0>
void histogram(Input first, Input last, Counts counts_first, Counts counts_last, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Counts>) {
        detail::host::histogram("histogram", KILN_DETAIL_OVERLOADS(kiln::histogram), first, last, counts_first,
                                counts_last, detail::host::index_of<detail::host_element<Input>>, where);
    } else {
        detail::checked_call call("histogram", where);
        const auto input = call.reads("input range", first, last);
        const auto counts = call.writes("count range", counts_first, counts_last);
        detail::count_in_bins(call, input, counts, [](const auto& element) { return detail::to_index(element); });
    }
}

/// Counts the elements in bins that divide the numbers from `low` up to, but without, `high` equally. If the elements
/// and both bounds are integers, that is exact. Otherwise it is computed in their common type, and a NaN is in no bin.
///
///     kiln::vector<int> angles{10, 100, 170, 360}, counts(4);
///     kiln::histogram_even(angles, 0, 360, counts);
///     assert((counts.to_host() == std::vector{1, 2, 0, 0}));
///
/// \cost It costs what kiln::histogram does.
/// \shared_errors It also throws where kiln::histogram does, and kiln::invalid_argument unless the bounds are finite,
/// fit their common type, and have `low < high`.
template <class Input, class Low, class High, class Counts>
void histogram_even(Input first, Input last, Low low, High high, Counts counts_first, Counts counts_last,
                    const execution& where = {}) {
    using element = detail::any_element_of<Input>;
    using level = detail::common_number_t<Low, High>;
    using common = std::common_type_t<detail::number_t<element>, level>;
    constexpr bool is_exact = std::is_integral_v<common>;
    using bound = std::conditional_t<is_exact, level, common>;
    const auto from = static_cast<bound>(low), to = static_cast<bound>(high);
    if (!(from < to) || (low < 0) != (from < 0) || std::isinf(from) || std::isinf(to))
        detail::reject_call(
            "histogram_even",
            {"the bounds must be finite, with the lower one below the upper, and fit their common type"});
    using bins =
        std::conditional_t<is_exact, detail::integer_bins<element, bound>, detail::floating_bins<element, bound>>;
    if constexpr (detail::are_on_host<Input, Counts>) {
        const auto device_version = [&](auto begin, auto end, const auto&... rest) {
            kiln::histogram_even(begin, end, low, high, rest...);
        };
        const bins edges(from, to, detail::host_count("histogram_even", "count range", counts_first, counts_last));
        detail::host::histogram(
            "histogram_even", device_version, first, last, counts_first, counts_last,
            [&](const element& each) { return edges.on_host(each); }, where);
    } else {
        detail::checked_call call("histogram_even", where);
        const auto input = call.reads("input range", first, last);
        const auto counts = call.writes("count range", counts_first, counts_last);
        detail::count_in_bins(call, input, counts, bins(from, to, counts.count));
    }
}

/// Adds up the weights of the elements in each bin. The bins are those of kiln::histogram, and the sums are computed in
/// their own type. A GPU adds floats in no fixed order, unless the call is `reproducible()`.
///
///     kiln::vector<int> bins{2, 0, 2}, weights{10, 20, 30}, sums(3);
///     kiln::histogram_by_key(bins, weights, sums);
///     assert((sums.to_host() == std::vector{20, 0, 40}));
///
/// \cost It costs what kiln::histogram does. On a GPU, a `reproducible()` sum of floats first sorts a copy of the
/// input.
/// \shared_errors It also throws kiln::build_error for sums of 64 bits on a GPU that has no 64-bit atomics.
template <class Keys, class Weights, class Sums, detail::unless_container<Keys> = 0>
void histogram_by_key(Keys first, Keys last, Weights weights_first, Sums sums_first, Sums sums_last,
                      const execution& where = {}) {
    using given = detail::number_t<detail::any_element_of<Sums>>;
    static_assert(!std::is_void_v<given>, "kiln::histogram_by_key: give the sums as numbers");
    constexpr std::size_t bytes = std::max<std::size_t>(sizeof(detail::any_element_of<Sums>), 4);
    // Integers wrap around, whatever their sign.
    using sum = std::conditional_t<std::is_integral_v<given>, detail::unsigned_of<bytes>, given>;
    if constexpr (detail::are_on_host<Keys, Weights, Sums>) {
        detail::host::call call("histogram_by_key", where);
        const auto keys = call.reads(first, last);
        const auto weights = call.reads(weights_first, keys.count);
        call.run(std::is_integral_v<sum> ? detail::host::effort::light : detail::host::effort::none,
                 KILN_DETAIL_OVERLOADS(detail::host::add_by_bin<sum>), KILN_DETAIL_OVERLOADS(kiln::histogram_by_key),
                 keys, weights, call.updates(sums_first, sums_last, detail::host_access::write));
    } else {
        detail::checked_call call("histogram_by_key", where);
        const auto keys = call.reads("key range", first, last);
        const detail::item_count count = call.limited(keys.count, weights_first);
        const auto weights = call.reads("weight range", weights_first, count.most);
        const auto sums = call.writes("sum range", sums_first, sums_last);
        const detail::any_range key_part = detail::erase_input(keys.range),
                                weight_part = detail::erase_input(weights.range);
        const detail::any_range pairs = detail::side_by_side(key_part, weight_part);
        const auto bin = [](const detail::index_expr& /*i*/, detail::symbol both) {
            return detail::to_index(var<detail::element_of<Keys>>(both));
        };
        const auto weight = [&](detail::symbol both) {
            const var<detail::element_of<Weights>> own(both.at(key_part.bytes));
            return detail::symbol_of(detail::convert<sum>(detail::convert<given>(own)));
        };
        const detail::histogram_job job{count, pairs, bin, detail::type_of<sum>(), weight};
        const detail::any_range output = detail::erase_number_output<sum>(sums.range);
        if (std::is_floating_point_v<sum> && call.is_reproducible() && call.device().kind != detail::device_kind::cpu)
            return detail::sum_in_order(call, job, call.function<sum, sum, sum>("", std::plus<>()), output, sums.count);
        detail::run_histogram(call, job, output, sums.count);
    }
}

KILN_DETAIL_TAKES_CONTAINERS(histogram, "[][]")
KILN_DETAIL_TAKES_CONTAINERS(histogram_even, "[]..[]")
KILN_DETAIL_TAKES_CONTAINERS(histogram_by_key, "[]n[]")

}  // namespace kiln
