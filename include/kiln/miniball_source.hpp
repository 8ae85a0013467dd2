// kiln::miniball_source: Miniball as OpenCL C, to put before a kernel of your own or among the helpers of kiln::launch.
// With the name "enclose", the text defines
//
//     enclose_result enclose(const T* coordinates, uint point_count);
//
// which one work-item calls on flat coordinates in its private memory. The result has the members and the layout of
// kiln::certified_ball<T, Dimension>, and keeps kiln::miniball's contract. Its status is KILN_BALL_CONVERGED,
// KILN_BALL_NOT_CONVERGED, KILN_BALL_EMPTY or KILN_BALL_NOT_FINITE. The text's other names start with kiln_, and one
// program may hold several texts of different names. Do not build it with options that relax floating point.
//
// Cost: the text is put together anew at each call. Nothing is built or launched.
// Throws kiln::invalid_argument for a bad name, and kiln::unsupported for double on a device without it.
#pragma once

#include <kiln/detail/language/user_code.hpp>
#include <kiln/detail/miniball/job.hpp>
#include <kiln/detail/miniball/types.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/on.hpp>

#include <cstddef>
#include <string>

namespace kiln {

/// The text is for the queue's device.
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
