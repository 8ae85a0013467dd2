// Measures CUB's primitives, with scratch allocated beforehand and a 32-bit count.
#include "harness/cuda_workspace.hpp"
#include "peers/cub_scratch.hpp"
#include "peers/peers.hpp"
#include "peers/primitives.hpp"
#include "problems/problems.hpp"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>

#include <cuda/std/functional>

namespace perf {
namespace {

template <class Word>
using ranges_of = std::vector<word_range<Word*>>;
using shared_workspace = std::shared_ptr<cuda_workspace>;

/// Prepares call(scratch, scratch_bytes, ranges, count).
template <class Call>
preparer two_calls(Call call) {
    return with_words<cuda_workspace>([call](const auto& a, const shared_workspace& data, const problem& task) {
        const auto algorithm = [call, a](void* scratch, std::size_t& bytes, std::size_t count) {
            return call(scratch, bytes, a, static_cast<std::uint32_t>(count));
        };
        return prepared_call{data, with_scratch(task.load.size, count_type::narrowest, algorithm)};
    });
}

/// CUB's Unique cannot work in place, and copying the result back is not timed.
struct prepare_unique {
    template <class Word>
    prepared_call operator()(const ranges_of<Word>& a, const shared_workspace& data, const problem& task) const {
        const std::size_t size = task.load.size * sizeof(Word);
        const cuda_memory output = allocate_cuda(size);
        const auto unique = [output, a](void* scratch, std::size_t& bytes, std::size_t count) {
            return cub::DeviceSelect::Unique(scratch, bytes, a[0].first, static_cast<Word*>(output.get()), a[1].first,
                                             count);
        };
        prepared_call ready{data, with_scratch(task.load.size, count_type::narrowest, unique)};
        ready.collect = [=] { check_cuda(cudaMemcpy(a[0].first, output.get(), size, cudaMemcpyDeviceToDevice)); };
        return ready;
    }
};

/// The selection's length goes straight to pinned memory, which is the quickest way to the host.
struct prepare_pipeline {
    template <class Word>
    prepared_call operator()(const ranges_of<Word>& a, const shared_workspace& data, const problem& task) const {
        const auto count = static_cast<std::uint32_t>(task.load.size);
        void* pinned = nullptr;
        check_cuda(cudaMallocHost(&pinned, sizeof(std::uint32_t)));
        const std::shared_ptr<std::uint32_t> kept(static_cast<std::uint32_t*>(pinned), cudaFreeHost);
        const std::size_t ample_bytes = (std::size_t{1} << 22) + count * sizeof(Word);
        const cuda_memory scratch = allocate_cuda(ample_bytes);
        const cuda_memory spare = allocate_cuda(2 * sizeof(Word) * count);
        const auto run_round = [=] {
            std::size_t bytes = ample_bytes;
            cub::DoubleBuffer<Word> keys(a[3].first, static_cast<Word*>(spare.get()));
            cub::DoubleBuffer<Word> sums(a[2].first, keys.Alternate() + count);
            check_cuda(cub::DeviceTransform::Transform(a[0].first, a[1].first, count, hashed_cell()));
            check_cuda(cub::DeviceScan::InclusiveSum(scratch.get(), bytes, a[1].first, sums.Current(), count));
            check_cuda(
                cub::DeviceSelect::If(scratch.get(), bytes, a[1].first, keys.Current(), kept.get(), count, is_odd()));
            check_cuda(cudaStreamSynchronize(nullptr));
            check_cuda(cub::DeviceRadixSort::SortPairs(scratch.get(), bytes, keys, sums, *kept));
            check_cuda(cub::DeviceReduce::ReduceByKey(scratch.get(), bytes, keys.Current(), a[4].first, sums.Current(),
                                                      a[5].first, a[6].first, cuda::std::plus<>(), *kept));
        };
        return {data, [run_round] {
                    for (int round = 0; round < pipeline_rounds; ++round) run_round();
                }};
    }
};

struct one_if_odd {
    template <class Word>
    __host__ __device__ std::uint32_t operator()(Word x) const {
        return x & 1U;
    }
};

__global__ void do_nothing() {}

prepared_call prepare_empty_kernel(const problem& task, cl_command_queue queue) {
    return {std::make_shared<cuda_workspace>(task, queue), [] { do_nothing<<<1, 1>>>(); }};
}

}  // namespace

std::vector<contender> cub_primitives() {
    const auto transform = [](const auto& a, cuda_workspace& /*data*/) {
        check_cuda(
            cub::DeviceTransform::Transform(a[0].first, a[1].first, a[0].last - a[0].first, triple_and_add_one()));
    };
    const auto reduce = [](void* scratch, std::size_t& bytes, const auto& a, auto count) {
        return cub::DeviceReduce::Sum(scratch, bytes, a[0].first, a[1].first, count);
    };
    const auto scan = [](void* scratch, std::size_t& bytes, const auto& a, auto count) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, a[0].first, a[1].first, count);
    };
    const auto min_element = [](void* scratch, std::size_t& bytes, const auto& a, auto count) {
        return cub::DeviceReduce::ArgMin(scratch, bytes, a[0].first, a[1].first, a[2].first, count);
    };
    const auto count_if = [](void* scratch, std::size_t& bytes, const auto& a, auto count) {
        return cub::DeviceReduce::TransformReduce(scratch, bytes, a[0].first, a[1].first, count, cuda::std::plus<>(),
                                                  one_if_odd(), 0U);
    };
    const auto inclusive_scan = [](void* scratch, std::size_t& bytes, const auto& a, auto count) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, a[0].first, a[1].first, count);
    };
    const auto scan_by_key = [](void* scratch, std::size_t& bytes, const auto& a, auto count) {
        return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, a[0].first, a[1].first, a[2].first, count);
    };
    const auto copy_if = [](void* scratch, std::size_t& bytes, const auto& a, auto count) {
        return cub::DeviceSelect::If(scratch, bytes, a[0].first, a[1].first, a[2].first, count, is_odd());
    };
    const auto reduce_by_key = [](void* scratch, std::size_t& bytes, const auto& a, auto count) {
        return cub::DeviceReduce::ReduceByKey(scratch, bytes, a[0].first, a[2].first, a[1].first, a[3].first,
                                              a[4].first, cuda::std::plus<>(), count);
    };
    const auto merge = [](void* scratch, std::size_t& bytes, const auto& a, auto /*count*/) {
        return cub::DeviceMerge::MergeKeys(scratch, bytes, a[0].first, a[0].last - a[0].first, a[1].first,
                                           a[1].last - a[1].first, a[2].first);
    };
    return {
        {"transform", "CUB", on_words<cuda_workspace>(transform)},
        {"reduce", "CUB", two_calls(reduce)},
        {"scan", "CUB", two_calls(scan)},
        {"copy_if", "CUB", two_calls(copy_if)},
        {"unique", "CUB", with_words<cuda_workspace>(prepare_unique())},
        {"reduce_by_key", "CUB", two_calls(reduce_by_key)},
        {"min_element", "CUB", two_calls(min_element)},
        {"count_if", "CUB", two_calls(count_if)},
        {"inclusive_scan", "CUB", two_calls(inclusive_scan)},
        {"scan_by_key", "CUB", two_calls(scan_by_key)},
        {"pipeline", "CUB", with_words<cuda_workspace>(prepare_pipeline())},
        {"reduce", "empty CUDA kernel", prepare_empty_kernel, empty_problem},
        {"merge", "CUB", two_calls(merge)},
    };
}

}  // namespace perf
