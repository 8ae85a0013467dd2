// The two whole examples in CUDA: the kernels of perf/twins, with CUB's sorts and scan. All memory is allocated
// beforehand, and the sorts use double buffers and look only at the bits that the keys have.
#include "harness/cuda_workspace.hpp"
#include "peers/cub_scratch.hpp"
#include "peers/peers.hpp"
#include "step_loop/world.hpp"
#include "twins/cuda_sphere.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <memory>
#include <vector>

namespace perf::twin {
using cuda_sphere::smallest_sphere;
using cuda_sphere::smallest_sphere_result;
#include "twins/dialect.cl"
// These two need the dialect.
#include "twins/bvh.cl"
#include "twins/step_loop.cl"
}  // namespace perf::twin

namespace perf {
namespace {

class allocations {
public:
    template <class T>
    T* add(std::size_t count) {
        return static_cast<T*>(blocks_.emplace_back(allocate_cuda(count * sizeof(T))).get());
    }

    template <class T>
    cub::DoubleBuffer<T> add_double(std::size_t count) {
        return {add<T>(count), add<T>(count)};
    }

private:
    std::vector<cuda_memory> blocks_;
};

template <class Kernel, class... Arguments>
void launch(Kernel kernel, int items, Arguments... arguments) {
    kernel<<<(items + GROUP_SIZE - 1) / GROUP_SIZE, GROUP_SIZE>>>(arguments...);
    check_cuda(cudaGetLastError());
}

/// The buffers are shared, since each sort flips them.
template <class Key>
struct sorted_pairs {
    sorted_pairs(allocations& memory, std::size_t count, int bits)
        : keys(memory.add_double<Key>(count)), values(memory.add_double<int>(count)) {
        sort = with_scratch(count, count_type::narrowest, [this, bits](void* scratch, std::size_t& bytes, auto size) {
            return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, size, 0, bits);
        });
    }

    cub::DoubleBuffer<Key> keys;
    cub::DoubleBuffer<int> values;
    std::function<void()> sort;
};

prepared_call prepare_bvh(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    const std::size_t size = task.load.size;
    allocations memory;
    const auto leaves = std::make_shared<sorted_pairs<unsigned>>(memory, size, 30);
    auto* const nodes = memory.add<twin::Node>(size);
    auto* const boxes = memory.add<twin::Box>(size);
    int* const node_parents = memory.add<int>(size);
    int* const leaf_parents = memory.add<int>(size);
    int* const arrivals = memory.add<int>(size);
    int* const ends = memory.add<int>(size);
    const auto scan = with_scratch(size, count_type::narrowest, [ends](void* scratch, std::size_t& bytes, auto count) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, ends, ends, count);
    });
    const auto call = [=, kept = memory, n = static_cast<int>(size), room = task.initial[1].count] {
        const twin::Vec* const vertices = data->begin<twin::Vec>(0);
        launch(twin::find_codes, n, n, vertices, leaves->keys.Current(), leaves->values.Current());
        leaves->sort();
        const int* const triangles = leaves->values.Current();
        launch(twin::link_nodes, n - 1, n, leaves->keys.Current(), nodes, node_parents, leaf_parents, arrivals);
        launch(twin::fit_boxes, n, n, vertices, triangles, node_parents, leaf_parents, boxes, nodes, arrivals);
        launch(twin::count_pairs, n, n, nodes, boxes, ends);
        scan();
        int pair_count = 0;
        check_cuda(cudaMemcpy(&pair_count, ends + n - 1, sizeof(pair_count), cudaMemcpyDeviceToHost));
        if (static_cast<std::size_t>(pair_count) != room) throw std::runtime_error("found another number of pairs");
        launch(twin::write_pairs, n, n, nodes, boxes, triangles, ends, data->begin<twin::Pair>(1));
        launch(twin::enclose_clusters, (n + CLUSTER_SIZE - 1) / CLUSTER_SIZE, n, vertices, triangles,
               data->begin<twin::Sphere>(2));
    };
    return {data, call};
}

prepared_call prepare_step_loop(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<cuda_workspace>(task, queue);
    allocations memory;
    const auto table = std::make_shared<sorted_pairs<unsigned char>>(memory, task.load.size, 2);
    const auto call = [=, kept = memory, n = static_cast<int>(task.load.size)] {
        auto* const particles = data->begin<twin::Particle>(0);
        auto* const cells = data->begin<float>(1);
        check_cuda(cudaMemsetAsync(cells, 0, step_loop::cell_count * sizeof(float)));
        for (int step = 0; step < step_loop::step_count; ++step) {
            launch(twin::move, n, n, step, particles, table->keys.Current(), table->values.Current(), cells);
            table->sort();
            launch(twin::interact, n, n, step, particles, table->keys.Current(), table->values.Current(), cells);
        }
    };
    return {data, call};
}

}  // namespace

std::vector<contender> cub_programs() { return {{"bvh", "CUB", prepare_bvh}, {"step_loop", "CUB", prepare_step_loop}}; }

}  // namespace perf
