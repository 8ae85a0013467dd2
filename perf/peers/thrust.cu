// Measures Thrust at its best: it does not synchronise, and allocates scratch only during the warm-up.
#include "harness/cuda_workspace.hpp"
#include "harness/host_workspace.hpp"
#include "peers/caching_allocator.hpp"
#include "peers/peers.hpp"
#include "peers/primitives.hpp"
#include "problems/problems.hpp"

#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/reverse.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/version.h>

namespace perf {
namespace {

/// Prepares call(policy, first, last, workspace), with an allocator that lives as long as the prepared call.
template <class Call>
preparer with_policy(Call call) {
    return [call](const problem& task, cl_command_queue queue) {
        const auto allocator = std::make_shared<caching_allocator>();
        return on_range<cuda_workspace>([call, allocator](auto first, auto last, cuda_workspace& data) {
            call(thrust::cuda::par_nosync(*allocator), first, last, data);
        })(task, queue);
    };
}

/// The keys lie in pageable host memory, and go to a device array that is kept between calls.
prepared_call prepare_sort_host(const problem& task, cl_command_queue queue) {
    if (task.load.type != element_type::uint32) throw not_applicable("measured on uint32 only");
    const auto device = std::make_shared<cuda_workspace>(task, queue);
    const auto host = std::make_shared<host_workspace>(task, queue);
    return {
        host,
        [device, host, allocator = std::make_shared<caching_allocator>(), bytes = task.load.size * sizeof(cl_uint)] {
            check_cuda(cudaMemcpy(device->begin<cl_uint>(0), host->begin<cl_uint>(0), bytes, cudaMemcpyHostToDevice));
            thrust::sort(thrust::cuda::par_nosync(*allocator), device->begin<cl_uint>(0), device->end<cl_uint>(0));
            check_cuda(cudaMemcpy(host->begin<cl_uint>(0), device->begin<cl_uint>(0), bytes, cudaMemcpyDeviceToHost));
        }};
}

/// The same holds for the input and the output of a transform.
prepared_call prepare_transform_host(const problem& task, cl_command_queue queue) {
    const auto device = std::make_shared<cuda_workspace>(task, queue);
    const auto call = [device, bytes = task.load.size * sizeof(cl_uint)](const auto& a, host_workspace& /*data*/) {
        cl_uint* const copy = device->begin<cl_uint>(0);
        check_cuda(cudaMemcpy(copy, a[0].first, bytes, cudaMemcpyHostToDevice));
        thrust::transform(thrust::cuda::par_nosync, copy, device->end<cl_uint>(0), copy, triple_and_add_one());
        check_cuda(cudaMemcpy(a[1].first, copy, bytes, cudaMemcpyDeviceToHost));
    };
    return on_uint32<host_workspace>(call)(task, queue);
}

}  // namespace

peer thrust_peer() {
    const auto reverse = [](auto policy, auto first, auto last, auto&) { thrust::reverse(policy, first, last); };
    const auto sequence = [](auto policy, auto first, auto last, auto&) { thrust::sequence(policy, first, last); };
    const auto sort = [](auto policy, auto first, auto last, auto&) { thrust::sort(policy, first, last); };
    const auto sort_by_key = [](auto policy, auto first, auto last, cuda_workspace& data) {
        thrust::stable_sort_by_key(policy, first, last, data.begin<sort_value>(1));
    };
    const auto transform = [](auto& a, auto&) {
        thrust::transform(thrust::cuda::par_nosync, a[0].first, a[0].last, a[1].first, triple_and_add_one());
    };
    const auto fill = [](auto& a, auto&) { thrust::fill(thrust::cuda::par_nosync, a[0].first, a[0].last, fill_value); };
    return {"Thrust",
            dotted_version(THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION, THRUST_SUBMINOR_VERSION),
            {
                {"reverse", "Thrust", with_policy(reverse)},
                {"sequence", "Thrust", with_policy(sequence)},
                {"sort", "Thrust", with_policy(sort)},
                {"sort_host", "Thrust", prepare_sort_host},
                {"sort_by_key", "Thrust", with_policy(sort_by_key)},
                {"transform", "Thrust", on_words<cuda_workspace>(transform)},
                {"transform_host", "Thrust", prepare_transform_host},
                {"fill", "Thrust", on_words<cuda_workspace>(fill)},
            }};
}

}  // namespace perf
