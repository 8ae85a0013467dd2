// Takes a batch of host point sets through a device, as many sets at a time as it has room for.
#pragma once

#include <kiln/detail/algorithm/miniball_on_device.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/runtime/host_window.hpp>
#include <kiln/detail/strategy/pieces.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace kiln::detail {

struct host_sets {
    std::size_t count;
    function_ref<std::uint64_t(std::size_t)> offset;  // of each set, and of the last one's end
    bool are_equal;
};

/// The points that some sets need, and their offsets among those. An offset that leaves the batch leaves these too.
struct point_span {
    std::size_t first, count;
    std::vector<std::uint64_t> offsets;  // none for equal sets

    point_span(const host_sets& sets, std::size_t first_set, std::size_t set_count, std::size_t all_points) {
        std::uint64_t low = sets.offset(first_set);
        std::uint64_t high = sets.offset(first_set + set_count);
        if (!sets.are_equal) {
            low = all_points;
            high = 0;
            for (std::size_t i = 0; i <= set_count; ++i) {
                const std::uint64_t offset = offsets.emplace_back(sets.offset(first_set + i));
                if (offset > all_points) continue;
                low = std::min(low, offset);
                high = std::max(high, offset);
            }
            low = std::min(low, high);
            for (std::uint64_t& offset : offsets) offset -= low;
        }
        first = static_cast<std::size_t>(low);
        count = static_cast<std::size_t>(high - low);
    }
};

/// Throws out_of_memory if a single set is too much.
template <std::size_t Dimension, class Ball, class Element>
std::vector<Ball> miniball_in_pieces(call& run, const Element* elements, std::size_t point_count, const host_sets& sets,
                                     miniball_variant variant) {
    using format = point_format<Dimension, Element>;
    constexpr std::size_t elements_per_point = format::is_flat ? Dimension : 1;
    std::vector<Ball> balls(sets.count);
    for_each_piece(run, sets.count, 1, [&](std::size_t first, std::size_t size) {
        const point_span span(sets, first, size, point_count);
        const window_on<Element> points(run, elements + span.first * elements_per_point,
                                        span.count * elements_per_point, host_window::use::read);
        const window_on<std::uint64_t> offsets(run, span.offsets.data(), span.offsets.size(), host_window::use::read);
        window_on<Ball> output(run, balls.data() + first, size, host_window::use::write);
        const trace bounds = sets.are_equal ? trace_multiples(span.count / size) : trace_offsets(offsets.range());
        launch_miniball<Dimension, Ball>(run, points.range(), span.count, bounds, sets.are_equal, output.range(), size,
                                         variant);
        output.bring_back();
        if constexpr (std::is_same_v<Ball, certified_ball<typename format::real, Dimension>>) {
            for (std::size_t i = first; i < first + size; ++i) {
                for (std::size_t j = 0; j < balls[i].support_count; ++j) balls[i].support[j] += span.first;
            }
        }
    });
    return balls;
}

}  // namespace kiln::detail
