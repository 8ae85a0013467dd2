// The smallest ball around all ranks' points, by way of a core set: a few of the points that have the same ball.
//
// In each round every rank finds its point that is farthest from the current centre, in one pass on its device. Those
// that may lie outside the ball join the core set, whose new ball rank 0 finds on the host. A ball that holds every
// rank's farthest point holds all points, and none is smaller, since the core set is a part of them.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/miniball/host_solver.hpp>
#include <kiln/detail/miniball/types.hpp>
#include <kiln/detail/mpi/device_share.hpp>
#include <kiln/detail/mpi/layout.hpp>
#include <kiln/detail/reduce/reduce.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace kiln::detail::mpi {

template <class Real, std::size_t Dimension>
class core_set_search {
public:
    using point = std::array<Real, Dimension>;
    /// Records the load of a point, and returns its coordinates.
    using point_loader = function_ref<std::array<symbol, Dimension>(const index_expr&)>;

    core_set_search(team& ranks, device_call& call, std::size_t count, point_loader load)
        : ranks_(ranks), call_(call), shares_(ranks, count, sizeof(Real), Dimension), load_(load) {}

    ball<Real, Dimension> find() {
        for (int round = 0; !current_.is_final; ++round) {
            const outlier own = shares_.count(ranks_.rank()) == 0 ? outlier{{}, -1} : find_farthest();
            const std::vector<outlier> all = ranks_.gather(&own);
            if (ranks_.rank() == 0) take_in(all, round == max_pivots(Dimension));
            ranks_.broadcast(current_);
        }
        return current_.found;
    }

private:
    using limits = std::numeric_limits<Real>;
    using bits = unsigned_of<sizeof(Real)>;

    struct outlier {
        point where;
        Real reach;  // No point of its rank is farther from the centre, in exact arithmetic. It is -1 if there is none.
    };

    struct estimate {
        ball<Real, Dimension> found{{}, -1};
        bool is_final = false;
    };

    /// Distances are measured in a power of two near the radius, so that the squares of those that matter neither
    /// overflow nor underflow. One that overflows belongs to a point far outside, and any such point will do.
    Real unit() const {
        const Real size = std::clamp(current_.found.radius, (limits::min)(), 1 / (limits::min)());
        return current_.found.radius < 0 ? 1 : std::ldexp(Real{1}, std::ilogb(size));
    }

    /// This is NaN for a point that is not finite. As unsigned numbers, its bits are then above all others.
    symbol squared_distance(const index_expr& i) const {
        const std::array<symbol, Dimension> coordinates = load_(i);
        const expr<Real> scale = detail::lift(Real{1} / unit());
        expr<Real> sum = literal<Real>(0);
        for (std::size_t axis = 0; axis < Dimension; ++axis) {
            const expr<Real> coordinate(coordinates[axis]);
            const expr<Real> offset = (coordinate - detail::lift(current_.found.center[axis])) * scale;
            sum = formula<Real>("$0 + ($1 * $1 + ($2 - $2))", sum, offset, coordinate);
        }
        return detail::symbol_of(sum);
    }

    outlier find_farthest() {
        const any_range distances{sizeof(Real), {}, [this](const index_expr& i) { return squared_distance(i); }, {}};
        const auto is_nearer = [](symbol a, symbol b) { return detail::symbol_of(expr<bits>(a) < expr<bits>(b)); };
        const auto found = detail::await_values<Real, Dimension + 1>(call_, [&](const any_range& result) {
            const auto fetch = [&](const index_expr& /*i*/, symbol index) {
                const std::array<symbol, Dimension> coordinates = load_(index_expr(index));
                for (std::size_t axis = 0; axis < Dimension; ++axis)
                    result.store(literal<std::uint64_t>(axis), coordinates[axis]);
                result.store(literal<std::uint64_t>(Dimension), squared_distance(index_expr(index)));
            };
            find_extremes(call_, distances, shares_.count(ranks_.rank()), is_nearer, {extreme::first_greatest},
                          {sizeof(std::uint64_t), {}, {}, fetch});
        });
        outlier farthest{{}, bound_from(found[Dimension])};
        std::copy_n(found.begin(), Dimension, farthest.where.begin());
        return farthest;
    }

    /// In epsilons, a distance errs by (Dimension + 2) / 4, and the root and the product here by 1. Underflow costs
    /// what it does in kernels/miniball/solve.cl.
    Real bound_from(Real squared) const {
        constexpr std::size_t error = Dimension / 4 + 3;
        const bool has_denormals = sizeof(Real) == 8 || call_.device().has_float_denormals;
        const Real slack = has_denormals ? (squared > 0 ? limits::denorm_min() : 0)
                                         : (limits::min)() * static_cast<Real>(2 * (Dimension + 1));
        return std::sqrt(squared) * (1 + static_cast<Real>(error) * limits::epsilon()) * unit() + slack;
    }

    /// A point of the core set can seem to lie outside, since both measures are rounded. The radius then yields, by
    /// less than the contract allows. So it does in the last round, by however much it takes.
    void take_in(const std::vector<outlier>& outliers, bool is_last_round) {
        const std::size_t known = core_.size();
        Real reach = current_.found.radius;
        for (const outlier& each : outliers) {
            if (each.reach <= current_.found.radius || each.reach < 0) continue;
            if (!(each.reach <= reach)) reach = each.reach;
            if (std::find(core_.begin(), core_.end(), each.where) == core_.end()) core_.push_back(each.where);
        }
        if (core_.size() == known || is_last_round) {
            current_ = {{current_.found.center, reach}, true};
            return;
        }
        const auto point_at = [this](std::size_t i) { return core_[i]; };
        const auto solved =
            host_ball_solver<Real, Dimension, decltype(point_at)>::enclose(point_at, core_.size(), 0, core_.size());
        current_ = {{solved.center, solved.radius}, solved.status == ball_status::not_finite};
    }

    team& ranks_;
    device_call& call_;
    layout shares_;
    point_loader load_;
    estimate current_;
    std::vector<point> core_;  // Only rank 0 has this.
};

template <std::size_t Dimension, class Points>
auto miniball_of_shares(team& ranks, const Points& first, const Points& last, const execution& where) {
    using format = point_format<Dimension, any_element_of<Points>>;
    using real = typename format::real;
    checked_call call(ranks.algorithm(), mpi::on_a_device<Points>(ranks, where));
    const auto points = mpi::read_share(call, first, last);
    const auto load = [&](const index_expr& i) {
        std::array<symbol, Dimension> coordinates;
        const symbol whole = format::is_flat ? symbol{} : points.load(i);
        for (std::uint64_t axis = 0; axis < Dimension; ++axis) {
            coordinates[axis] = format::is_flat
                                    ? points.load(i * constant<std::uint64_t{Dimension}> + literal<std::uint64_t>(axis))
                                    : whole.at(axis * sizeof(real));
        }
        return coordinates;
    };
    return core_set_search<real, Dimension>(ranks, call, format::count_points(points.count), load).find();
}

}  // namespace kiln::detail::mpi
