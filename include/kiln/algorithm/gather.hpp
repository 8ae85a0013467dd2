// kiln::gather and kiln::scatter, on device ranges. The map holds integers, enums or KILN_STRONG_TYPE ids. One that is
// negative, or beyond the end of the indexed range's buffer, reads zero bytes or writes nothing.
//
// Cost: one launch. No scratch.
// Throws kiln::invalid_argument for a bad range. The indexed range has no end that the host knows, so an overlap with
// it is noticed only at its first element.
#pragma once

#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/strategy/map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln {

/// result[i] = input[map[i]]. The result may be the map.
template <class Map, class Input, class Output>
void gather(Map map_first, Map map_last, Input input, Output result, detail::optional_queue queue = {}) {
    detail::checked_call the("gather", queue);
    const auto map = the.reads_in_step("map", map_first, map_last);
    const auto from = the.reads("input range", input, std::min<std::size_t>(map.count, 1)).range;
    const auto output = the.writes_in_step("output range", result, map.count);
    const auto load = [&](const detail::index_expr& i) {
        return detail::symbol_of(detail::load_within(from, from.capacity(), detail::to_index(map.range.load(i))));
    };
    detail::run_map(the.run, map.count, load, detail::erase_output<detail::element_of<Input>>(output.range));
}

/// result[map[i]] = first[i]. If the map repeats an index, what that element gets is not defined.
template <class Input, class Map, class Output>
void scatter(Input first, Input last, Map map_first, Output result, detail::optional_queue queue = {}) {
    using element = detail::element_of<Input>;
    detail::checked_call the("scatter", queue);
    const auto input = the.reads("input range", first, last);
    const auto map = the.reads("map", map_first, input.count);
    const auto to = the.writes("output range", result, std::min<std::size_t>(input.count, 1)).range;
    const detail::raw_pair item{sizeof(std::uint64_t), sizeof(element)};
    const auto load = [&](const detail::index_expr& i) {
        const detail::symbol place = detail::symbol_of(detail::to_index(map.range.load(i)));
        return item.make(place, input.load(i));
    };
    const auto store = [&](const detail::index_expr& /*i*/, detail::symbol both) {
        detail::store_within(to, to.capacity(), detail::index_expr(both), detail::expr<element>(item.second(both)));
    };
    detail::run_map(the.run, input.count, item.bytes(), load, store);
}

}  // namespace kiln
