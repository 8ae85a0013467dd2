// One call of an algorithm on one queue. It is all that a strategy needs of the runtime: programs, scratch, and
// commands that run in the order given, also on an out-of-order queue.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/arguments.hpp>
#include <kiln/detail/runtime/device_state.hpp>
#include <kiln/detail/runtime/exit_guard.hpp>
#include <kiln/detail/runtime/recipe.hpp>

#include <cstddef>
#include <cstdio>
#include <iterator>
#include <memory>
#include <mutex>

namespace kiln::detail {

class call {
public:
    explicit call(const compute::command_queue& queue)
        : queue_(queue),
          state_(device_states::instance().of(queue.get())),
          out_of_order_((query<cl_command_queue_properties>(clGetCommandQueueInfo, queue.get(), CL_QUEUE_PROPERTIES) &
                         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {}

    call(const call&) = delete;
    call& operator=(const call&) = delete;

    ~call() { give_back_after(0); }

    /// Gives back what is borrowed during its life, for the call's later steps to use again.
    class scratch_scope {
    public:
        explicit scratch_scope(call& run) : run_(run), kept_(run.borrowed_.size()) {}
        ~scratch_scope() { run_.give_back_after(kept_); }
        scratch_scope(const scratch_scope&) = delete;
        scratch_scope& operator=(const scratch_scope&) = delete;

    private:
        call& run_;
        std::size_t kept_;
    };

    const profile& device() const { return state_->facts; }
    const tuning& tuned() const { return state_->tuned; }

    /// What programs are made for, if no index or offset of this call exceeds `largest_index`.
    target target_for(std::size_t largest_index) const {
        const std::size_t index_bytes = largest_index < device().narrow_index_limit ? 4 : 8;
        return {device(), tuned(), index_bytes, device().max_group_size};
    }

    template <class Recipe>
    program& prepare(const Recipe& recipe, std::size_t largest_index) {
        return prepare_erased(erase(recipe), target_for(largest_index));
    }

    /// Valid until the call ends. Ask for all scratch before changing the user's data, largest first.
    KILN_DETAIL_SHARED cl_mem scratch(std::size_t bytes) {
        if (bytes == 0) return nullptr;
        if (state_->scratch.lend(borrowed_, bytes, queue_, device())) claim_newest_block();
        return borrowed_.back().buffer.get();
    }

    template <class... Arguments>
    void launch(program& built, const char* name, std::size_t groups, const Arguments&... arguments) {
        cl_kernel kernel = built.kernel(name);
        const std::lock_guard<std::mutex> lock(built.launch_mutex);
        argument_setter set(kernel, built.index_bytes);
        (set(arguments), ...);
        enqueue_kernel(kernel, name, groups, built.shape.group_size);
    }

    /// Offsets count bytes.
    void copy(position from, position to, std::size_t bytes) {
        if (bytes == 0) return;
        enqueue("a copy", [&](cl_event* event) {
            return clEnqueueCopyBuffer(queue_.get(), from.buffer, to.buffer, from.offset, to.offset, bytes, 0, nullptr,
                                       event);
        });
    }

    /// Memory that is the caller's to keep.
    compute::buffer allocate(std::size_t bytes) const {
        return allocate_buffer(state_->context.get(), bytes, device());
    }

    /// These two return when the transfer is done.
    void read(cl_mem from, void* to, std::size_t bytes) {
        enqueue("a read", [&](cl_event* event) {
            return clEnqueueReadBuffer(queue_.get(), from, CL_TRUE, 0, bytes, to, 0, nullptr, event);
        });
    }

    void write(const void* from, cl_mem to, std::size_t bytes) {
        enqueue("a write", [&](cl_event* event) {
            return clEnqueueWriteBuffer(queue_.get(), to, CL_TRUE, 0, bytes, from, 0, nullptr, event);
        });
    }

private:
    /// Drivers allocate at first use. This is one, so that a call finds out before it has changed any data.
    /// Migrating the buffer would do too, but on NVIDIA that blocks the host until the queue is idle.
    KILN_DETAIL_COLD void claim_newest_block() try {
        enqueue("an allocation", [&](cl_event* event) {
            const cl_uchar zero = 0;
            return clEnqueueFillBuffer(queue_.get(), borrowed_.back().buffer.get(), &zero, 1, 0, 1, 0, nullptr, event);
        });
    } catch (...) {
        borrowed_.pop_back();
        throw;
    }

    KILN_DETAIL_SHARED void give_back_after(std::size_t kept) noexcept {
        if (borrowed_.size() == kept) return;
        scratch_pool::blocks returned;
        returned.splice(returned.end(), borrowed_, std::next(borrowed_.begin(), static_cast<std::ptrdiff_t>(kept)),
                        borrowed_.end());
        if (last_command_.get() != nullptr) {
            for (scratch_pool::block& block : returned) {
                block.last_queue = queue_;
                block.last_use = last_command_;
            }
        }
        state_->scratch.take_back(returned);
    }

    KILN_DETAIL_SHARED program& prepare_erased(const any_recipe& recipe, const target& goal) {
        if (state_->settings.log) {
            std::fprintf(stderr, "kiln: %s with %zu-bit indices on %s\n", recipe.name, 8 * goal.index_bytes,
                         device().name.c_str());
        }
        return state_->programs.find_or_build(recipe, goal.index_bytes, [&](program& result) {
            build(result, recipe, goal, state_->context.get(), state_->device.id(), state_->settings);
        });
    }

    KILN_DETAIL_SHARED void enqueue_kernel(cl_kernel kernel, const char* name, std::size_t groups,
                                           std::size_t group_size) {
        const std::size_t global_size = groups * group_size;
        enqueue(name, [&](cl_event* event) {
            return clEnqueueNDRangeKernel(queue_.get(), kernel, 1, nullptr, &global_size, &group_size, 0, nullptr,
                                          event);
        });
    }

    template <class Command>
    void enqueue(const char* name, Command command) {
        if (!started_) order();
        started_ = true;
        // An event costs time, so it is asked for only when something will look at it.
        const bool is_watched = device().compiles_at_launch || !borrowed_.empty();
        cl_event event = nullptr;
        const cl_int status = command(is_watched ? &event : nullptr);
        if (status != CL_SUCCESS) fail_to_enqueue(status, name);
        if (is_watched) last_command_ = compute::event(event, false);
        if (device().compiles_at_launch) exit_guard::watch(last_command_);
        order();
    }

    void order() {
        if (out_of_order_)
            check(clEnqueueBarrierWithWaitList(queue_.get(), 0, nullptr, nullptr), "enqueuing a barrier");
    }

    /// A driver may put off allocating a buffer until a command first uses it.
    [[noreturn]] KILN_DETAIL_COLD void fail_to_enqueue(cl_int status, const char* name) const {
        std::size_t scratch_bytes = 0;
        for (const scratch_pool::block& block : borrowed_) scratch_bytes += block.bytes;
        if (is_out_of_memory(status) && scratch_bytes != 0) throw out_of_memory(scratch_bytes, device().memory_bytes);
        fail(status, join({"enqueuing ", name}).c_str());
    }

    const compute::command_queue& queue_;
    std::shared_ptr<device_state> state_;
    bool out_of_order_;
    bool started_ = false;
    scratch_pool::blocks borrowed_;
    compute::event last_command_;
};

}  // namespace kiln::detail
