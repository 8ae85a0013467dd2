// kiln::shuffle puts a range in a random order, which depends on the seed and the length alone, and so is the same on
// every device. kiln::random_shuffle draws a seed from std::random_device.
//
// Cost: that of kiln::sort_by_key with keys of 8 bytes, which are Philox's, and scratch for those.
// Throws kiln::invalid_argument for a bad range, and kiln::out_of_memory, in both cases with the data untouched.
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

template <class Iterator>
void random_shuffle(Iterator first, Iterator last, const execution& where = {}) {
    std::random_device entropy;
    kiln::shuffle(first, last, std::uniform_int_distribution<std::uint64_t>()(entropy), where);
}

KILN_DETAIL_TAKES_CONTAINERS(shuffle, "[]")
KILN_DETAIL_TAKES_CONTAINERS(random_shuffle, "[]")

}  // namespace kiln
