// What the calls share whose result follows from the first index that matches. For the host, the search can stop early.
#pragma once

#include <kiln/detail/map/map.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/runtime/checked_call.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace kiln::detail {

/// Checks the second of two ranges that are compared. `end` is its end, or nullptr if it is as long as the first.
/// Returns the first one's count under any limit, and the second range.
template <class Execution, class Iterator, class End>
auto second_range(result_call<Execution>& call, std::size_t first_count, const Iterator& second, const End& end) {
    if constexpr (std::is_null_pointer_v<End>) {
        const item_count count = call.limited(first_count, second);
        return std::pair(count, call.reads("second range", second, count.most));
    } else {
        const auto range = call.reads("second range", second, end);
        return std::pair(call.limited(first_count), range);
    }
}

/// Gives shape(the index), with `otherwise` for that if none below `count` matches.
template <class Execution, class Shape>
auto first_match(result_call<Execution>& call, const item_count& count, load_hook matches, const item_count& otherwise,
                 const Shape& shape) {
    if constexpr (has_into<Execution>) {
        const auto work = [&](const any_range& result) {
            const auto store = [&](const index_expr& i, symbol found) {
                const index_expr index(found);
                const expr<bool> is_found = index < count.value();
                result.store(i, symbol_of(kiln::select(is_found, index, otherwise.value())));
            };
            find_match(call, 0, count, matches, {sizeof(std::uint64_t), std::nullopt, {}, store});
        };
        call.template counts<1>(otherwise.most, work, nullptr);
    } else {
        const std::size_t found = await_match(call, count.most, matches);
        return shape(found < count.most ? found : otherwise.most);
    }
}

/// Has the device run then(the index), with `count` for that if none matches. Returns the most that the index can be.
inline item_count at_first_match(device_call& call, bool may_wait, const item_count& count, load_hook matches,
                                 function_ref<void(const index_expr&)> then) {
    if (may_wait) {
        const std::size_t found = await_match(call, count.most, matches);
        run_once(call, [&] { then(lift(std::uint64_t{found})); });
        return found;
    }
    const any_range found = plain_range(call.scratch_elements(1, sizeof(std::uint64_t)));
    find_match(call, 0, count, matches, found);
    run_once(call, [&] { then(index_expr(found.load(first_index()))); });
    return count;
}

}  // namespace kiln::detail
