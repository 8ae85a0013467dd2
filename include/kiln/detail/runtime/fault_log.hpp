// The records into which kernels write faults, one for each queue, and the messages that their codes stand for.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/faults.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/text.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::detail {

class fault_log {
public:
    explicit fault_log(cl_context context) : context_(context) {}

    /// Returns a queue's record, which is null if it has none and `creates` is false.
    compute::buffer record_of(const compute::command_queue& queue, bool creates) {
        const std::lock_guard<std::mutex> lock(mutex_);
        const auto is_own = [&](const queue_record& each) { return each.queue == queue; };
        auto found = std::find_if(records_.begin(), records_.end(), is_own);
        if (found == records_.end() && !creates) return {};
        if (found == records_.end()) found = records_.insert(found, {queue, empty_record()});
        records_.splice(records_.begin(), records_, found);
        if (records_.size() > most_queues) records_.pop_back();
        return found->record;
    }

    /// Each "{}" in the format stands for one of the fault's two numbers.
    std::uint32_t code_of(std::string_view algorithm, std::string_view format) {
        const std::lock_guard<std::mutex> lock(mutex_);
        const auto is_same = [&](const message& each) { return each.algorithm == algorithm && each.format == format; };
        auto found = std::find_if(messages_.begin(), messages_.end(), is_same);
        if (found == messages_.end()) found = messages_.insert(found, {std::string(algorithm), std::string(format)});
        return static_cast<std::uint32_t>(found - messages_.begin() + 1);
    }

    KILN_DETAIL_COLD std::string describe(const fault_record& fault) {
        const std::lock_guard<std::mutex> lock(mutex_);
        const message& found = messages_.at(static_cast<std::size_t>(fault.code - 1));
        std::string text = join({"kiln::", found.algorithm, ": ", found.format});
        for (const std::int64_t number : {fault.first, fault.second}) {
            const std::size_t at = text.find("{}");
            if (at != std::string::npos) text.replace(at, 2, std::to_string(number));
        }
        return text;
    }

private:
    /// Nothing tells when a queue has gone, so only the records that were used last are kept.
    static constexpr std::size_t most_queues = 256;

    struct queue_record {
        compute::command_queue queue;  // It is held, so that no new queue can get the same handle.
        compute::buffer record;
    };

    struct message {
        std::string algorithm, format;
    };

    KILN_DETAIL_COLD compute::buffer empty_record() const {
        fault_record empty{};
        cl_int status = CL_SUCCESS;
        compute::buffer record(
            clCreateBuffer(context_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof(empty), &empty, &status), false);
        if (is_out_of_memory(status)) throw out_of_memory(sizeof(empty), 0, status);
        check(status, "allocating device memory");
        return record;
    }

    cl_context context_;
    std::mutex mutex_;
    std::list<queue_record> records_;
    std::vector<message> messages_;
};

}  // namespace kiln::detail
