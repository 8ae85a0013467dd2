#pragma once

#include "harness/problem.hpp"

#include <kiln/ball.hpp>

#include <stdexcept>

namespace perf {

/// Calls `visit` with a kiln::ball of the workload's type and dimension.
template <class Visitor>
auto with_ball_type(const workload& load, Visitor visit) {
    return with_real_type(load.type, [&](auto zero) {
        if (load.dimension == 2) return visit(kiln::ball<decltype(zero), 2>{});
        if (load.dimension == 3) return visit(kiln::ball<decltype(zero), 3>{});
        throw std::invalid_argument("miniball is measured in 2 or 3 dimensions");
    });
}

}  // namespace perf
