// The one way in which host ranges reach a device.
//
// An algorithm gives run_on_host_ranges a version for the host and one for a device, and that picks between them. The
// device's version gives run_staged a function that says which host memory a piece of the work needs, and one that does
// a piece. The transfers, the size of the pieces, and the way back to the host are handled here.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/runtime/pieces.hpp>
#include <kiln/on.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace kiln::detail {

/// What is `appended` gets room on the device, and the work itself downloads as much as it has written.
enum class host_access { read, write, update, append };

/// Elements in a row in the host's memory.
struct host_span {
    const void* data = nullptr;
    std::size_t count = 0;
    std::size_t element_bytes = 0;
    host_access access = host_access::read;
    bool may_share = true;    // Otherwise even a device that shares the host's memory gets a copy.
    bool is_indexed = false;  // The elements are picked by a map, and so need a buffer that ends where they do.

    std::size_t bytes() const { return count * element_bytes; }
    bool goes_up() const { return access == host_access::read || access == host_access::update; }
    bool comes_back() const { return access == host_access::write || access == host_access::update; }

    host_span part(std::size_t first, std::size_t size) const {
        host_span piece = *this;
        piece.data = static_cast<const char*>(data) + first * element_bytes;
        piece.count = size;
        return piece;
    }
};

template <class T>
host_span span_of(const T* data, std::size_t count, host_access access) {
    return {data, count, sizeof(T), access};
}

using host_spans = std::array<host_span, 4>;
/// The spans as the device sees them, in the same order.
using staged_spans = std::array<device_memory, 4>;

using span_splitter = function_ref<host_spans(std::size_t first, std::size_t size)>;
using staged_work = function_ref<void(std::size_t first, std::size_t size, const staged_spans&)>;

/// Does a job on host memory, in as few pieces as the device has room for, and waits for it. A device that shares the
/// host's memory works on the spans where they lie, and any other gets copies. Returns the size of the pieces.
/// Where the plan allows an overlap, `split` may be asked for several pieces before `work` gets the first of them.
std::size_t run_staged(device_call& call, const piece_plan& plan, span_splitter split, staged_work work);

/// This is for work that does so little with each element that the host has done it before a device has the data.
inline constexpr std::size_t never_worth_a_device = SIZE_MAX;

struct host_call {
    const char* algorithm;
    std::size_t count;
    std::size_t least_for_device;          // From this count on, a device is faster.
    std::size_t least_for_cpu_device = 0;  // From this count on, so is one that has only the host's own cores.
    double nanoseconds_each = 1;           // The host takes about this long for each element.
    bool is_bound_by_memory = false;       // Then only a device that shares the host's memory is faster.
    std::size_t least_compute_units = 1;   // A device with fewer is no faster at any count.
    /// Tells whether the device might give another result, as where the elements define an operator for themselves.
    std::optional<function_ref<bool()>> differs_on_device = {};
};

/// Starts a call on host ranges, which returns only when it is done. So this waits for the events that it was given,
/// and the event that it signals has ended. It may be called more than once.
void begin_on_host(const char* algorithm, const execution& where);

/// A call does not wait for a build that takes longer than the host would. If the program repeats the call, the build
/// starts in the background. It takes a core, and the exit must wait for it, so it does not start for just a few short
/// calls. Each kind of call keeps how many more nanoseconds the host must first spend on it, or 0 if it lacked nothing.
using build_debt = std::atomic<double>;

/// Decides where a call runs, and makes no OpenCL call unless that is the device. Returns whether the work is done.
bool try_on_device(const host_call& work, const execution& where, bool host_can, build_debt& debt,
                   std::optional<function_ref<void(device_call&)>> on_device);

/// Calls on_device(device_call&) or on_host(anything). Each is a generic lambda, so that one which cannot be used is
/// not compiled. Unless the caller chose the device, the host takes over if there is none, or if it lacks a feature,
/// memory or a working compiler. So `on_device` must leave work that can be done again when it throws for those.
template <bool HostCan, bool DeviceCan, class OnHost, class OnDevice>
void run_on_host_ranges(const host_call& work, const execution& where, const OnHost& on_host,
                        const OnDevice& on_device) {
    static build_debt debt{0};
    if constexpr (DeviceCan) {
        const auto erased = [&](device_call& call) { on_device(call); };
        if (try_on_device(work, where, HostCan, debt, erased)) return;
    } else {
        if (try_on_device(work, where, HostCan, debt, std::nullopt)) return;
    }
    if constexpr (HostCan) on_host(work);
}

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/runtime/staging.ipp>
#endif
