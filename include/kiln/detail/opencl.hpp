// Boost.Compute's OpenCL wrappers, and checked forms of the raw calls that a warm path makes instead of using them.
#pragma once

// Kiln needs only OpenCL 1.2. This is the headers' own default, set here to silence their note about it.
#if !defined(CL_TARGET_OPENCL_VERSION) && !defined(BOOST_COMPUTE_MAX_CL_VERSION)
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <kiln/detail/attributes.hpp>
#include <kiln/error.hpp>

#include <boost/compute/command_queue.hpp>

#include <string>

namespace kiln::detail {

namespace compute = boost::compute;

[[noreturn]] KILN_DETAIL_COLD inline void fail(cl_int status, const char* action) {
    throw error(std::string("kiln: ") + action + " failed: " + compute::opencl_error::to_string(status));
}

inline void check(cl_int status, const char* action) {
    if (status != CL_SUCCESS) fail(status, action);
}

inline bool is_out_of_memory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
           status == CL_OUT_OF_RESOURCES;
}

/// A fixed-size property of an OpenCL object, through one of the clGet...Info calls.
template <class Value, class Getter, class Object>
Value query(Getter getter, Object object, cl_uint property) {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers
    check(getter(object, property, sizeof(Value), &value, nullptr), "querying an OpenCL object");
    return value;
}

}  // namespace kiln::detail
