/// \file
/// Random orders.
#pragma once

#include <kiln/detail/host/sorts.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/sort/any_order.hpp>
#include <kiln/random.hpp>

#include <cstdint>
#include <random>

namespace kiln {

/// Puts a range in a random order, which depends only on the seed and the length. So it is the same on every device.
///
///     kiln::vector<int> a{1, 2, 3, 4}, b{1, 2, 3, 4};
///     kiln::shuffle(a, 42);
///     kiln::shuffle(b, 42);
///     assert(kiln::equal(a, b) && !kiln::is_sorted(a));
///
/// \cost It costs what kiln::sort_by_key does with keys of 8 bytes, which come from Philox, and takes scratch for those
/// too.
/// \shared_errors
template <class Iterator>
void shuffle(Iterator first, Iterator last, std::uint64_t seed, const execution& where = {}) {
    if constexpr (detail::are_on_host<Iterator>) {
        detail::host::call call("shuffle", where);
        call.run(detail::host::effort::sorting, KILN_DETAIL_VERSIONS(detail::host::shuffle, shuffle),
                 call.updates(first, last), detail::host::passes(seed));
    } else {
        detail::checked_call call("shuffle", where);
        const auto data = call.writes("range", first, last);
        const detail::sort_job job{detail::plain_range(call.scratch_elements(data.count, sizeof(std::uint64_t))),
                                   detail::erase_range(data.range), call.limited(data.count)};
        const auto draw = [&](const detail::index_expr& i) {
            return detail::symbol_of(detail::philox(detail::lift(seed), i, detail::first_index()));
        };
        detail::run_map(call, job.count, draw, job.keys);
        detail::sort_in_order(call, job, detail::order_of_numbers(sizeof(std::uint64_t)));
    }
}

/// Shuffles a range with a seed from `std::random_device`.
///
///     kiln::vector<int> v{1, 2, 3, 4}, before = v.clone();
///     kiln::random_shuffle(v);
///     assert(kiln::is_permutation(v, before));
///
/// \cost It costs what kiln::shuffle does.
/// \shared_errors
template <class Iterator>
void random_shuffle(Iterator first, Iterator last, const execution& where = {}) {
    std::random_device entropy;
    kiln::shuffle(first, last, std::uniform_int_distribution<std::uint64_t>()(entropy), where);
}

KILN_DETAIL_TAKES_CONTAINERS(shuffle, "[]")
KILN_DETAIL_TAKES_CONTAINERS(random_shuffle, "[]")

}  // namespace kiln
