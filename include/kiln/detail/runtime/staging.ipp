#pragma once

#include <kiln/cache.hpp>
#include <kiln/detail/runtime/overlap.hpp>
#include <kiln/detail/runtime/runtime.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/detail/runtime/transfer.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstdint>

namespace kiln::detail {

/// A span of host memory as a device buffer, for the time of one piece.
class staged_span {
public:
    /// Throws out_of_memory.
    KILN_DETAIL_NOINLINE staged_span(device_call& call, const host_span& span)
        : call_(call), data_(const_cast<void*>(span.data)), bytes_(span.bytes()), comes_back_(span.comes_back()) {
        memory_.element_bytes = span.element_bytes;
        if (bytes_ == 0 || (span.may_share && call.device().shares_host_memory && wrap(span.access))) return;
        memory_.handle = span.is_indexed ? call.exact_scratch(bytes_) : call.scratch(bytes_);
        if (!span.goes_up()) return;
        // On NVIDIA, not waiting saves a small write 25 microseconds, and makes a large one slower.
        bytes_ > (64 << 10) ? upload(call, data_, memory_.buffer(), bytes_)
                            : call.write(data_, memory_.buffer(), bytes_, 0, false);
    }

    staged_span(const staged_span&) = delete;
    staged_span& operator=(const staged_span&) = delete;

    /// No command may outlive the call that lent it the user's memory, however that call ends.
    KILN_DETAIL_NOINLINE ~staged_span() {
        if (bytes_ != 0 && !is_back_) clFinish(call_.queue().get());
    }

    const device_memory& memory() const { return memory_; }

    /// Waits for what the device has written. Reading a buffer into the very memory that it wraps copies nothing.
    void bring_back() {
        if (bytes_ == 0 || !comes_back_) return;
        download(call_, memory_.buffer(), data_, bytes_, memory_.offset * memory_.element_bytes);
        is_back_ = true;
    }

private:
    /// Kernels count on a buffer's start being aligned, to a 16-byte pack at the least. A CPU's buffer can start before
    /// the data to that end, since it is never copied as a whole and those bytes are on the same page. An integrated
    /// GPU shares only whole cache lines. For anything else its driver would make a copy that no limit counts.
    bool wrap(host_access access) {
        const auto address = reinterpret_cast<std::uintptr_t>(data_);
        const bool is_cpu = call_.device().is_cpu;
        const std::size_t lead = is_cpu && address % 128 % memory_.element_bytes == 0 ? address % 128 : 0;
        if (is_cpu ? (address - lead) % 16 != 0 : address % 64 != 0 || bytes_ % 64 != 0) return false;

        const cl_mem_flags flags =
            CL_MEM_USE_HOST_PTR | (access == host_access::read ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE);
        wrapper_.get() =
            clCreateBuffer(call_.context(), flags, lead + bytes_, reinterpret_cast<void*>(address - lead), nullptr);
        if (wrapper_.get() == nullptr) return false;
        memory_.handle = wrapper_.get();
        memory_.offset = lead / memory_.element_bytes;
        return true;
    }

    device_call& call_;
    void* data_;
    std::size_t bytes_;
    bool comes_back_;
    device_memory memory_;
    compute::buffer wrapper_;
    bool is_back_ = false;
};

/// Uploads, works and downloads, one after the other.
inline void run_in_turn(device_call& call, std::size_t first, std::size_t size, span_splitter split, staged_work work) {
    const host_spans spans = split(first, size);
    std::array<staged_span, 4> staged{{{call, spans[0]}, {call, spans[1]}, {call, spans[2]}, {call, spans[3]}}};
    work(first, size, {staged[0].memory(), staged[1].memory(), staged[2].memory(), staged[3].memory()});
    for (staged_span& each : staged) each.bring_back();
}

KILN_DETAIL_DEFINE std::size_t run_staged(device_call& call, const piece_plan& plan, span_splitter split,
                                          staged_work work) {
    std::size_t done = 0;  // A piece that runs out of memory may have done some of its stages.
    const auto run_piece = [&](std::size_t first, std::size_t size) {
        const std::size_t end = first + size;
        const std::size_t stages = done < end ? stage_count(call, end - done, plan.overlapped_bytes_each) : 0;
        if (stages > 1) {
            const device_call::scratch_scope scope(call);
            done += overlapped_job(call, done, end - done, stages, split).run(work);
        }
        if (done < end) run_in_turn(call, done, end - done, split, work);
        done = (std::max)(done, end);
    };
    try {
        return for_each_piece(call, plan, run_piece);
    } catch (const out_of_memory& lack) {
        if (plan.changes_user_data && done != 0) throw interrupted_call(lack.status());
        throw;
    }
}

struct place_choice {
    place where;
    const char* reason;
    bool is_final = true;  // The host may not take over from a device that fails.
};

inline constexpr const char* might_differ = "a device might give another result";

inline bool may_differ(const host_call& work) { return work.differs_on_device && (*work.differs_on_device)(); }

inline place_choice choose_place(const host_call& work, const execution& where, bool host_can, bool device_can) {
    const place asked = where.asked_place();
    if (!host_can && !device_can) {
        throw unsupported(join({"kiln::", work.algorithm,
                                ": only a device can run its function, and only the host can handle its ranges. Use "
                                "arrays or std::vectors of trivially copyable elements"}));
    }
    if (!host_can || !device_can) {
        const place only = host_can ? place::host : place::device;
        const char* const reason = host_can ? "only the host can handle its elements, iterators or function"
                                            : "only a device can run its function";
        if (asked != place::automatic && asked != only)
            throw unsupported(join({"kiln::", work.algorithm, ": cannot run where it was asked to, as ", reason}));
        return {only, reason};
    }
    if (asked != place::automatic) return {asked, "the caller asked for that"};
    const place forced = runtime::instance().forced_host_place();
    const char* const is_forced = "KILN_PLACE or kiln::options asks for that";
    if (forced == place::host) return {forced, is_forced};
    if (forced == place::automatic) {
        if (work.least_for_device == never_worth_a_device)
            return {place::host, "a device would gain nothing, or might round otherwise"};
        if (work.count < work.least_for_device) return {place::host, "it is too small to gain from a device"};
        if (process::may_have_lost_driver()) return {place::host, "a driver does not survive a fork"};
        if (process::is_exiting()) return {place::host, "the process is exiting"};
        if (work.is_bound_by_memory && !where.names_queue() && !process::has_open_device())
            return {place::host, "it is too light to open a device for"};
    }
    // Asking takes microseconds. So if that saves no opening of a device, try_on_device asks after its other checks.
    if ((forced == place::device || !process::has_open_device()) && may_differ(work))
        return {place::host, might_differ};
    if (forced == place::device) return {forced, is_forced};
    return {place::device, "it is large enough to gain from that", false};
}

KILN_DETAIL_NOINLINE inline void log_place(const host_call& work, place where, const char* reason) {
    if (!runtime::instance().logs_host_calls()) return;
    runtime::instance().current_logger().info({work.algorithm, " of ", decimal(work.count),
                                               " host elements runs on the ", where == place::host ? "host" : "device",
                                               ": ", reason});
}

KILN_DETAIL_DEFINE void begin_on_host(const char* algorithm, const execution& where) {
    const call_options* const options = where.options();
    if (options == nullptr) return;
    if (options->limit)
        reject_call(algorithm, {"a limit needs device ranges. Read the count, and pass a shorter range"});
    if (options->after && !options->after->empty())
        check(clWaitForEvents(options->after->size(), options->after->get_event_ptr()), "waiting for events");
    if (options->signal != nullptr) *options->signal = ended_event(where.anywhere().queue().get_context().get());
}

/// A build starts when the host has spent this share of its time on the calls that want it.
inline constexpr double share_before_build = 0.05;
inline constexpr double least_debt = 1;

KILN_DETAIL_DEFINE bool try_on_device(const host_call& work, const execution& where, bool host_can, build_debt& debt,
                                      std::optional<function_ref<void(device_call&)>> on_device) {
    begin_on_host(work.algorithm, where);
    const place_choice choice = choose_place(work, where, host_can, on_device.has_value());
    if (choice.where == place::host || work.count == 0) {
        log_place(work, place::host, work.count == 0 ? "there is nothing to do" : choice.reason);
        return work.count == 0;
    }
    const double host_time = work.nanoseconds_each * static_cast<double>(work.count), owed = debt.load();
    const bool must_build = choice.is_final || thread_terms.builds == build_policy::wait_for_best;
    const auto stay_on_host = [&](const char* reason) {
        log_place(work, place::host, reason);
        return false;
    };
    if (!must_build && owed > host_time) {
        debt = owed - host_time;
        return stay_on_host("such calls have not yet taken long enough to build their program for");
    }
    double build_time = 0;
    const auto fall_back = [&](const error& failure) {
        if (choice.is_final) throw;
        return stay_on_host(failure.what());
    };
    try {
        device_call call(where.queue());
        const device_profile& device = call.device();
        if (!choice.is_final && device.is_cpu && work.count < work.least_for_cpu_device)
            return stay_on_host("it is too small to gain from a device that is a CPU");
        if (!choice.is_final && work.is_bound_by_memory && !device.shares_host_memory)
            return stay_on_host("a transfer would only slow it");
        if (!choice.is_final && device.compute_units < work.least_compute_units)
            return stay_on_host("the device has too few cores to gain on it");
        if (!choice.is_final && may_differ(work)) return stay_on_host(might_differ);
        build_time = device.build_nanoseconds;
        call_terms terms{!choice.is_final, thread_terms.builds};
        if (!must_build && host_time < build_time) {
            // While pocl compiles a kernel, it holds up the launches of all others.
            if ((owed > 0 || device.compiles_at_launch) && runtime::instance().background.is_busy())
                return stay_on_host("a program is being built in the background");
            terms.builds = owed > 0 ? build_policy::start_and_put_off : build_policy::put_off;
        }
        log_place(work, place::device, choice.reason);
        const terms_scope scope(terms);
        (*on_device)(call);
        debt = 0;
        return true;
    } catch (const build_put_off& failure) {
        // Once a build has started, the debt stays too small to keep any call from looking for the result.
        debt = owed > 0 ? least_debt : (std::max)(least_debt, share_before_build * build_time - host_time);
        return fall_back(failure);
    } catch (const unsupported& failure) {
        return fall_back(failure);
    } catch (const out_of_memory& failure) {
        return fall_back(failure);
    } catch (const build_error& failure) {
        debt = build_time;
        return fall_back(failure);
    }
}

}  // namespace kiln::detail
