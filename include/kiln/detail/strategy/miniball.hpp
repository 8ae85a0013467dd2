// A smallest enclosing ball for each work-item.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/codegen/range.hpp>
#include <kiln/detail/kernels/miniball/per_work_item.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace kiln::detail {

/// Offset is void when all sets have one size.
template <class Real, std::size_t Dimension, class Offset>
struct miniball_recipe {
    static constexpr const char* name = "miniball_per_work_item";

    std::size_t points_in_registers = 0;

    std::size_t variant() const { return points_in_registers; }

    tile_shape describe(source& code, const target& goal) const {
        code.alias<Real>("real");
        code.define("REAL_BYTES", sizeof(Real));
        code.define("HAS_DENORMALS", sizeof(Real) == 8 || goal.device.has_float_denormals ? 1 : 0);
        code.define("DIMENSION", Dimension);
        code.define("FIXED_POINTS", points_in_registers);
        code.define("HAS_OFFSETS", std::is_void_v<Offset> ? 0 : 1);
        describe_buffer_range<Real>(code, "coordinates", access::read);
        describe_buffer_range<Real>(code, "balls", access::write);
        if constexpr (!std::is_void_v<Offset>) describe_buffer_range<Offset>(code, "offsets", access::read);
        code.include(kernels::miniball_per_work_item);
        return {goal.group_size(goal.tuned.miniball_group_size), 1};
    }
};

template <class Real, std::size_t Dimension>
class miniball_batch {
public:
    miniball_batch(position coordinates, std::size_t point_count, position balls, std::size_t ball_count)
        : coordinates_(coordinates),
          balls_(balls.in_parts(Dimension + 1)),
          point_count_(point_count),
          ball_count_(ball_count) {}

    void run_with_fixed_count(call& run, std::size_t points_per_ball) const {
        if (ball_count_ == 0) return;
        const bool fits_registers = Dimension <= max_unrolled_dimension &&
                                    points_per_ball * Dimension * sizeof(Real) <= run.tuned().miniball_register_bytes;
        const miniball_recipe<Real, Dimension, void> recipe{fits_registers ? points_per_ball : 0};
        program& built = run.prepare(recipe, largest_index());
        run.launch(built, "miniball", groups(built), coordinates_, index{points_per_ball}, balls_, index{ball_count_});
    }

    template <class Offset>
    void run_with_offsets(call& run, position offsets) const {
        if (ball_count_ == 0) return;
        program& built = run.prepare(miniball_recipe<Real, Dimension, Offset>{},
                                     std::max(largest_index(), offsets.offset + ball_count_));
        run.launch(built, "miniball", groups(built), coordinates_, index{point_count_}, offsets, balls_,
                   index{ball_count_});
    }

private:
    static constexpr std::size_t max_unrolled_dimension = 4;  // as in kernels/miniball/basis.cl

    std::size_t largest_index() const {
        return std::max(coordinates_.offset + point_count_ * Dimension, balls_.offset + ball_count_ * (Dimension + 1));
    }

    std::size_t groups(const program& built) const { return divide_up(ball_count_, built.shape.group_size); }

    position coordinates_, balls_;
    std::size_t point_count_, ball_count_;
};

}  // namespace kiln::detail
