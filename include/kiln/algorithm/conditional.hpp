/// \file
/// The calls that do something to those elements of a range that pass a test.
#pragma once

#include <kiln/algorithm/select.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/iterator.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/scan/scan.hpp>
#include <kiln/statements.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace kiln {
namespace detail {

/// An output that takes Elements, and writes function(element) to `base`.
template <class Element, class Base, class Function>
struct transforming_output : Base {
    template <class Value>
    void store(const index_expr& i, const Value& element) const {
        Base::store(i, detail::lift(detail::call_function(function, element)));
    }

    void list_memory(memory_list& list, extent used) const {
        Base::list_memory(list, used);
        list_views<Element>(list, function);
    }

    Function function;
};

/// A scan counts the elements that pass, and sends each to its side. `report` gets the sizes of those.
inline void partition_into(device_call& call, const any_range& input, const item_count& count, unary_hook passes,
                           const any_range& front, const any_range& back,
                           function_ref<void(const index_expr&, const index_expr&)> report) {
    const counter passed(call, count.most);
    const raw_pair item{passed.bytes, input.bytes};
    const auto load = [&](const index_expr& i) {
        const symbol element = input.load(i);
        return item.make(symbol_of(one_if(passes(element))), element);
    };
    const auto store = [&](const index_expr& i, symbol both, symbol prefix) {
        const index_expr before = passed.read(prefix);
        kiln::if_(
            expr<bool>(both), [&] { front.store(before, item.second(both)); },
            [&] { back.store(i - before, item.second(both)); });
    };
    const auto start = [] { return symbol_of(first_index()); };
    const auto finish = [&](symbol total) {
        const index_expr in_front = passed.read(total);
        report(in_front, count.value() - in_front);
    };
    run_scan(call, {count, item.bytes(), load, passed.sum(), store, start, std::nullopt, finish});
}

}  // namespace detail

/// Removes the elements that equal a value, and keeps the others in their order. The elements from the new end on stay
/// as they were.
///
///     kiln::vector<int> v{1, 0, 2, 0};
///     assert(kiln::remove(v, 0) == v.begin() + 2);
///     assert((v.to_host() == std::vector{1, 2, 2, 0}));
///
/// \return The new end.
/// \cost It costs what kiln::remove_if does.
/// \shared_errors
template <class Iterator, class T, class Execution = execution>
auto remove(Iterator first, Iterator last, const T& value, const Execution& where = {}) {
    const auto is_removed = detail::equal_to_value<detail::any_element_of<Iterator>>(value);
    return detail::keep_in_place<0>("remove", first, last, detail::negation_of(is_removed), where);
}

/// Writes `function(element)` for each element that passes a test, in their order.
///
///     kiln::vector<int> v{1, 2, 3}, out(2);
///     kiln::transform_if(v, out, [](auto x) { return x * x; }, [](auto x) { return x % 2 != 0; });
///     assert((out.to_host() == std::vector{1, 9}));
///
/// \return The end of the output.
/// \cost It costs what kiln::copy_if does.
/// \shared_errors It also throws kiln::invalid_argument if the output is too short for those that pass.
template <class Input, class Output, class Function, class Predicate, class Execution = execution,
          detail::unless_container<Input> = 0>
auto transform_if(Input first, Input last, Output result, Function function, Predicate predicate,
                  const Execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        const auto host_version = [](auto from, auto to, auto output, const auto& change, const auto& passes) {
            for (; from != to; ++from) {
                if (passes(*from)) detail::host::put(output, change(*from));
            }
            return output;
        };
        detail::host::call call("transform_if", where);
        const auto input = call.reads(first, last);
        const auto change = detail::host::calls<detail::host_element<Input>>(function);
        return call.run(
            detail::host::effort::light, host_version, KILN_DETAIL_OVERLOADS(kiln::transform_if), input,
            call.appends<detail::host::result_of<decltype(change), detail::host_element<Input>>>(result, input.count),
            change, detail::host::calls<detail::host_element<Input>>(predicate));
    } else {
        using range = detail::transforming_output<detail::element_of<Input>, detail::range_of<Output>, Function>;
        const detail::range_iterator output(range{detail::as_range(result), std::move(function)});
        if constexpr (detail::has_into<Execution>) {
            detail::keep_in_copy<0>("transform_if", first, last, output, predicate, where);
        } else {
            return result + (detail::keep_in_copy<0>("transform_if", first, last, output, predicate, where) - output);
        }
    }
}

/// Copies the elements that pass a test to one output and the rest to another, in their order.
///
///     kiln::vector<int> v{1, 2, 3, 4}, odd(2), even(2);
///     kiln::partition_copy(v, odd, even, [](auto x) { return x % 2 != 0; });
///     assert((odd.to_host() == std::vector{1, 3} && even.to_host() == std::vector{2, 4}));
///
/// \return A pair of the ends of both outputs. With kiln::into, it writes two indices.
/// \cost It costs what kiln::inclusive_scan does. If an output could not take every element, it first counts them, as
/// kiln::copy_if does.
/// \shared_errors It also throws kiln::invalid_argument if an output is too short for its side.
template <class Input, class Front, class Back, class Predicate, class Execution = execution,
          detail::unless_container<Input> = 0>
auto partition_copy(Input first, Input last, Front passing, Back failing, Predicate predicate,
                    const Execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Front, Back>) {
        using element = detail::host_element<Input>;
        detail::host::call call("partition_copy", where);
        const auto input = call.reads(first, last);
        return call.run(detail::host::effort::light, KILN_DETAIL_VERSIONS(std::partition_copy, partition_copy), input,
                        call.appends<element>(passing, input.count), call.appends<element>(failing, input.count),
                        detail::host::calls<element>(predicate));
    } else {
        using element = detail::element_of<Input>;
        detail::result_call call("partition_copy", where);
        const auto input = call.reads("input range", first, last);
        const auto passes = call.template function<bool, element>("predicate's view", predicate);
        const detail::item_count count = call.limited(input.count);
        std::array<std::size_t, 2> rooms{count.most, count.most};
        const auto measure = [&] {
            rooms[0] = detail::await_match_count(call, count,
                                                 [&](const detail::index_expr& i) { return passes(input.load(i)); });
            rooms[1] = detail::await_exact(call, count) - rooms[0];
            return (std::max)(rooms[0], rooms[1]);
        };
        const auto front = detail::as_range(passing);
        const auto back = detail::as_range(failing);
        const bool may_be_short = detail::has_into<Execution> && call.defers_faults();
        if (may_be_short) rooms = {(std::min)(count.most, front.capacity()), (std::min)(count.most, back.capacity())};
        call.writes_up_to(count.most, measure, [&](std::size_t longest) {
            rooms[0] = call.writes("first output", passing, (std::min)(rooms[0], longest)).count;
            rooms[1] = call.writes("second output", failing, (std::min)(rooms[1], longest)).count;
        });
        const auto split = [&](const detail::any_range& sizes) {
            const auto report = [&](const detail::index_expr& in_front, const detail::index_expr& in_back) {
                for (const std::size_t side : {0U, 1U}) {
                    const detail::index_expr size = side == 0 ? in_front : in_back, room = std::uint64_t{rooms[side]};
                    if (may_be_short)
                        call.expect(size <= room, "there are {} results, but the output has room for {}", size, room);
                    sizes.store(detail::literal<std::uint64_t>(side), detail::symbol_of(size));
                }
            };
            detail::partition_into(call, detail::erase_input(input.range), count, passes,
                                   detail::cut_off(detail::erase_output<element>(front), rooms[0], count.most),
                                   detail::cut_off(detail::erase_output<element>(back), rooms[1], count.most), report);
        };
        const auto ends = [&](const auto& sizes) {
            return std::pair(detail::advanced(passing, sizes[0]), detail::advanced(failing, sizes[1]));
        };
        return call.template counts<2>(count.most, split, ends, measure);
    }
}

/// Copies a range, with `new_value` for each element that equals `old_value`. The output may be the input.
///
///     kiln::vector<int> v{1, 0, 2}, out(3);
///     kiln::replace_copy(v, out, 0, 9);
///     assert((out.to_host() == std::vector{1, 9, 2}));
///
/// \return The end of the output.
/// \cost It takes one launch and no scratch.
/// \shared_errors
template <class Input, class Output, class Old, class New, detail::unless_container<Input> = 0>
Output replace_copy(Input first, Input last, Output result, const Old& old_value, const New& new_value,
                    const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Output>) {
        using element = detail::host_element<Input>;
        const auto wanted = detail::to_comparable<element>(old_value);
        const auto host_version = [&](auto from, auto to, auto output) {
            for (; from != to; ++from)
                detail::host::are_equal<element>(*from, wanted) ? detail::host::put(output, new_value)
                                                                : detail::host::put<Output, element>(output, *from);
            return output;
        };
        const auto device_version = [&](auto from, auto to, auto output, const execution& nested) {
            return kiln::replace_copy(from, to, output, wanted, new_value, nested);
        };
        detail::host::call call("replace_copy", where);
        const auto input = call.reads<detail::host::has_device_equality<element>>(first, last);
        return call.run(detail::host::compares<element>(detail::host::effort::elementwise), host_version,
                        device_version, input, call.writes_in_step<element>(result, input.count));
    } else {
        using element = detail::element_of<Input>;
        using written = std::conditional_t<std::is_same_v<detail::range_of<Output>, detail::discard_range>, element,
                                           detail::element_of<Output>>;
        detail::checked_call call("replace_copy", where);
        const auto input = call.reads_in_step("input range", first, last);
        const detail::item_count count = call.limited(input.count, result);
        const auto output = call.writes_in_step("output range", result, count.most);
        const auto is_old = detail::equal_to_value<element>(old_value);
        const auto replaced = [&](const detail::index_expr& i) {
            const auto found = input.range.load(i);
            const auto fresh = detail::lift(detail::to_element<written>(new_value));
            const auto kept = detail::convert<written>(found);
            return detail::symbol_of(detail::choose(is_old(found), fresh, kept));
        };
        detail::run_map(call, count, replaced, detail::erase_output<written>(output.range));
        return detail::advanced(result, count.most);
    }
}

/// Sets `result[map[i]]` to `first[i]` wherever `stencil[i]` passes a test. Without a predicate, it passes if it is not
/// zero. The map is as for kiln::scatter.
///
///     kiln::vector<int> v{10, 20, 30}, map{2, 0, 1}, stencil{1, 0, 1}, out{0, 0, 0};
///     kiln::scatter_if(v, map, stencil, out);
///     assert((out.to_host() == std::vector{0, 30, 10}));
///
/// \cost It takes one launch and no scratch.
/// \shared_errors
template <class Input, class Map, class Stencil, class Output, class Predicate, detail::unless_execution<Predicate> = 0,
          detail::unless_container<Input> = 0>
void scatter_if(Input first, Input last, Map map_first, Stencil stencil_first, Output result, Predicate predicate,
                const execution& where = {}) {
    if constexpr (detail::are_on_host<Input, Map, Stencil, Output>) {
        detail::host::call call("scatter_if", where);
        const auto input = call.reads(first, last);
        const auto map = call.reads(map_first, input.count);
        const auto stencil = call.reads(stencil_first, input.count);
        const auto passes = detail::host::calls<detail::host_element<Stencil>>(predicate);
        const auto output =
            call.indexed<detail::host_element<Input>>(detail::host_access::update, result, map_first, input.count);
        const auto host_version = [&](auto from, auto to, auto index, auto flag, auto target, const auto& is_set) {
            detail::host::scatter(from, to, index, target, output.count,
                                  [&] { return static_cast<bool>(is_set(*flag++)); });
        };
        call.run(detail::host::effort::none, host_version, KILN_DETAIL_OVERLOADS(kiln::scatter_if), input, map, stencil,
                 output, passes);
    } else {
        detail::checked_call call("scatter_if", where);
        const auto input = call.reads("input range", first, last);
        const detail::item_count count = call.limited(input.count, map_first, stencil_first);
        const auto map = call.reads("map", map_first, count.most);
        const auto stencil = call.reads("stencil", stencil_first, count.most);
        const auto to = call.writes("output range", result, std::min<std::size_t>(input.count, 1)).range;
        const auto passes = call.tests(predicate, stencil);
        detail::run_each_index(call, count, [&](const detail::index_expr& i) {
            kiln::if_(var<bool>(passes(i)), [&] {
                const detail::index_expr target = detail::to_index(map.range.load(i));
                detail::store_within(to, to.capacity(), target, input.range.load(i));
            });
        });
    }
}

/// \overload
template <class Input, class Map, class Stencil, class Output, detail::unless_container<Input> = 0>
void scatter_if(Input first, Input last, Map map_first, Stencil stencil_first, Output result,
                const execution& where = {}) {
    kiln::scatter_if(
        first, last, map_first, stencil_first, result, [](auto flag) { return flag; }, where);
}

KILN_DETAIL_TAKES_CONTAINERS(remove, "[]")
KILN_DETAIL_TAKES_CONTAINERS(transform_if, "[]i")
KILN_DETAIL_TAKES_CONTAINERS(partition_copy, "[]ii")
KILN_DETAIL_TAKES_CONTAINERS(replace_copy, "[]n")
KILN_DETAIL_TAKES_CONTAINERS(scatter_if, "[]nni")

}  // namespace kiln
