/// \file
/// A kernel over the items of many segments.
#pragma once

#include <kiln/algorithm/for_each_index.hpp>
#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/segments/segments.hpp>
#include <kiln/statements.hpp>
#include <kiln/view.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace kiln {

/// Runs `body(segment, rank)` once for each item of each segment, as a kernel. Segment `i` has
/// `offsets[i + 1] - offsets[i]` items, and the rank counts those from 0. Both arguments have the type of the offsets,
/// or are `int` if that is narrower. In all else the lambda is as for kiln::for_each_index.
///
///     kiln::vector<int> offsets{0, 2, 2, 3}, rows(3);
///     const auto number = [at = kiln::view(offsets), out = kiln::span(rows)](auto i, auto k) { out[at[i] + k] = i; };
///     kiln::expand(offsets, number);
///     assert((rows.to_host() == std::vector{0, 0, 2}));
///
/// \cost It takes a reduction over the offsets, and one launch that shares out the items evenly. The host never learns
/// their number.
/// \shared_errors It also throws kiln::invalid_argument for a lambda that writes the offsets, and where
/// kiln::for_each_index does. If an offset is negative or decreases, nothing runs, and kiln::finish throws.
template <class Offsets, class Body>
void expand(Offsets offsets_first, Offsets offsets_last, const Body& body, const execution& where = {}) {
    if constexpr (detail::are_on_host<Offsets>) {
        using number = std::common_type_t<detail::number_t<detail::host_element<Offsets>>, int>;
        constexpr bool is_kernel = std::is_invocable_v<const Body&, var<number>&, var<number>&>;
        detail::host::call call("expand", where);
        const auto bounds = call.reads<is_kernel>(offsets_first, offsets_last);
        const auto offsets = detail::host::checked_offsets(call, offsets_first, offsets_last, SIZE_MAX / 2);
        detail::host::check_position<number*>(call, offsets.size());
        const auto host_version = [&](auto /*first*/, auto /*last*/, [[maybe_unused]] const auto& visit) {
            if constexpr (!is_kernel) {
                for (std::size_t i = 1; i < offsets.size(); ++i) {
                    for (std::uint64_t rank = 0; rank < offsets[i] - offsets[i - 1]; ++rank)
                        visit(static_cast<number>(i - 1), static_cast<number>(rank));
                }
            }
        };
        call.run(detail::host::effort::none, host_version, KILN_DETAIL_OVERLOADS(kiln::expand), bounds,
                 detail::host::value_argument<Body>{body, is_kernel});
    } else {
        using number = std::common_type_t<detail::number_t<detail::element_of<Offsets>>, int>;
        static_assert(std::is_void_v<std::invoke_result_t<const Body&, var<number>&, var<number>&>>,
                      "kiln::expand: the lambda's result would be lost. Write it to a kiln::span");
        detail::checked_call call("expand", where);
        const auto offsets = call.reads("offset range", offsets_first, offsets_last);
        constexpr auto most = static_cast<std::uint64_t>((std::numeric_limits<number>::max)());
        if (offsets.count > most) call.reject_position("offsets' type", most);

        const auto visit = [&](detail::trace& record) {
            var<number> segment = detail::convert<number>(detail::index_parameter(record));
            var<number> rank = detail::convert<number>(detail::index_parameter(record));
            body(segment, rank);
        };
        detail::memory_list views;
        views.role = "view or span";
        const detail::trace traced([&](detail::trace& record) { detail::record_body_of_kernel(record, visit); },
                                   &views);
        for (const detail::memory_use& use : views.uses) call.touches(use);
        detail::expand_segments(
            call, detail::check_on_device(call, offsets.range, call.limited(offsets.count), SIZE_MAX / 2), traced);
    }
}

KILN_DETAIL_TAKES_CONTAINERS(expand, "[]")

}  // namespace kiln
