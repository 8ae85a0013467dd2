// Joins the stores to neighbouring members of one element into a wider one, as in `p.position = x; p.energy = e;`.
// NVIDIA's OpenCL compiler does not, and each store that covers part of a sector costs as much as a whole one.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/trace.hpp>

#include <cstddef>

namespace kiln::detail {

/// Whether a store can move past this node, which neither reads memory nor has an effect.
inline bool is_arithmetic(const graph& function, const node& each) {
    if (each.what != operation::formula)
        return each.is_known_everywhere() || each.what == operation::slice || each.what == operation::splice;
    for (std::size_t i = 0; i < each.operand_count; ++i) {
        if (function.nodes[function.operand(each, i)].type.is_pointer) return false;
    }
    return true;
}

/// Whether two stores are the halves of an aligned one, in an element with this alignment.
inline bool are_halves(const graph& function, const node& low, const node& high, std::size_t alignment) {
    const std::size_t bytes = low.type.bytes;
    for (std::size_t i = 0; i < address_operand_count; ++i) {
        if (function.operand(low, i) != function.operand(high, i)) return false;
    }
    return (bytes == 4 || bytes == 8) && high.type.bytes == bytes && 2 * bytes <= alignment &&
           low.immediate % (2 * bytes) == 0 && high.immediate == low.immediate + bytes;
}

/// The trace's last node is a store to a part of an element. This joins it with those before it for as long as it can.
KILN_DETAIL_NOINLINE inline void join_last_stores(trace& record, std::size_t alignment) {
    for (;;) {
        const auto late = static_cast<node_id>(record.nodes.size() - 1);
        node_id early = late - 1;  // The element's array comes before both.
        while (early != 0 && is_arithmetic(record, record.nodes[early])) --early;
        if (record.nodes[early].what != operation::store) return;
        const bool ascends = record.nodes[early].immediate < record.nodes[late].immediate;
        const node low = record.nodes[ascends ? early : late], high = record.nodes[ascends ? late : early];
        if (!are_halves(record, low, high, alignment)) return;

        record.nodes[early].what = record.nodes[late].what = operation::undefined;  // Nothing uses them now.
        const std::size_t half = low.type.bytes;
        const device_type type = record_type(2 * half, 4, 2 * half);
        const auto value_of = [&](const node& store) { return symbol{record.operand(store, address_operand_count)}; };
        const node_id front = record.splice(record.literal(type, 0), 0, value_of(low), half);
        const node_id both = record.splice(front, half, value_of(high), half);
        const auto address = [&](address_operand part) { return record.operand(low, part); };
        record.add(
            operation::store, type,
            {address(address_base), address(address_index), address(address_shift), address(address_guard), both},
            low.immediate);
    }
}

}  // namespace kiln::detail
