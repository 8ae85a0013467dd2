// CUB at its best: double buffers, and scratch allocated beforehand. It tunes its radix sort by the type of the count,
// and either may be the faster, so both take part.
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

/// A range and its spare. CUB may leave the result in either, and is not charged for bringing it home.
template <class T>
class double_buffer {
public:
    double_buffer(T* home, std::size_t count) : home_(home), bytes_(count * sizeof(T)), spare_(allocate_cuda(bytes_)) {}

    cub::DoubleBuffer<T>& start() { return buffers_ = cub::DoubleBuffer<T>(home_, static_cast<T*>(spare_.get())); }

    void bring_home() {
        if (buffers_.Current() == home_) return;
        check_cuda(cudaMemcpy(home_, buffers_.Current(), bytes_, cudaMemcpyDeviceToDevice));
    }

private:
    T* home_;
    std::size_t bytes_;
    cuda_memory spare_;
    cub::DoubleBuffer<T> buffers_;
};

template <class T>
entry sort_keys(const std::shared_ptr<cuda_workspace>& data, std::size_t size, count_type counted) {
    const auto keys = std::make_shared<double_buffer<T>>(data->begin<T>(0), size);
    const auto sort = [keys](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys->start(), count);
    };
    entry ready{data, with_scratch(size, counted, sort)};
    ready.collect = [keys] { keys->bring_home(); };
    return ready;
}

template <class T>
entry sort_pairs(const std::shared_ptr<cuda_workspace>& data, std::size_t size, count_type counted) {
    const auto keys = std::make_shared<double_buffer<T>>(data->begin<T>(0), size);
    const auto values = std::make_shared<double_buffer<sort_value>>(data->begin<sort_value>(1), size);
    const auto sort = [keys, values](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys->start(), values->start(), count);
    };
    entry ready{data, with_scratch(size, counted, sort)};
    ready.collect = [keys, values] {
        keys->bring_home();
        values->bring_home();
    };
    return ready;
}

/// DeviceSegmentedSort's stable and unstable calls run the same code.
template <class T>
entry sort_key_segments(const std::shared_ptr<cuda_workspace>& data, const problem& task) {
    const auto keys = std::make_shared<double_buffer<T>>(data->begin<T>(0), task.load.size);
    const segment_offset* const offsets = data->begin<segment_offset>(1);
    const auto sort = [=, segments = task.initial[1].count - 1](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, keys->start(), count, segments, offsets,
                                                        offsets + 1);
    };
    entry ready{data, with_scratch(task.load.size, count_type::narrowest, sort)};
    ready.collect = [keys] { keys->bring_home(); };
    return ready;
}

template <class T>
entry sort_pair_segments(const std::shared_ptr<cuda_workspace>& data, const problem& task) {
    const auto keys = std::make_shared<double_buffer<T>>(data->begin<T>(0), task.load.size);
    const auto values = std::make_shared<double_buffer<sort_value>>(data->begin<sort_value>(1), task.load.size);
    const segment_offset* const offsets = data->begin<segment_offset>(2);
    const auto sort = [=, segments = task.initial[2].count - 1](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, keys->start(), values->start(), count,
                                                         segments, offsets, offsets + 1);
    };
    entry ready{data, with_scratch(task.load.size, count_type::narrowest, sort)};
    ready.collect = [keys, values] {
        keys->bring_home();
        values->bring_home();
    };
    return ready;
}

template <count_type Counted>
entry prepare_sort(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type,
                     [&](auto zero) { return sort_keys<decltype(zero)>(data, task.load.size, Counted); });
}

template <count_type Counted>
entry prepare_sort_by_key(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type,
                     [&](auto zero) { return sort_pairs<decltype(zero)>(data, task.load.size, Counted); });
}

entry prepare_sort_by_comparator(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type, [&](auto zero) {
        const auto sort = [keys = data->begin<decltype(zero)>(0)](void* scratch, std::size_t& bytes, auto count) {
            return cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, count, cuda::std::less<>{});
        };
        return entry{data, with_scratch(task.load.size, count_type::narrowest, sort)};
    });
}

entry prepare_segmented_sort(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    return with_type(task.load.type, [&](auto zero) { return sort_key_segments<decltype(zero)>(data, task); });
}

entry prepare_segmented_sort_by_key(const problem& task, cl_command_queue queue) {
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
