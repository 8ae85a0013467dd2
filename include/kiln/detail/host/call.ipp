#pragma once

#include <kiln/detail/host/call.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstdint>

namespace kiln::detail::host {

/// Only the first element of an appended range is sure to be in it.
inline bool overlap(const host_span& a, const host_span& b) {
    const auto begin = [](const host_span& span) { return reinterpret_cast<std::uintptr_t>(span.data); };
    const auto end = [&](const host_span& span) {
        return begin(span) + (span.access == host_access::append ? 1 : span.count) * span.element_bytes;
    };
    return a.count != 0 && b.count != 0 && a.data != nullptr && begin(a) < end(b) && begin(b) < end(a);
}

inline bool is_in_place(const range_use& input, const range_use& output) {
    return output.may_be_input && input.span.data == output.span.data && !input.span.is_indexed &&
           input.span.count == output.span.count && input.span.element_bytes == output.span.element_bytes;
}

KILN_DETAIL_DEFINE call_base::call_base(const char* algorithm, const execution& where)
    : algorithm_(algorithm), where_(where) {
    begin_on_host(algorithm, where);
}

KILN_DETAIL_DEFINE void call_base::check(const range_use& added) {
    const host_span& span = added.span;
    const std::size_t room = known_room::at(span.data);
    if (span.access != host_access::append && span.count > room) {
        reject({span.access == host_access::read ? "an input" : "the output", " has ", decimal(room),
                " elements, but needs ", decimal(span.count), ". Resize it first"});
    }
    for (const range_use& earlier : checked_) {
        const bool both_are_read = span.access == host_access::read && earlier.span.access == host_access::read;
        if (!both_are_read && overlap(earlier.span, span) && !is_in_place(earlier, added))
            reject({"a range that is written overlaps another range"});
    }
    checked_.push_back(added);
}

KILN_DETAIL_DEFINE bool call_base::try_device(effort kind, const needs& needed, const range_uses& ranges,
                                              build_debt& debt,
                                              std::optional<function_ref<void(device_call&)>> on_device,
                                              std::optional<function_ref<void(device_call&)>> in_pieces) const {
    host_call work{algorithm_, 0, never_worth_a_device};
    std::size_t searched = 0;
    bool changes_input = false;
    for (const range_use& each : ranges) {
        std::size_t& longest = each.is_searched ? searched : work.count;
        longest = (std::max)(longest, each.span.count);
        changes_input = changes_input || each.span.access == host_access::update;
        for (const range_use* earlier = ranges.begin(); earlier != &each; ++earlier)
            changes_input = changes_input || is_in_place(*earlier, each);
    }
    if (work.count == 0) return false;

    // Transfers cost a device a few nanoseconds for each element. A call must also outlast its launches and waits,
    // which take longest on a CPU. Where the host may have to take over, a range that changes in place is copied.
    work.nanoseconds_each = needed.nanoseconds + (kind == effort::sorting ? 20 : 1);
    work.is_bound_by_memory = work.nanoseconds_each < 5 || searched / 8 > work.count;
    if (kind == effort::packing && work.is_bound_by_memory) work.least_compute_units = 4;
    if (kind != effort::none && !needed.may_round && !(work.is_bound_by_memory && changes_input)) {
        work.least_for_cpu_device = static_cast<std::size_t>(2e6 / work.nanoseconds_each);
        work.least_for_device = work.least_for_cpu_device / (work.is_bound_by_memory ? 1 : 10);
    }
    const auto differs = [&] { return needed.may_differ; };
    work.differs_on_device = differs;

    const auto at_once_or_in_pieces = [&](device_call& device) {
        if (!in_pieces || thread_terms.may_fall_back) return (*on_device)(device);
        if (!try_at_once(device, [&] { (*on_device)(device); })) (*in_pieces)(device);
    };
    std::optional<function_ref<void(device_call&)>> whole;
    if (on_device) whole = at_once_or_in_pieces;
    return try_on_device(work, where_, !needed.device, debt, whole);
}

KILN_DETAIL_DEFINE void call_base::stage(device_call& device, effort kind, const range_uses& ranges,
                                         nested_work work) const {
    // An output that is an input shares that one's memory. OpenCL leaves other buffers over the same memory undefined.
    host_spans spans;
    std::array<std::size_t, std::tuple_size_v<host_spans>> holder{};
    std::size_t count = 0;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        spans[i] = ranges[i].span;
        holder[i] = i;
        count = (std::max)(count, spans[i].count);
        for (std::size_t earlier = 0; earlier < i && holder[i] == i; ++earlier) {
            if (is_in_place(ranges[earlier], ranges[i])) {
                holder[i] = earlier;
                spans[earlier].access = host_access::update;
                spans[i].count = 0;
            }
            if (overlap(spans[earlier], spans[i])) spans[i].may_share = false;
        }
    }
    for (host_span& each : spans) {
        if (each.access == host_access::append || (each.access == host_access::update && thread_terms.may_fall_back))
            each.may_share = false;
    }

    const bool splits = kind == effort::elementwise;
    piece_plan plan{count, count};
    if (splits && !thread_terms.may_fall_back) plan.least = least_piece;  // The host could not redo a finished piece.
    if (splits && spans[0].goes_up()) {  // A fill has nothing that its download could overlap.
        for (const host_span& each : spans) plan.overlapped_bytes_each += each.count != 0 ? each.element_bytes : 0;
    }
    const auto split = [&](std::size_t first, std::size_t size) {
        host_spans piece = spans;
        for (host_span& each : piece) each = splits && each.count != 0 ? each.part(first, size) : each;
        return piece;
    };
    run_staged(device, plan, split, [&](std::size_t first, std::size_t size, staged_spans staged) {
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            device_memory& memory = staged[i];
            if (holder[i] != i) {
                memory = staged[holder[i]];
            } else if (memory.handle == nullptr) {  // Each range needs a buffer to be known by.
                // A map that picks nothing has no index 0 either, so one element is out of its reach.
                memory.handle = spans[i].is_indexed ? device.exact_scratch(memory.element_bytes) : device.scratch(1);
            }
        }
        nest(device, [&](const execution& nested) { work(first, size, staged, nested); });
    });
}

KILN_DETAIL_DEFINE void call_base::nest(device_call& device, function_ref<void(const execution&)> work) const {
    const terms_scope terms({thread_terms.may_fall_back, thread_terms.builds, true});
    const execution plain(device.queue());
    const bool is_reproducible = where_.options() != nullptr && where_.options()->is_reproducible;
    work(is_reproducible ? plain.reproducible() : plain);
}

}  // namespace kiln::detail::host
