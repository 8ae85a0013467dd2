// The driver's buffer copy moves as many bytes as reverse does, so it shows what the device's memory allows. An empty
// kernel shows what any call costs.
#include "harness/opencl_workspace.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"

#include <boost/compute/program.hpp>

namespace perf {
namespace {

prepared_call prepare_copy(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<opencl_workspace>(task, queue);
    const auto call = [data, bytes = task.load.size * size_of(task.load.type)] {
        data->queue().enqueue_copy_buffer(data->begin<char>(0).get_buffer(), data->begin<char>(1).get_buffer(), 0, 0,
                                          bytes);
    };
    return {data, call};
}

prepared_call prepare_empty_kernel(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<opencl_workspace>(task, queue);
    const boost::compute::kernel nothing =
        boost::compute::program::build_with_source("kernel void nothing(void) {}", data->queue().get_context())
            .create_kernel("nothing");
    const auto call = [data, nothing] {
        const std::size_t one = 1;
        const cl_int status =
            clEnqueueNDRangeKernel(data->queue(), nothing, 1, nullptr, &one, &one, 0, nullptr, nullptr);
        if (status != CL_SUCCESS) throw boost::compute::opencl_error(status);
    };
    return {data, call};
}

/// Copying the coordinates reads and writes them, which takes about as long as two passes over them.
problem copy_coordinates_problem(const workload& load) {
    return copy_problem({load.type, load.size * load.points * load.dimension});
}

}  // namespace

peer device_copy_peer() {
    return {"device copy",
            "",
            {{"reverse", "device copy", prepare_copy, copy_problem},
             {"transform", "device copy", prepare_copy, copy_problem},
             {"reduce", "empty kernel", prepare_empty_kernel, empty_problem},
             {"scan", "device copy", prepare_copy, copy_problem},
             {"miniball", "device copy", prepare_copy, copy_coordinates_problem}}};
}

}  // namespace perf
