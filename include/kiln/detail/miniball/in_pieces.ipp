#pragma once

#include <kiln/detail/group/tile.hpp>
#include <kiln/detail/kernels/miniball.hpp>
#include <kiln/detail/miniball/in_pieces.hpp>
#include <kiln/detail/miniball/tuning.hpp>
#include <kiln/detail/runtime/program.hpp>

#include <optional>
#include <vector>

namespace kiln::detail {

struct miniball_farthest_recipe {
    static constexpr const char* name = "miniball_farthest";

    ball_space space;
    std::size_t reals_each;

    recipe_key key() const { return {space.dimension, space.real.bytes, space.has_radii, reals_each}; }

    tile_shape describe(source& code, const target& target) const {
        describe_ball_solver(code, target.device, space, 1);
        code.define("POINT_REALS", reals_each);
        code.include(kernels::miniball_farthest);
        return scale_tile(target, {target.tuning.get<miniball_tuning>().group_size, 1}, 4);
    }
};

KILN_DETAIL_COLD KILN_DETAIL_DEFINE farthest_found find_farthest_in_pieces(device_call& call, ball_space space,
                                                                           const host_span& points,
                                                                           std::size_t reals_each,
                                                                           const farthest_query& query) {
    call.refuse_with(any_driver_fault, "Miniball");
    program& built = call.prepare(miniball_farthest_recipe{space, reals_each}, points.count);
    constexpr std::size_t groups_per_unit = 16;
    std::optional<chunk_layout> chunks;
    std::vector<farthest_found> found;
    farthest_found best{};
    const auto split = [&](std::size_t first, std::size_t size) {
        chunks.emplace(cut_chunks(call, built, size, groups_per_unit, built.shape.size() * sizeof(farthest_found)));
        found.resize(chunks->count * built.shape.size());
        return host_spans{points.part(first * reals_each, size * reals_each),
                          {found.data(), 2 * found.size(), sizeof(cl_ulong), host_access::append, false}};
    };
    const auto search = [&](std::size_t first, std::size_t /*size*/, const staged_spans& staged) {
        call.launch(built, "find_farthest_in_piece", chunks->count, position_of(staged[0]), *chunks,
                    raw_argument{query.frame, query.frame_bytes}, raw_argument{query.center, space.point_bytes()},
                    staged[1].buffer());
        call.read(staged[1].buffer(), found.data(), found.size() * sizeof(farthest_found));
        for (const farthest_found& each : found) {
            if (each.distance > best.distance || (each.distance == best.distance && first + each.index < best.index))
                best = {each.distance, first + each.index};
        }
    };
    run_staged(call, {points.count / reals_each, least_piece, false}, split, search);
    return best;
}

}  // namespace kiln::detail
