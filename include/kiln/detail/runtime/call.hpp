// One call of an algorithm on one queue. It is all that a strategy needs of the runtime: programs, scratch, and
// commands that run in the order given, also on an out-of-order queue.
//
// kiln::out_of_memory promises that the user's data is untouched. So it comes only from a request for memory, which a
// strategy makes before it changes any, and from the call's first launch.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/arguments.hpp>
#include <kiln/detail/runtime/device_state.hpp>
#include <kiln/detail/runtime/exit_guard.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/scratch_loan.hpp>

#include <cstddef>
#include <cstdio>
#include <memory>
#include <mutex>
#include <utility>

namespace kiln::detail {

class call {
public:
    KILN_DETAIL_SHARED explicit call(const compute::command_queue& queue)
        : queue_(queue),
          state_(device_states::instance().of(queue.get())),
          out_of_order_((query<cl_command_queue_properties>(clGetCommandQueueInfo, queue.get(), CL_QUEUE_PROPERTIES) &
                         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {}

    call(const call&) = delete;
    call& operator=(const call&) = delete;

    ~call() = default;

    /// Sets aside what is borrowed during its life. Later steps of the call that need no more are sure to get it.
    class scratch_scope {
    public:
        explicit scratch_scope(call& run) : run_(run), kept_(run.loan_.block_count()) {}
        ~scratch_scope() { run_.loan_.set_aside_after(kept_); }
        scratch_scope(const scratch_scope&) = delete;
        scratch_scope& operator=(const scratch_scope&) = delete;

    private:
        call& run_;
        std::size_t kept_;
    };

    const compute::command_queue& queue() const { return queue_; }
    cl_context context() const { return state_->context.get(); }
    bool is_logged() const { return state_->settings.log; }
    bool shares_host_memory() const { return state_->shares_host_memory; }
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
        if (!loan_.reuse(bytes)) borrow_new_block(bytes);
        return loan_.newest();
    }

    /// What to do between an out_of_memory and another attempt. Waits for the calls that ran short earlier to end, and
    /// for the commands that use idle scratch, and frees that.
    KILN_DETAIL_COLD void make_room() {
        loan_.take_turn();
        loan_.free_idle();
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
    KILN_DETAIL_SHARED void copy(position from, position to, std::size_t bytes) {
        if (bytes == 0) return;
        enqueue("a copy", [&](cl_event* event) {
            return clEnqueueCopyBuffer(queue_.get(), from.buffer, to.buffer, from.offset, to.offset, bytes, 0, nullptr,
                                       event);
        });
        has_launched_ = true;
    }

    /// Memory that is the caller's to keep.
    compute::buffer allocate(std::size_t bytes) try {
        return allocate_buffer(context(), bytes, device());
    } catch (const out_of_memory&) {
        loan_.free_idle();
        return allocate_buffer(context(), bytes, device());
    }

    /// These two return when the transfer is done, unless told not to wait.
    void read(cl_mem from, void* to, std::size_t bytes, std::size_t offset = 0) {
        enqueue("a read", [&](cl_event* event) {
            return clEnqueueReadBuffer(queue_.get(), from, CL_TRUE, offset, bytes, to, 0, nullptr, event);
        });
        loan_.note_all_ended();
    }

    void write(const void* from, cl_mem to, std::size_t bytes, std::size_t offset = 0, bool waits = true) {
        enqueue("a write", [&](cl_event* event) {
            return clEnqueueWriteBuffer(queue_.get(), to, waits ? CL_TRUE : CL_FALSE, offset, bytes, from, 0, nullptr,
                                        event);
        });
    }

private:
    KILN_DETAIL_COLD void borrow_new_block(std::size_t bytes) {
        loan_.allocate(bytes);
        // Drivers allocate at first use. This is one, so that a call finds out before it has changed any data.
        // Migrating the buffer would do too, but on NVIDIA that blocks the host until the queue is idle.
        const cl_uchar zero = 0;
        const auto claim = [&](cl_event* event) {
            return clEnqueueFillBuffer(queue_.get(), loan_.newest(), &zero, 1, 0, 1, 0, nullptr, event);
        };
        const cl_int status = try_enqueue(claim);
        if (status == CL_SUCCESS) return;
        loan_.free_newest();
        if (is_out_of_memory(status)) throw out_of_memory(bytes, device().memory_bytes);
        fail(status, "allocating device memory");
    }

    KILN_DETAIL_SHARED program& prepare_erased(const any_recipe& recipe, const target& goal) {
        if (is_logged()) {
            std::fprintf(stderr, "kiln: %s with %zu-bit indices on %s\n", recipe.name, 8 * goal.index_bytes,
                         device().name.c_str());
        }
        return state_->programs.find_or_build(recipe, goal.index_bytes, [&](program& result) {
            build(result, recipe, goal, state_->driver, state_->settings);
        });
    }

    KILN_DETAIL_SHARED void enqueue_kernel(cl_kernel kernel, const char* name, std::size_t groups,
                                           std::size_t group_size) {
        const std::size_t global_size = groups * group_size;
        enqueue(name, [&](cl_event* event) {
            return clEnqueueNDRangeKernel(queue_.get(), kernel, 1, nullptr, &global_size, &group_size, 0, nullptr,
                                          event);
        });
        has_launched_ = true;
    }

    /// Enqueues one command, and returns OpenCL's status. Its event is wanted unless the pointer is null.
    using command = function_ref<cl_int(cl_event*)>;

    KILN_DETAIL_SHARED void enqueue(const char* name, command next) {
        const cl_int status = try_enqueue(next);
        if (status != CL_SUCCESS) fail_to_enqueue(status, name);
    }

    KILN_DETAIL_SHARED cl_int try_enqueue(command next) {
        cl_int status = has_started_ ? CL_SUCCESS : order();
        if (status != CL_SUCCESS) return status;
        has_started_ = true;
        const bool is_watched = device().compiles_at_launch;
        cl_event event = nullptr;
        status = insist(next, is_watched ? &event : nullptr);
        if (status != CL_SUCCESS) return status;
        loan_.note_command();
        if (is_watched) exit_guard::watch(compute::event(event, false));
        check(order(), "enqueuing a barrier");
        return CL_SUCCESS;
    }

    cl_int order() {
        if (!out_of_order_) return CL_SUCCESS;
        const auto barrier = [&](cl_event* event) {
            return clEnqueueBarrierWithWaitList(queue_.get(), 0, nullptr, event);
        };
        return insist(barrier, nullptr);
    }

    /// A driver may put off allocating a buffer until a command first uses it.
    KILN_DETAIL_SHARED cl_int insist(command next, cl_event* event) {
        const cl_int status = next(event);
        if (!is_out_of_memory(status)) return status;
        loan_.free_idle();
        return next(event);
    }

    [[noreturn]] KILN_DETAIL_COLD void fail_to_enqueue(cl_int status, const char* name) const {
        if (is_out_of_memory(status) && loan_.block_count() != 0 && !has_launched_)
            throw out_of_memory(loan_.bytes(), device().memory_bytes);
        fail(status, join({"enqueuing ", name}).c_str());
    }

    const compute::command_queue& queue_;
    std::shared_ptr<device_state> state_;
    scratch_loan loan_{*state_, queue_};
    bool out_of_order_;
    bool has_started_ = false;
    bool has_launched_ = false;
};

}  // namespace kiln::detail
