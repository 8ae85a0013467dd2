/// \file
/// The queue of calls that name none.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/error.hpp>

#include <boost/compute/system.hpp>

namespace kiln {

/// The queue that a call uses when it is given none. Unless kiln::options names another, it is Boost.Compute's default
/// queue: on the first GPU, or else the first CPU. Any number of threads may ask for it at once.
/// Throws kiln::unsupported, saying what to install, if there is no OpenCL device, and also if it cannot be opened.
boost::compute::command_queue& default_queue();

}  // namespace kiln

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/runtime/runtime.ipp>
#endif
