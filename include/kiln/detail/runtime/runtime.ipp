// The public calls that are views of the runtime: the options, the cache's counters and the default queue.
#pragma once

#include <kiln/cache.hpp>
#include <kiln/default_queue.hpp>
#include <kiln/detail/runtime/runtime.hpp>
#include <kiln/set_options.hpp>

namespace kiln {

KILN_DETAIL_DEFINE void set_options(const options& chosen) {
    if (chosen.default_queue && chosen.default_queue->get() == nullptr)
        throw invalid_argument("kiln::set_options: the default queue is null (default-constructed or moved from)");
    detail::runtime::instance().set_options(chosen);
}

KILN_DETAIL_DEFINE options get_options() { return detail::runtime::instance().get_options(); }

KILN_DETAIL_DEFINE cache::counters cache::statistics() {
    const detail::cache_counters& kept = detail::runtime::instance().counters;
    return {kept.source_builds.load(), kept.disk_hits.load(), kept.memory_hits.load()};
}

KILN_DETAIL_DEFINE void cache::release(const boost::compute::context& context) {
    if (!detail::process::has_lost_driver()) detail::runtime::instance().release(context.get());
}

KILN_DETAIL_DEFINE void detail::save_programs(cl_context context) { runtime::instance().guard.release(context); }

KILN_DETAIL_DEFINE boost::compute::command_queue& default_queue() try {
    detail::process::require_driver();
    return detail::runtime::instance().default_queue(
        []() -> boost::compute::command_queue& { return boost::compute::system::default_queue(); });
} catch (const boost::compute::no_device_found&) {
    throw unsupported(
        "kiln: found no OpenCL device. Install your GPU vendor's OpenCL driver, or pocl to run on the CPU (Debian and "
        "Ubuntu: apt-get install pocl-opencl-icd). If one is installed, check OCL_ICD_VENDORS and the "
        "BOOST_COMPUTE_DEFAULT_ variables");
} catch (const boost::compute::opencl_error& failure) {
    throw unsupported(detail::join({"kiln: cannot open the default OpenCL device: ", failure.what()}),
                      failure.error_code());
}

}  // namespace kiln
