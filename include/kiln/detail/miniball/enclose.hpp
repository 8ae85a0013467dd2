// The solver inside a traced function. Each call gets a copy of its text, which reads the points through a closure.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/miniball/solver.hpp>

namespace kiln::detail {

/// `point` records the point at an index of 32 bits. Returns the bytes of a kiln::certified_ball, of the type `ball`.
symbol record_enclose(trace& record, ball_space space, node_id count, function_ref<symbol(symbol)> point,
                      const device_type& ball);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/miniball/enclose.ipp>
#endif
