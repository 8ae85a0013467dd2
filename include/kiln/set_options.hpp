/// \file
/// The calls that put kiln::options in force.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/options.hpp>

namespace kiln {

/// Replaces the options of the whole process. Later calls obey them, and calls that are under way end with the old
/// ones. This releases every context as kiln::cache::release does, so set them early.
void set_options(const options& chosen);

/// Returns what was last set.
options get_options();

}  // namespace kiln

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/runtime/runtime.ipp>
#endif
