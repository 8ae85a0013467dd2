// How a traced function tells the host of a fault that only the device can see. The first fault goes into a record in
// device memory, which kiln::finish reads. Later ones leave that as it is.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/trace.hpp>

#include <cstdint>

namespace kiln::detail {

struct fault_record {
    std::uint64_t code;  // It is 0 while there is no fault.
    std::int64_t first, second;
};

/// A kind of fault, whose message the host has under this code.
struct fault_site {
    void* record;  // This is a cl_mem.
    std::uint32_t code;

    /// Returns a node that is true if `holds` is. Computing it otherwise reports the fault, with two numbers.
    KILN_DETAIL_NOINLINE node_id expect(trace& into, node_id holds, node_id first, node_id second) const {
        return into.formula(
            raw_type(1), "$0 || (atomic_cmpxchg((volatile global uint*)$1, 0, $2) == 0 && ($1[1] = $3, $1[2] = $4, 0))",
            {holds, into.capture(raw_type(8).pointer(), &record), into.capture(raw_type(4), &code), first, second});
    }
};

/// Under KILN_CHECK, this is where the call that this thread is making reports an index out of range.
inline thread_local const fault_site* index_faults = nullptr;

/// Returns a node for whether an index is below a size. Both are of one unsigned type.
KILN_DETAIL_NOINLINE inline node_id guard_index(trace& record, node_id index, node_id size, bool was_signed) {
    const node_id is_inside = record.formula(raw_type(1), "$0 < $1", {index, size});
    if (index_faults == nullptr) return is_inside;
    const bool extends_sign = was_signed && record.nodes[index].type.bytes == 4;
    return index_faults->expect(record, is_inside,
                                extends_sign ? record.formula(raw_type(8), "(int)$0", {index}) : index, size);
}

}  // namespace kiln::detail
