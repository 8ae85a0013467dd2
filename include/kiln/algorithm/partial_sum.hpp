/// \file
/// Running sums, and the differences that undo them.
#pragma once

#include <kiln/algorithm/scan.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/in_place.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/runtime/pieces.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>

namespace kiln {

/// Does what kiln::inclusive_scan does, under the standard library's older name. So the operator must be associative,
/// and the output may be the input.
///
///     kiln::vector<int> v{1, 2, 3};
///     kiln::partial_sum(v, v);
///     assert((v.to_host() == std::vector{1, 3, 6}));
///
/// \return The end of the output.
/// \cost It costs what kiln::inclusive_scan does.
/// \shared_errors
template <class Input, class Output, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output partial_sum(Input first, Input last, Output result, Operator combine, const execution& where = {}) {
    return detail::scan_range<void>("partial_sum", first, last, result, nullptr, combine, where);
}

/// \overload
template <class Input, class Output, detail::unless_container<Input> = 0>
Output partial_sum(Input first, Input last, Output result, const execution& where = {}) {
    return kiln::partial_sum(first, last, result, detail::plus_for<detail::any_element_of<Input>>(), where);
}

/// Writes the first element, and then each other element minus the one before it. With an operator, that is
/// `subtract(element, previous)`. The output may be the input.
///
///     kiln::vector<int> offsets{1, 3, 6}, sizes(3);
///     kiln::adjacent_difference(offsets, sizes);
///     assert((sizes.to_host() == std::vector{1, 2, 3}));
///
/// \return The end of the output.
/// \cost It takes one launch, and a copy of the first element. In place it reads from a copy in scratch, of as much of
/// the range at a time as there is memory for.
/// \shared_errors
template <class Input, class Output, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Input> = 0>
Output adjacent_difference(Input first, Input last, Output result, Operator subtract, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        using element = detail::host_element<Input>;
        detail::host::call call("adjacent_difference", where);
        const auto input = call.reads(first, last);
        return call.run(
            detail::host::effort::light, KILN_DETAIL_VERSIONS(std::adjacent_difference, adjacent_difference), input,
            call.writes_in_step<element>(result, input.count), detail::host::calls<element, element>(subtract));
    } else {
        using element = detail::element_of<Input>;
        using value = detail::result_of_call<Operator, element, element>;
        detail::checked_call call("adjacent_difference", where);
        const auto input = call.reads_in_step("input range", first, last);
        const detail::item_count count = call.limited(input.count, result), gaps = count.after(1);
        const auto output = call.writes_in_step("output range", result, count.most);
        const auto difference = call.function<value, element, element>("operator's view", subtract);
        const detail::any_range elements = detail::erase_input(input.range);
        const detail::any_range differences = detail::erase_output<value>(output.range);
        const auto write_gaps = [&](const detail::any_range& from, std::size_t first_gap, std::size_t size) {
            const auto load = [&](const detail::index_expr& i) {
                const detail::symbol earlier = from.load(i);
                return difference(from.load(detail::next_index(i)), earlier);
            };
            detail::run_map(call, gaps.part(first_gap, size), load, detail::tail_of(differences, first_gap + 1));
        };
        if (detail::is_in_place(input.range, output.range, count.most)) {
            // The pieces go from the back, so that each finds the element before it unchanged.
            detail::for_each_piece(call, {gaps.most}, [&](std::size_t done, std::size_t size) {
                const std::size_t start = gaps.most - done - size;
                const detail::any_range copy = detail::plain_range(call.scratch_elements(size + 1, sizeof(element)));
                detail::copy_range(call, detail::tail_of(elements, start), copy, count.part(start, size + 1));
                write_gaps(copy, start, size);
            });
        } else {
            write_gaps(elements, 0, gaps.most);
        }
        detail::copy_range(call, elements, detail::erase_output<element>(output.range), count.part(0, 1));
        return detail::advanced(result, count.most);
    }
}

/// \overload
template <class Input, class Output, detail::unless_container<Input> = 0>
Output adjacent_difference(Input first, Input last, Output result, const execution& where = {}) {
    return kiln::adjacent_difference(first, last, result, detail::minus_for<detail::any_element_of<Input>>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(partial_sum, "[]n")
KILN_DETAIL_TAKES_CONTAINERS(adjacent_difference, "[]n")

}  // namespace kiln
