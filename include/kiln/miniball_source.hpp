/// \file
/// Miniball as OpenCL C.
#pragma once

#include <kiln/detail/language/user_code.hpp>
#include <kiln/detail/miniball/job.hpp>
#include <kiln/detail/miniball/types.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/on.hpp>

#include <cstddef>
#include <string>

namespace kiln {

/// Gives Miniball as OpenCL C for the queue's device, to put before a kernel of your own or among the helpers of
/// kiln::launch.
///
///     kiln::vector<float> radius(1);
///     const char* body = "float xy[] = {0, 0, 4, 0}; store(radius, i, enclose(xy, 2).radius);";
///     kiln::launch({body, kiln::miniball_source<float, 2>("enclose")}, 1, {{"radius", radius}});
///     assert(std::abs(radius.front() - 2) < 1e-5F);
///
/// With the name "enclose", the text defines `enclose_result enclose(const T* coordinates, uint point_count)`, which
/// one work-item calls on flat coordinates in its private memory. The result has the members and the layout of
/// kiln::certified_ball, and keeps the contract of kiln::miniball. Its status is `KILN_BALL_CONVERGED`,
/// `KILN_BALL_NOT_CONVERGED`, `KILN_BALL_EMPTY` or `KILN_BALL_NOT_FINITE`. The text's other names start with `kiln_`,
/// and one program may hold several texts of different names. Do not build it with options that relax floating point.
///
/// \cost The text is put together anew at each call. Nothing is built or launched.
/// \errors It throws kiln::invalid_argument for a bad name, and kiln::unsupported for `double` on a device without it.
template <class T, std::size_t Dimension>
std::string miniball_source(const std::string& name, const execution& where = {}) {
    detail::check_ball_space<T, Dimension>();
    if (!detail::is_free_name(name)) {
        throw invalid_argument("kiln::miniball_source: '" + name +
                               "' cannot name the function. Use an OpenCL C identifier other than kiln_...");
    }
    detail::device_call call(where.queue());
    return detail::miniball_function_text(call, {detail::type_of<T>(), Dimension}, name);
}

}  // namespace kiln
