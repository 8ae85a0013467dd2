// Measures the histograms, segments and ranks of CUB, and Thrust's intersection. Scratch is allocated beforehand.
#include "harness/cuda_workspace.hpp"
#include "peers/caching_allocator.hpp"
#include "peers/cub_scratch.hpp"
#include "peers/peers.hpp"
#include "peers/primitives.hpp"
#include "problems/composed.hpp"

#include <thrust/execution_policy.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#define KILN_PERF_HAS_TOP_K
#endif

namespace perf {
namespace {

using word = std::uint32_t;

/// A problem's arrays, and two spare ones as long as its input.
struct arguments {
    arguments(const problem& task, cl_command_queue queue)
        : data(std::make_shared<cuda_workspace>(task, queue)),
          a(word_ranges<word>(*data, task)),
          memory(allocate_cuda(2 * task.load.size * sizeof(word))) {}

    int size(std::size_t array) const { return static_cast<int>(a[array].last - a[array].first); }
    word* spare(int which) const { return static_cast<word*>(memory.get()) + which * std::ptrdiff_t{size(0)}; }

    /// Prepares call(scratch, scratch_bytes, arguments).
    template <class Call>
    prepared_call two_calls(Call call) const {
        const auto algorithm = [call, own = *this](void* scratch, std::size_t& bytes, std::size_t /*count*/) {
            return call(scratch, bytes, own);
        };
        return {data, with_scratch(0, count_type::narrowest, algorithm)};
    }

    std::shared_ptr<cuda_workspace> data;
    std::vector<word_range<word*>> a;
    cuda_memory memory;
};

prepared_call histogram(const problem& task, cl_command_queue queue) {
    return arguments(task, queue).two_calls([](void* scratch, std::size_t& bytes, const arguments& x) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, x.a[0].first, x.a[1].first, x.size(1) + 1, word{0},
                                                   static_cast<word>(x.size(1)), x.size(0));
    });
}

prepared_call segmented_reduce(const problem& task, cl_command_queue queue) {
    return arguments(task, queue).two_calls([](void* scratch, std::size_t& bytes, const arguments& x) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, x.a[0].first, x.a[2].first, x.size(2), x.a[1].first,
                                               x.a[1].first + 1);
    });
}

prepared_call run_length_encode(const problem& task, cl_command_queue queue) {
    return arguments(task, queue).two_calls([](void* scratch, std::size_t& bytes, const arguments& x) {
        return cub::DeviceRunLengthEncode::Encode(scratch, bytes, x.a[0].first, x.a[1].first, x.a[2].first,
                                                  x.a[3].first, x.size(0));
    });
}

/// Thrust returns the length to the host. Storing it is not timed.
prepared_call set_intersection(const problem& task, cl_command_queue queue) {
    const arguments x(task, queue);
    const auto length = std::make_shared<word>();
    const auto intersect = [a = x.a, length, allocator = std::make_shared<caching_allocator>()] {
        const word* end = thrust::set_intersection(thrust::cuda::par_nosync(*allocator), a[0].first, a[0].last,
                                                   a[1].first, a[1].last, a[2].first);
        *length = static_cast<word>(end - a[2].first);
    };
    prepared_call ready{x.data, intersect};
    ready.collect = [=] { check_cuda(cudaMemcpy(x.a[3].first, length.get(), sizeof(word), cudaMemcpyDefault)); };
    return ready;
}

/// This is a sort of pairs. Making its indices is not timed.
prepared_call argsort(const problem& task, cl_command_queue queue) {
    const arguments given(task, queue);
    thrust::sequence(thrust::device, given.spare(0), given.spare(1));
    return given.two_calls([](void* scratch, std::size_t& bytes, const arguments& x) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, x.a[0].first, x.spare(1), x.spare(0), x.a[1].first,
                                               x.size(0));
    });
}

/// Sorts all keys. Copying the first of them to the last array is not timed.
prepared_call whole_sort(const problem& task, cl_command_queue queue) {
    const arguments given(task, queue);
    prepared_call ready = given.two_calls([](void* scratch, std::size_t& bytes, const arguments& x) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, x.a[0].first, x.spare(0), x.size(0));
    });
    ready.collect = [given, size = task.initial.back().count * sizeof(word)] {
        check_cuda(cudaMemcpy(given.a.back().first, given.spare(0), size, cudaMemcpyDefault));
    };
    return ready;
}

#ifdef KILN_PERF_HAS_TOP_K
/// CUB leaves its result in no order, and sorting that is not timed.
prepared_call top_k(const problem& task, cl_command_queue queue) {
    const arguments given(task, queue);
    prepared_call ready = given.two_calls([](void* scratch, std::size_t& bytes, const arguments& x) {
        namespace execution = cuda::execution;
        return cub::DeviceTopK::MinKeys(
            scratch, bytes, x.a[0].first, x.a[1].first, x.size(0), x.size(1),
            execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted));
    });
    ready.collect = [best = given.a[1]] { thrust::sort(thrust::device, best.first, best.last); };
    return ready;
}
#else
const preparer top_k = skipped_because("this CUB has no DeviceTopK");
#endif

}  // namespace

std::vector<contender> cuda_composed() {
    return {
        {"histogram", "CUB", histogram},
        {"segmented_reduce", "CUB", segmented_reduce},
        {"run_length_encode", "CUB", run_length_encode},
        {"set_intersection", "Thrust", set_intersection},
        {"argsort", "CUB", argsort},
        {"top_k", "CUB", top_k},
        {"top_k", "CUB sort", whole_sort},
        {"nth_element", "CUB sort", whole_sort},
    };
}

}  // namespace perf
