// Measures CUB at its best, with double buffers and scratch that is allocated beforehand. It tunes its radix sort by
// the type of the count, and either type may be the faster, so both take part.
#include "harness/cuda_workspace.hpp"
#include "peers/cub_scratch.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/version.cuh>

#include <cuda/std/functional>

namespace perf {
namespace {

/// Pairs a range with a spare one. CUB may leave the result in either, and copying it back is not timed.
template <class T>
class double_buffer {
public:
    double_buffer(T* original, std::size_t count)
        : original_(original), bytes_(count * sizeof(T)), spare_(allocate_cuda(bytes_)) {}

    cub::DoubleBuffer<T>& start() { return buffers_ = cub::DoubleBuffer<T>(original_, static_cast<T*>(spare_.get())); }

    void copy_back() {
        if (buffers_.Current() == original_) return;
        check_cuda(cudaMemcpy(original_, buffers_.Current(), bytes_, cudaMemcpyDeviceToDevice));
    }

private:
    T* original_;
    std::size_t bytes_;
    cuda_memory spare_;
    cub::DoubleBuffer<T> buffers_;
};

template <class T>
prepared_call sort_keys(const std::shared_ptr<cuda_workspace>& data, std::size_t size, count_type counted) {
    const auto keys = std::make_shared<double_buffer<T>>(data->begin<T>(0), size);
    const auto sort = [keys](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys->start(), count);
    };
    prepared_call ready{data, with_scratch(size, counted, sort)};
    ready.collect = [keys] { keys->copy_back(); };
    return ready;
}

template <class T>
prepared_call sort_pairs(const std::shared_ptr<cuda_workspace>& data, std::size_t size, count_type counted) {
    const auto keys = std::make_shared<double_buffer<T>>(data->begin<T>(0), size);
    const auto values = std::make_shared<double_buffer<sort_value>>(data->begin<sort_value>(1), size);
    const auto sort = [keys, values](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys->start(), values->start(), count);
    };
    prepared_call ready{data, with_scratch(size, counted, sort)};
    ready.collect = [keys, values] {
        keys->copy_back();
        values->copy_back();
    };
    return ready;
}

/// DeviceSegmentedSort's stable and unstable calls run the same code.
template <class T>
prepared_call sort_key_segments(const std::shared_ptr<cuda_workspace>& data, const problem& task) {
    const auto keys = std::make_shared<double_buffer<T>>(data->begin<T>(0), task.load.size);
    const segment_offset* const offsets = data->begin<segment_offset>(1);
    const auto sort = [=, segments = task.initial[1].count - 1](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, keys->start(), count, segments, offsets,
                                                        offsets + 1);
    };
    prepared_call ready{data, with_scratch(task.load.size, count_type::narrowest, sort)};
    ready.collect = [keys] { keys->copy_back(); };
    return ready;
}

template <class T>
prepared_call sort_pair_segments(const std::shared_ptr<cuda_workspace>& data, const problem& task) {
    const auto keys = std::make_shared<double_buffer<T>>(data->begin<T>(0), task.load.size);
    const auto values = std::make_shared<double_buffer<sort_value>>(data->begin<sort_value>(1), task.load.size);
    const segment_offset* const offsets = data->begin<segment_offset>(2);
    const auto sort = [=, segments = task.initial[2].count - 1](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, keys->start(), values->start(), count,
                                                         segments, offsets, offsets + 1);
    };
    prepared_call ready{data, with_scratch(task.load.size, count_type::narrowest, sort)};
    ready.collect = [keys, values] {
        keys->copy_back();
        values->copy_back();
    };
    return ready;
}

template <count_type Counted>
prepared_call prepare_sort(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type,
                     [&](auto zero) { return sort_keys<decltype(zero)>(data, task.load.size, Counted); });
}

template <count_type Counted>
prepared_call prepare_sort_by_key(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type,
                     [&](auto zero) { return sort_pairs<decltype(zero)>(data, task.load.size, Counted); });
}

prepared_call prepare_sort_by_comparator(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type, [&](auto zero) {
        const auto sort = [keys = data->begin<decltype(zero)>(0)](void* scratch, std::size_t& bytes, auto count) {
            return cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, count, cuda::std::less<>{});
        };
        return prepared_call{data, with_scratch(task.load.size, count_type::narrowest, sort)};
    });
}

prepared_call prepare_segmented_sort(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type, [&](auto zero) { return sort_key_segments<decltype(zero)>(data, task); });
}

prepared_call prepare_segmented_sort_by_key(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type, [&](auto zero) { return sort_pair_segments<decltype(zero)>(data, task); });
}

}  // namespace

peer cub_peer() {
    return {"CUB",
            dotted_version(CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION),
            {
                {"sort", "CUB", prepare_sort<count_type::narrowest>},
                {"sort", "CUB 64-bit count", prepare_sort<count_type::wide>},
                {"sort_by_comparator", "CUB", prepare_sort_by_comparator},
                {"sort_by_key", "CUB", prepare_sort_by_key<count_type::narrowest>},
                {"sort_by_key", "CUB 64-bit count", prepare_sort_by_key<count_type::wide>},
                {"segmented_sort", "CUB", prepare_segmented_sort},
                {"segmented_sort_by_key", "CUB", prepare_segmented_sort_by_key},
            }};
}

}  // namespace perf
