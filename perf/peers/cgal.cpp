// Measures CGAL's Min_sphere_of_spheres_d, on one thread. It is under the GPL, and so is a kiln_perf built with it.
#include "harness/host_workspace.hpp"
#include "peers/peers.hpp"
#include "problems/ball_type.hpp"

#include <kiln/ball.hpp>

#include <CGAL/Min_sphere_of_spheres_d.h>
#include <CGAL/version.h>

#include <algorithm>
#include <array>

namespace perf {
namespace {

/// Treats points as spheres of radius 0. CGAL computes in double, whatever the type of the coordinates.
template <std::size_t Dimension>
struct point_traits {
    static constexpr int D = Dimension;
    using FT = double;
    using Sphere = std::array<double, Dimension>;
    using Cartesian_const_iterator = const double*;
    using Use_square_roots = CGAL::Tag_true;
    using Algorithm = CGAL::Default_algorithm;

    static double radius(const Sphere& /*point*/) { return 0; }
    static const double* center_cartesian_begin(const Sphere& point) { return point.data(); }
};

template <class T, std::size_t Dimension>
void enclose_all(const workload& load, const T* coordinates, kiln::ball<T, Dimension>* balls) {
    CGAL::Min_sphere_of_spheres_d<point_traits<Dimension>> solver;  // It is reused, so that it allocates once.
    for (std::size_t index = 0; index < load.size; ++index) {
        solver.clear();
        for (std::size_t i = 0; i < load.points; ++i, coordinates += Dimension) {
            typename point_traits<Dimension>::Sphere point{};
            std::copy_n(coordinates, Dimension, point.begin());
            solver.insert(point);
        }
        balls[index].radius = static_cast<T>(solver.radius());
        std::transform(solver.center_cartesian_begin(), solver.center_cartesian_end(), balls[index].center.begin(),
                       [](double coordinate) { return static_cast<T>(coordinate); });
    }
}

prepared_call prepare_miniball(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<host_workspace>(task, queue);
    return with_ball_type(task.load, [&](auto type) {
        using ball = decltype(type);
        const auto call = [data, load = task.load] {
            enclose_all(load, data->begin<decltype(ball::radius)>(0), data->begin<ball>(1));
        };
        return prepared_call{data, call};
    });
}

}  // namespace

peer cgal_peer() { return {"CGAL", CGAL_VERSION_STR, {{"miniball", "CGAL", prepare_miniball}}}; }

}  // namespace perf
