#pragma once

#include "harness/workspace.hpp"

#include <CL/cl.h>
#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace perf {

/// Throws std::runtime_error unless the call succeeded.
void check_cuda(cudaError_t status);

using cuda_memory = std::shared_ptr<void>;

cuda_memory allocate_cuda(std::size_t bytes);

class cuda_workspace final : public workspace {
public:
    /// Makes the queue's card CUDA's current device. Throws not_applicable if CUDA cannot use that card.
    cuda_workspace(const problem& task, cl_command_queue queue);

    void restore() override;
    void finish() override;
    void read(arrays& result) override;

    template <class T>
    T* begin(std::size_t index) const {
        return static_cast<T*>(working_[index].get()) + initial_[index].offset;
    }

    template <class T>
    T* end(std::size_t index) const {
        return begin<T>(index) + initial_[index].count;
    }

private:
    const arrays& initial_;
    std::vector<cuda_memory> pristine_, working_, pinned_;
};

}  // namespace perf
