// Decides where a call on host ranges runs, and runs it there. Until the device is chosen, no OpenCL call is made.
#pragma once

#include <kiln/detail/range/queue.hpp>
#include <kiln/detail/attributes.hpp>
#include <kiln/detail/environment.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/error.hpp>
#include <kiln/place.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>

namespace kiln::detail {

/// For work that does so little with each element that the host has done it before a device has the data.
inline constexpr std::size_t never_worth_a_device = SIZE_MAX;

struct host_call {
    const char* algorithm;
    std::size_t count;
    std::size_t least_for_device;          // from this count on, a device is faster
    std::size_t least_for_cpu_device = 0;  // and from this, one that has only the host's own cores
};

/// The variables that concern host ranges. They are read once, since a small call has no time to.
struct place_settings {
    bool log = false;
    place forced = place::automatic;

    static place_settings& instance() {
        static place_settings settings = read();
        return settings;
    }

    KILN_DETAIL_COLD static place_settings read() {
        if (variable_is("KILN_PLACE", "host")) return {is_log_wanted(), place::host};
        if (variable_is("KILN_PLACE", "device")) return {is_log_wanted(), place::device};
        if (!variable_is("KILN_PLACE", "")) reject_variable("KILN_PLACE", "'host' or 'device'");
        return {is_log_wanted(), place::automatic};
    }
};

struct place_choice {
    place where;
    const char* reason;
    bool is_final;  // the host may not take over from a device that fails
};

[[noreturn]] KILN_DETAIL_COLD inline void reject_place(const host_call& work, const char* reason) {
    throw unsupported(join({"kiln::", work.algorithm, ": cannot run where it was asked to, as ", reason}));
}

inline place_choice choose_place(const host_call& work, place asked, bool host_can, bool device_can) {
    if (!host_can || !device_can) {
        const place only = host_can ? place::host : place::device;
        const char* const reason = host_can ? "only the host can handle its elements, iterators or function"
                                            : "only a device can run its function";
        if (asked != place::automatic && asked != only) reject_place(work, reason);
        return {only, reason, true};
    }
    if (asked != place::automatic) return {asked, "the caller asked for that", true};
    const place forced = place_settings::instance().forced;
    if (forced != place::automatic) return {forced, "KILN_PLACE asks for that", true};
    if (work.least_for_device == never_worth_a_device) return {place::host, "a transfer would only slow it", true};
    if (work.count < work.least_for_device) return {place::host, "it is too small to gain from a device", true};
    return {place::device, "it is large enough to gain from that", false};
}

KILN_DETAIL_COLD inline void print_place(const host_call& work, place where, const char* reason) {
    std::fprintf(stderr, "kiln: %s of %zu host elements runs on the %s: %s\n", work.algorithm, work.count,
                 where == place::host ? "host" : "device", reason);
}

inline void log_place(const host_call& work, place where, const char* reason) {
    if (place_settings::instance().log) print_place(work, where, reason);
}

/// Returns whether the device did the work.
KILN_DETAIL_SHARED inline bool try_on_device(const host_call& work, const place_choice& choice, optional_queue queue,
                                             function_ref<void(call&)> on_device) {
    try {
        call run(queue.get());
        if (!choice.is_final && run.device().is_cpu && work.count < work.least_for_cpu_device) {
            log_place(work, place::host, "it is too small to gain from a device that is a CPU");
            return false;
        }
        log_place(work, place::device, choice.reason);
        on_device(run);
        return true;
    } catch (const unsupported& lack) {
        if (choice.is_final) throw;
        log_place(work, place::host, lack.what());
    } catch (const out_of_memory& lack) {
        if (choice.is_final) throw;
        log_place(work, place::host, lack.what());
    }
    return false;
}

/// Calls on_device(call&) or on_host(anything). Each is a generic lambda, so that one which cannot be used is not
/// compiled. The host takes over if there is no device, or it lacks a feature or memory, so `on_device` must leave work
/// that can be done again when it throws for those.
template <bool HostCan, bool DeviceCan, class OnHost, class OnDevice>
void run_in_best_place(const host_call& work, optional_queue queue, const OnHost& on_host, const OnDevice& on_device) {
    const place_choice choice = choose_place(work, queue.asked_place(), HostCan, DeviceCan);
    if (choice.where == place::host || work.count == 0)
        log_place(work, place::host, work.count == 0 ? "there is nothing to do" : choice.reason);
    if (work.count == 0) return;
    if constexpr (DeviceCan) {
        if (choice.where == place::device && try_on_device(work, choice, queue, [&](call& run) { on_device(run); }))
            return;
    }
    if constexpr (HostCan) on_host(work);
}

}  // namespace kiln::detail
