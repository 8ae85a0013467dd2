#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/error.hpp>

#include <boost/compute/system.hpp>

#include <string>

namespace kiln {

/// Boost.Compute's default queue, which a call uses when it is given none: on the first GPU, or else the first CPU.
/// Throws kiln::unsupported, saying what to install, if there is no OpenCL device, and also if it cannot be opened.
KILN_DETAIL_SHARED inline boost::compute::command_queue& default_queue() {
    try {
        return boost::compute::system::default_queue();
    } catch (const boost::compute::no_device_found&) {
        throw unsupported(
            "kiln: found no OpenCL device. Install your GPU vendor's OpenCL driver, or pocl to run on the CPU "
            "(Debian and Ubuntu: apt-get install pocl-opencl-icd). If one is installed, check OCL_ICD_VENDORS and the "
            "BOOST_COMPUTE_DEFAULT_ variables");
    } catch (const boost::compute::opencl_error& failure) {
        throw unsupported(std::string("kiln: cannot open the default OpenCL device: ") + failure.what());
    }
}

}  // namespace kiln
