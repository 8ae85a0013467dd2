/// \file
/// A range that is filled from a function.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <cstdint>
#include <type_traits>

namespace kiln {

/// Sets each element of a range to the result of a function. That takes no argument, or the element's index as a
/// `std::uint64_t`. With the index, a kiln::random_stream can give each element numbers of its own.
///
///     kiln::vector<int> v(4);
///     kiln::generate(v, [](auto i) { return i * i; });
///     assert((v.to_host() == std::vector{0, 1, 4, 9}));
///
/// \cost It takes one launch and no scratch.
/// \shared_errors It also throws kiln::invalid_argument for a function that changes a host variable.
template <class Iterator, class Generator>
void generate(Iterator first, Iterator last, Generator generator, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("generate", where);
        if constexpr (std::is_invocable_v<Generator&> && !detail::is_placeholder_expression<Generator>) {
            detail::host::generate(call, KILN_DETAIL_OVERLOADS(kiln::generate), first, last, generator);
        } else {
            detail::host::generate<std::uint64_t>(call, KILN_DETAIL_OVERLOADS(kiln::generate), first, last, generator);
        }
    } else {
        detail::checked_call call("generate", where);
        const auto data = call.writes("range", first, last);
        if constexpr (std::is_invocable_v<const Generator&> && !detail::is_placeholder_expression<Generator>) {
            using value = detail::result_of_call<Generator>;
            const auto next = call.function<value>("generator's view", generator);
            const auto load = [&](const detail::index_expr& /*i*/) { return next(); };
            detail::run_map(call, call.limited(data.count), load, detail::erase_output<value>(data.range));
        } else {
            using value = detail::result_of_call<Generator, std::uint64_t>;
            const auto at = call.function<value, std::uint64_t>("generator's view", generator);
            const auto load = [&](const detail::index_expr& i) { return at(detail::symbol_of(i)); };
            detail::run_map(call, call.limited(data.count), load, detail::erase_output<value>(data.range));
        }
    }
}

KILN_DETAIL_TAKES_CONTAINERS(generate, "[]")

}  // namespace kiln
