// One call of an algorithm on one queue. It is all that an algorithm needs of the runtime: programs, scratch, and
// commands that run in the order given, also on an out-of-order queue. There, barriers keep that order. A call that was
// told which events to wait for is *independent* of the queue's other commands, and chains its own by their events.
//
// kiln::out_of_memory promises that the user's data is untouched. So it comes only from a request for memory, which an
// algorithm makes before it changes any data, and from the call's first launch.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/faults.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/item_count.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/detail/runtime/call_options.hpp>
#include <kiln/detail/runtime/profile.hpp>
#include <kiln/detail/runtime/terms.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

namespace kiln::detail {

class argument_setter;
class pinned_chunks;
class scratch_block;
class tuning_store;
struct any_recipe;
struct device_state;
struct program;
struct scratch_borrower;
struct scratch_request;
struct target;

/// Where the work-groups of one launch leave each other their totals, as kernels/group/look_back.cl describes it.
struct tile_chain {
    cl_mem words;
    cl_uint epoch;

    template <class Setter>
    void for_each_argument(Setter& set) const {
        set(words);
        set(epoch);
    }
};

/// The number of work-groups in a launch.
struct grid {
    grid(std::size_t least_groups, bool allows_more = false) : groups(least_groups), may_grow(allows_more) {}

    std::size_t groups;
    bool may_grow;  // Further groups do nothing, and the kernel does not ask how many there are.
};

class device_call {
public:
    explicit device_call(const compute::command_queue& queue, const call_options* options = nullptr);
    ~device_call();
    device_call(const device_call&) = delete;
    device_call& operator=(const device_call&) = delete;

    const compute::command_queue& queue() const { return queue_; }
    cl_context context() const;
    cl_device_id device_id() const;
    const device_profile& device() const;
    tuning_store& tuning() const;
    void log(text_parts message) const;

    /// Whether floats must be combined in the same order at each run.
    bool is_reproducible() const { return options_ != nullptr && options_->is_reproducible; }

    /// Waits for the whole queue, and throws the first fault that its kernels have reported.
    void finish();

    /// Waits for the commands that this call has enqueued so far.
    void wait();

    /// Tells whether the driver has one of these faults. Where it might, the first question waits for a probe.
    bool has_fault(driver_fault faults);

    /// Throws kiln::unsupported if the driver has one of these faults, which would make the work silently wrong.
    void refuse_with(driver_fault faults, const char* work);

    /// These take the largest index or offset of the call, which decides whether its indices have 4 or 8 bytes.
    std::size_t index_bytes(std::size_t largest_index) const {
        return largest_index < device().narrow_index_limit ? 4 : 8;
    }
    target target_for(std::size_t largest_index) const;
    program& prepare(const any_recipe& recipe, std::size_t largest_index);

    /// This is for kernels that take the count as their COUNT_PARAMETERS.
    program& prepare(const any_recipe& recipe, const item_count& count, std::size_t largest_index);

    /// Returns true once for each program: when it is first asked for, if it would have to be built from its source.
    bool is_new_build(const any_recipe& recipe, const item_count& count, std::size_t largest_index);

    template <class... Arguments>
    void launch(program& built, const char* kernel, grid groups, const Arguments&... arguments) {
        launch_with(built, kernel, groups, [&](auto& set) { (set(arguments), ...); });
    }

    /// Copies elements between two different allocations.
    void copy(const device_memory& from, const device_memory& to, std::size_t count);

    /// Sets elements to one whose size is a power of two, of at most 128 bytes.
    void fill(const device_memory& to, std::size_t count, const void* element);

    /// From now on, sets `last` to the event of each command.
    void report_commands(compute::event& last) { last_command_ = &last; }

    /// These two return when they are done with the host's memory, unless told not to wait. A write may reach its
    /// buffer only later, as it does on Intel's CPU runtime, so other queues need wait() to see it.
    void read(cl_mem from, void* to, std::size_t bytes, std::size_t offset = 0, bool waits = true);
    void write(const void* from, cl_mem to, std::size_t bytes, std::size_t offset = 0, bool waits = true);

    pinned_chunks& pinned() const;
    pinned_chunks& pinned_for_downloads() const;

    /// Returns the event of the one command that is enqueued.
    compute::event event_of(function_ref<void()> enqueue_one);

    /// Returns memory that is the caller's to keep.
    compute::buffer allocate(std::size_t bytes);

    /// Returns memory that is valid until the call ends. Ask for all of it before changing the user's data, and for the
    /// largest first.
    cl_mem scratch(std::size_t bytes);

    /// Returns a buffer of just this size, for work that takes its bounds from it. A sub-buffer would not do: pocl 7.1
    /// can free one while another command on its parent is being enqueued, and then aborts.
    cl_mem exact_scratch(std::size_t bytes);

    device_memory scratch_elements(std::size_t count, std::size_t element_bytes) {
        return {scratch(count * element_bytes), nullptr, 0, element_bytes};
    }

    /// Returns scratch for one launch, with room for a ticket counter and `words` more. It seldom needs clearing.
    tile_chain scratch_for_chain(std::size_t words);

    /// Call this between an out_of_memory and another attempt. It waits for the calls that ran short earlier to end,
    /// and for the commands that use idle scratch, and frees that.
    void make_room();

    /// Sets aside the scratch that is borrowed during its life. Later steps that need no more are sure to get it.
    class scratch_scope {
    public:
        explicit scratch_scope(device_call& call) : call_(call), kept_(call.borrowed_count()) {}
        ~scratch_scope() { call_.set_aside_after(kept_); }
        scratch_scope(const scratch_scope&) = delete;
        scratch_scope& operator=(const scratch_scope&) = delete;

    private:
        device_call& call_;
        std::size_t kept_;
    };

protected:
    /// Whether KILN_CHECK is on.
    bool checks_each_call() const;
    fault_site site_of_fault(const char* algorithm, const char* format);

    /// Until this is called, a call that was given a limit refuses to enqueue anything.
    void accept_limit() { ignores_limit_ = false; }

    /// Returns scratch that no scratch_scope sets aside.
    cl_mem scratch_until_the_end(std::size_t bytes);

    /// The launches of `work` do not count as the call's first.
    void without_changing_data(function_ref<void()> work);

private:
    /// A command enqueues one thing and returns OpenCL's status. It takes the last three arguments of OpenCL's call.
    using command = function_ref<cl_int(cl_uint waits, const cl_event* awaited, cl_event* event)>;

    void launch_with(program& built, const char* name, grid size, function_ref<void(argument_setter&)> set_arguments);
    void enqueue(const char* name, command next);
    cl_int try_enqueue(command next);
    cl_int keep_order();
    cl_int retry_if_out_of_memory(command next, cl_event* event);
    cl_int fill_with_zeros(cl_mem buffer, std::size_t bytes);
    const compute::event& mark_end() noexcept;

    scratch_borrower as_borrower() const;
    std::size_t borrowed_count() const;
    std::size_t borrowed_bytes() const;
    scratch_block& borrow(const scratch_request& wanted);
    void borrow_new_block(const scratch_request& wanted);
    void set_aside_after(std::size_t kept) noexcept;
    void give_back_spares() noexcept;
    void free_idle_scratch();
    void cover_new_uses(std::list<scratch_block>& blocks, const compute::event& end) const noexcept;

    const compute::command_queue& queue_;
    const call_options* options_;
    std::shared_ptr<device_state> state_;
    std::unique_lock<std::mutex> turn_;  // It is held from the first lack of memory to the end of the call.
    std::list<scratch_block> borrowed_;
    std::list<scratch_block> spares_;  // These are unused, but not yet open to other calls.
    std::list<scratch_block> kept_;    // These are borrowed until the end.
    compute::wait_list awaited_;       // The next command waits for these.
    compute::event end_;               // Unless it is null, this ends after all commands so far.
    compute::event* last_command_ = nullptr;
    compute::buffer fault_record_;
    bool is_out_of_order_;
    bool is_independent_ = false;
    bool ignores_limit_ = false;
    bool has_started_ = false;
    bool has_launched_ = false;
};

/// Returns an event that has ended.
compute::event ended_event(cl_context context);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/runtime/call.ipp>
#include <kiln/detail/runtime/call_programs.ipp>
#include <kiln/detail/runtime/call_scratch.ipp>
#endif
