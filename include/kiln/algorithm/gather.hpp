/// \file
/// Reads and writes through a map of indices.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln {

/// Sets `result[i]` to `input[map[i]]`. The map holds integers, enums or KILN_STRONG_TYPE ids. An index that is
/// negative, or beyond the end of the input's buffer, reads zero bytes. The output may be the map.
///
///     kiln::vector<int> map{2, 0, 2}, v{10, 20, 30}, out(3);
///     kiln::gather(map, v, out);
///     assert((out.to_host() == std::vector{30, 10, 30}));
///
/// \cost It takes one launch and no scratch.
/// \shared_errors The input has no end that the host knows, so an overlap with it is noticed only at its first element.
template <class Map, class Input, class Output, detail::unless_container<Map> = 0>
void gather(Map map_first, Map map_last, Input input, Output result, const execution& where = {}) {
    if constexpr (detail::are_on_host<Map, Input, Output>) {
        using element = detail::host_element<Input>;
        detail::host::call call("gather", where);
        const auto map = call.reads(map_first, map_last);
        const auto from = call.indexed<element>(detail::host_access::read, input, map_first, map.count);
        const auto host_version = [&](auto index, auto end, auto elements, auto output) {
            detail::host::gather(index, end, elements, from.count, output);
        };
        call.run(detail::host::effort::none, host_version, KILN_DETAIL_OVERLOADS(kiln::gather), map, from,
                 call.writes_in_step<element>(result, map.count));
    } else {
        detail::checked_call call("gather", where);
        const auto map = call.reads_in_step("map", map_first, map_last);
        const detail::item_count count = call.limited(map.count, result);
        const auto from = call.reads("input range", input, std::min<std::size_t>(map.count, 1)).range;
        const auto output = call.writes_in_step("output range", result, count.most);
        const auto load = [&](const detail::index_expr& i) {
            return detail::symbol_of(detail::load_within(from, from.capacity(), detail::to_index(map.range.load(i))));
        };
        detail::run_map(call, count, load, detail::erase_output<detail::element_of<Input>>(output.range));
    }
}

/// Sets `result[map[i]]` to `first[i]`. The map holds integers, enums or KILN_STRONG_TYPE ids. An index that is
/// negative, or beyond the end of the output's buffer, writes nothing. If the map repeats an index, that element gets
/// no defined value.
///
///     kiln::vector<int> v{10, 20, 30}, map{2, 0, 1}, out(3);
///     kiln::scatter(v, map, out);
///     assert((out.to_host() == std::vector{20, 30, 10}));
///
/// \cost It takes one launch and no scratch.
/// \shared_errors The output has no end that the host knows, so an overlap with it is noticed only at its first
/// element.
template <class Input, class Map, class Output, detail::unless_container<Input> = 0>
void scatter(Input first, Input last, Map map_first, Output result, const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Map, Output>) {
        detail::host::call call("scatter", where);
        const auto input = call.reads(first, last);
        const auto map = call.reads(map_first, input.count);
        const auto output =
            call.indexed<detail::host_element<Input>>(detail::host_access::update, result, map_first, input.count);
        const auto host_version = [&](auto... ranges) {
            detail::host::scatter(ranges..., output.count, [] { return true; });
        };
        call.run(detail::host::effort::none, host_version, KILN_DETAIL_OVERLOADS(kiln::scatter), input, map, output);
    } else {
        using element = detail::element_of<Input>;
        detail::checked_call call("scatter", where);
        const auto input = call.reads("input range", first, last);
        const detail::item_count count = call.limited(input.count, map_first);
        const auto map = call.reads("map", map_first, count.most);
        const auto to = call.writes("output range", result, std::min<std::size_t>(input.count, 1)).range;
        const detail::raw_pair item{sizeof(std::uint64_t), sizeof(element)};
        const auto load = [&](const detail::index_expr& i) {
            const detail::symbol target = detail::symbol_of(detail::to_index(map.range.load(i)));
            return item.make(target, input.load(i));
        };
        const auto store = [&](const detail::index_expr& /*i*/, detail::symbol both) {
            detail::store_within(to, to.capacity(), detail::index_expr(both), detail::expr<element>(item.second(both)));
        };
        detail::run_map(call, count, item.bytes(), load, store);
    }
}

KILN_DETAIL_TAKES_CONTAINERS(gather, "[]in")
KILN_DETAIL_TAKES_CONTAINERS(scatter, "[]ni")

}  // namespace kiln
