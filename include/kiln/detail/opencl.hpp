// Boost.Compute's OpenCL wrappers, and checked forms of the raw calls that Kiln makes where a wrapper would cost time.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/error.hpp>

#include <boost/compute/command_queue.hpp>

#include <string>

namespace kiln::detail {

[[noreturn]] KILN_DETAIL_COLD inline void fail(cl_int status, const char* action) {
    throw error(std::string("kiln: ") + action + " failed: " + compute::opencl_error::to_string(status), status);
}

inline void check(cl_int status, const char* action) {
    if (status != CL_SUCCESS) fail(status, action);
}

inline bool is_out_of_memory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
           status == CL_OUT_OF_RESOURCES;
}

/// Reads a property of fixed size from an OpenCL object, through one of the clGet...Info calls.
template <class Value, class Getter, class Object>
Value query(Getter getter, Object object, cl_uint property) {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers
    check(getter(object, property, sizeof(Value), &value, nullptr), "querying an OpenCL object");
    return value;
}

}  // namespace kiln::detail
