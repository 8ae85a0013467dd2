#pragma once

#include "harness/workspace.hpp"

#include <kiln/algorithm/copy.hpp>

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

#include <cstddef>
#include <vector>

namespace perf {

class opencl_workspace final : public workspace {
public:
    opencl_workspace(const problem& task, cl_command_queue queue) : initial_(task.initial), queue_(queue) {
        for (const array& data : initial_) {
            pristine_.emplace_back(queue_.get_context(), data.bytes.size());
            working_.emplace_back(queue_.get_context(), data.bytes.size());
            queue_.enqueue_write_buffer(pristine_.back(), 0, data.bytes.size(), data.bytes.data());
        }
    }

    void restore() override {
        for (std::size_t index = 0; index < working_.size(); ++index) {
            queue_.enqueue_copy_buffer(pristine_[index], working_[index], 0, 0, initial_[index].bytes.size());
        }
    }

    void finish() override {
        // command_queue::finish() drops the status, which is where a driver reports a kernel that faulted.
        const cl_int status = clFinish(queue_.get());
        if (status != CL_SUCCESS) throw boost::compute::opencl_error(status);
    }

    void read(arrays& result) override {
        for (std::size_t index = 0; index < working_.size(); ++index) {
            auto* const bytes = reinterpret_cast<cl_uchar*>(result[index].bytes.data());
            const boost::compute::buffer_iterator<cl_uchar> first(working_[index], 0);
            kiln::copy(first, first + static_cast<std::ptrdiff_t>(result[index].bytes.size()), bytes, queue_);
        }
    }

    template <class T>
    boost::compute::buffer_iterator<T> begin(std::size_t index) const {
        return {working_[index], initial_[index].offset};
    }

    template <class T>
    boost::compute::buffer_iterator<T> end(std::size_t index) const {
        return {working_[index], initial_[index].offset + initial_[index].count};
    }

    boost::compute::command_queue& queue() { return queue_; }

private:
    const arrays& initial_;
    boost::compute::command_queue queue_;
    std::vector<boost::compute::buffer> pristine_, working_;
};

}  // namespace perf
