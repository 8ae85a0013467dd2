// One call of an algorithm on one queue. It is all that an algorithm needs of the runtime: programs, scratch, and
// commands that run in the order given, also on an out-of-order queue.
//
// kiln::out_of_memory promises that the user's data is untouched. So it comes only from a request for memory, which an
// algorithm makes before it changes any data, and from the call's first launch.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/detail/runtime/profile.hpp>
#include <kiln/detail/text.hpp>

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

namespace kiln::detail {

class argument_setter;
class scratch_block;
class tuning_store;
struct any_recipe;
struct device_state;
struct program;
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

class device_call {
public:
    explicit device_call(const compute::command_queue& queue);
    ~device_call();
    device_call(const device_call&) = delete;
    device_call& operator=(const device_call&) = delete;

    const compute::command_queue& queue() const { return queue_; }
    cl_context context() const;
    const device_profile& device() const;
    tuning_store& tuning() const;
    void log(text_parts message) const;

    /// Throws kiln::unsupported if the driver has one of these faults, which would make the work silently wrong.
    void refuse_with(driver_fault faults, const char* work);

    /// These take the largest index or offset of the call, which decides whether its indices have 4 or 8 bytes.
    std::size_t index_bytes(std::size_t largest_index) const {
        return largest_index < device().narrow_index_limit ? 4 : 8;
    }
    target target_for(std::size_t largest_index) const;
    program& prepare(const any_recipe& recipe, std::size_t largest_index);

    template <class... Arguments>
    void launch(program& built, const char* kernel, std::size_t groups, const Arguments&... arguments) {
        launch_with(built, kernel, groups, [&](auto& set) { (set(arguments), ...); });
    }

    /// Copies elements between two different allocations.
    void copy(const device_memory& from, const device_memory& to, std::size_t count);

    /// These two return when the transfer is done, unless told not to wait.
    void read(cl_mem from, void* to, std::size_t bytes, std::size_t offset = 0);
    void write(const void* from, cl_mem to, std::size_t bytes, std::size_t offset = 0, bool waits = true);

    /// Returns memory that is the caller's to keep.
    compute::buffer allocate(std::size_t bytes);

    /// Returns memory that is valid until the call ends. Ask for all of it before changing the user's data, and for the
    /// largest first.
    cl_mem scratch(std::size_t bytes);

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

private:
    /// A command enqueues one thing and returns OpenCL's status. Its event is wanted unless the pointer is null.
    using command = function_ref<cl_int(cl_event*)>;

    void launch_with(program& built, const char* name, std::size_t groups,
                     function_ref<void(argument_setter&)> set_arguments);
    void enqueue(const char* name, command next);
    cl_int try_enqueue(command next);
    cl_int keep_order();
    cl_int retry_if_out_of_memory(command next, cl_event* event);

    std::size_t borrowed_count() const;
    std::size_t borrowed_bytes() const;
    scratch_block& borrow(const scratch_request& wanted);
    void borrow_new_block(const scratch_request& wanted);
    void set_aside_after(std::size_t kept) noexcept;
    void give_back_spares() noexcept;
    void free_idle_scratch();
    void cover_new_uses(std::list<scratch_block>& blocks, const compute::event& end) const noexcept;

    const compute::command_queue& queue_;
    std::shared_ptr<device_state> state_;
    std::unique_lock<std::mutex> turn_;  // It is held from the first lack of memory to the end of the call.
    std::list<scratch_block> borrowed_;
    std::list<scratch_block> spares_;  // These are unused, but not yet open to other calls.
    bool is_out_of_order_;
    bool has_started_ = false;
    bool has_launched_ = false;
};

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/runtime/call.ipp>
#endif
