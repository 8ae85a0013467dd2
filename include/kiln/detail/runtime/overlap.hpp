// Overlaps a job's transfers with its work. The job is cut into stages, each with buffers of its own. While the calling
// thread has the device work on one, other threads upload the next ones and download the last ones, on two more queues.
//
// The host waits between any two uses of a buffer, so no two queues have one at the same time.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/runtime/chunked_transfer.hpp>
#include <kiln/detail/runtime/pinned.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace kiln::detail {

/// The first upload and the last download overlap nothing, so more stages are better. But each must fill the device,
/// and a job of a few chunks gains less than its further threads cost.
inline std::size_t stage_count(const device_call& call, std::size_t items, std::size_t bytes_each) {
    constexpr std::size_t most_stages = 8, least_chunks = 32, least_items_for_unit = 256;
    const std::size_t bytes = items * bytes_each;
    const pinned_chunks& pinned = call.pinned();
    if (call.device().shares_host_memory || bytes < least_chunks * pinned.chunk_bytes || !pinned.gains_on(bytes))
        return 1;
    return (std::min)(most_stages, items / (least_items_for_unit * call.device().compute_units));
}

class overlapped_job {
public:
    /// Throws out_of_memory.
    overlapped_job(device_call& call, std::size_t first, std::size_t size, std::size_t stages, span_splitter split)
        : call_(call) {
        const std::size_t most = divide_up(size, stages);
        for (std::size_t done = 0; done < size; done += most)
            add_stage(first + done, (std::min)(most, size - done), split);
    }

    overlapped_job(const overlapped_job&) = delete;
    overlapped_job& operator=(const overlapped_job&) = delete;

    /// No kernel may outlive its buffers' loan, however the job ends.
    ~overlapped_job() { clFinish(call_.queue().get()); }

    /// Returns how many items are done. That is none if there are no chunks, threads or queues to be had, and only some
    /// if a later stage runs out of memory.
    std::size_t run(staged_work work) {
        pinned_chunks &up_chunks = call_.pinned(), &down_chunks = call_.pinned_for_downloads();
        const compute::command_queue up_queue = up_chunks.queue(call_.context(), call_.device_id());
        const compute::command_queue down_queue = down_chunks.queue(call_.context(), call_.device_id());
        if (up_queue.get() == nullptr || down_queue.get() == nullptr) return 0;
        finish();  // Earlier commands may still use the buffers.
        device_call up_call(up_queue), down_call(down_queue);
        chunked_transfer uploads(up_call, up_chunks, transfer_direction::up, std::move(up_));
        chunked_transfer downloads(down_call, down_chunks, transfer_direction::down, std::move(down_));
        uploads.release(stages_.back().uploads_end);
        if (!uploads.try_to_start() || !downloads.try_to_start()) return 0;

        // The host can take over only while the input is as it was.
        const bool holds_back = thread_terms.may_fall_back && changes_input_;
        std::size_t done = 0, finished_legs = 0;
        for (const stage& each : stages_) {
            uploads.await(each.uploads_end);
            if (!try_stage(each, work)) break;
            done += each.size;
            finished_legs = each.downloads_end;
            if (!holds_back) downloads.release(finished_legs);
        }
        downloads.release(finished_legs);
        downloads.await(finished_legs);
        return done;
    }

private:
    struct stage {
        std::size_t first, size;
        staged_spans staged;
        std::size_t uploads_end, downloads_end;  // These count its legs with those of the stages before it.
    };

    void add_stage(std::size_t first, std::size_t size, span_splitter split) {
        const host_spans spans = split(first, size);
        staged_spans staged;
        for (std::size_t i = 0; i < spans.size(); ++i) {
            const host_span& span = spans[i];
            staged[i] = call_.scratch_elements(span.count, span.element_bytes);
            const transfer_leg leg{staged[i].buffer(), 0, static_cast<char*>(const_cast<void*>(span.data)),
                                   span.bytes()};
            if (span.goes_up()) up_.push_back(leg);
            if (span.comes_back()) down_.push_back(leg);
            changes_input_ = changes_input_ || span.access == host_access::update;
        }
        stages_.push_back({first, size, staged, up_.size(), down_.size()});
    }

    bool try_stage(const stage& each, staged_work work) try {
        const device_call::scratch_scope scope(call_);
        work(each.first, each.size, each.staged);
        finish();
        return true;
    } catch (const out_of_memory&) {
        if (&each == stages_.data() || thread_terms.may_fall_back) throw;
        return false;
    }

    void finish() { check(clFinish(call_.queue().get()), "waiting for the queue"); }

    device_call& call_;
    std::vector<stage> stages_;
    std::vector<transfer_leg> up_, down_;
    bool changes_input_ = false;
};

}  // namespace kiln::detail
