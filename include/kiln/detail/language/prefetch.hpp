// Derives from a traced function another that only asks for the memory which the first will read.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace kiln::detail {

/// Returns the reads that always take place, and whose address takes no other read and none of the user's OpenCL C.
KILN_DETAIL_COLD inline std::vector<node> foreseeable_reads(const graph& function) {
    const std::size_t count = function.nodes.size();
    std::vector<bool> is_certain(count);
    if (function.result != no_node) is_certain[function.result] = true;
    for (const node_id effect : function.effects) is_certain[effect] = true;
    for (std::size_t id = count; id-- > 0;) {  // Operands come before their uses.
        const node& each = function.nodes[id];
        const bool branches = each.what == operation::choose || each.what == operation::store;
        for (std::size_t i = 0; is_certain[id] && i < (branches ? 1 : each.operand_count); ++i)
            is_certain[function.operand(each, i)] = true;
    }

    std::vector<node> reads;
    std::vector<bool> is_cheap(count);
    for (std::size_t id = 0; id < count; ++id) {
        const node& each = function.nodes[id];
        bool has_cheap_operands = true;
        for (std::size_t i = 0; i < each.operand_count; ++i)
            has_cheap_operands = has_cheap_operands && is_cheap[function.operand(each, i)];
        const bool is_read = each.what == operation::read;
        is_cheap[id] = has_cheap_operands && !is_read && each.what != operation::text && each.what != operation::call;
        if (is_read && is_certain[id] && has_cheap_operands) reads.push_back(each);
    }
    return reads;
}

/// Writes the function `prefetch`, with the parameters and captures of `function`, and defines WIDEST_PREFETCH. The
/// program must include kernels/port/prefetch.cl.
KILN_DETAIL_COLD inline void write_prefetch(source& code, const trace& function) {
    trace hints = function;
    hints.result = no_node;
    hints.effects.truncate(0);
    const std::size_t callee = hints.keep("kiln_prefetch_line");
    hints.keep("");  // The function has no source of its own here.
    std::size_t widest = 1;
    for (const node& read : foreseeable_reads(function)) {
        const node_id address =
            hints.formula(read.type.pointer(), "$0 + $1", {function.operand(read, 0), function.operand(read, 1)});
        hints.evaluate({hints.add(operation::call, {}, {address}, callee)});
        widest = std::max<std::size_t>(widest, read.type.bytes);
    }
    code.declare({"static inline void kiln_prefetch_line(global const void*);"});
    write_function(code, "prefetch", hints);
    code.define("WIDEST_PREFETCH", widest);
}

}  // namespace kiln::detail
