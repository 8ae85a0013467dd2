// A smallest enclosing ball for each work-item.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/codegen/function_writer.hpp>
#include <kiln/detail/kernels/miniball/per_work_item.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

struct miniball_job {
    std::size_t dimension;
    device_type real;
    const trace& coordinates;  // from an index to a real
    const trace& balls;        // takes an index and a ball's raw bytes
    std::size_t point_count, ball_count;

    std::size_t largest_index() const { return std::max(point_count * dimension, ball_count); }
};

struct miniball_recipe {
    static constexpr const char* name = "miniball_per_work_item";

    const miniball_job& job;  // its traces tell the real type and the dimension
    const trace* offsets;     // from an index to a ulong, or null when all sets have one size
    std::size_t points_in_registers;

    std::size_t variant() const { return points_in_registers; }

    graph_list graphs() const {
        return offsets == nullptr ? graph_list{&job.coordinates, &job.balls}
                                  : graph_list{&job.coordinates, &job.balls, offsets};
    }

    tile_shape describe(source& code, const target& goal) const {
        function_writer(code, job.coordinates).write("coordinates");
        function_writer(code, job.balls).write("balls");
        if (offsets != nullptr) function_writer(code, *offsets).write("offsets");
        code.alias("real", job.real);
        code.alias("ball_bytes", raw_type((job.dimension + 1) * job.real.bytes));
        code.define("REAL_BYTES", job.real.bytes);
        code.define("HAS_DENORMALS", job.real.bytes == 8 || goal.device.has_float_denormals ? 1 : 0);
        code.define("DIMENSION", job.dimension);
        code.define("FIXED_POINTS", points_in_registers);
        code.define("HAS_OFFSETS", offsets == nullptr ? 0 : 1);
        code.include(kernels::miniball_per_work_item);
        return {goal.group_size(goal.tuned.miniball_group_size), 1};
    }
};

inline void run_miniball(call& run, const miniball_job& job, std::size_t points_per_ball) {
    if (job.ball_count == 0) return;
    constexpr std::size_t max_unrolled_dimension = 4;  // as in kernels/miniball/basis.cl
    const bool fits_registers = job.dimension <= max_unrolled_dimension &&
                                points_per_ball * job.dimension * job.real.bytes <= run.tuned().miniball_register_bytes;
    program& built =
        run.prepare(miniball_recipe{job, nullptr, fits_registers ? points_per_ball : 0}, job.largest_index());
    run.launch(built, "miniball", divide_up(job.ball_count, built.shape.group_size), job.coordinates,
               index{points_per_ball}, job.balls, index{job.ball_count});
}

inline void run_miniball(call& run, const miniball_job& job, const trace& offsets) {
    if (job.ball_count == 0) return;
    program& built = run.prepare(miniball_recipe{job, &offsets, 0}, job.largest_index());
    run.launch(built, "miniball", divide_up(job.ball_count, built.shape.group_size), job.coordinates,
               index{job.point_count}, offsets, job.balls, index{job.ball_count});
}

}  // namespace kiln::detail
