// Derives from a traced function another that only asks for the memory which the first will read.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/language/schedule.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace kiln::detail {

/// Returns the reads that always take place, and whose address takes no other read and none of the user's OpenCL C.
KILN_DETAIL_COLD inline std::vector<node> foreseeable_reads(const graph& function) {
    const std::size_t count = function.nodes.size();
    const schedule plan(function);
    std::vector<node> reads;
    std::vector<bool> is_cheap(count);
    for (node_id id = 0; id < count; ++id) {
        const node& each = function.nodes[id];
        const bool is_read = each.what == operation::read;
        const bool only_computes = each.is_known_everywhere() || each.what == operation::formula ||
                                   each.what == operation::slice || each.what == operation::splice ||
                                   each.what == operation::choose;
        bool has_cheap_operands = (is_read || only_computes) && plan[id].block == no_node;
        for (std::size_t i = 0; has_cheap_operands && i < each.operand_count; ++i)
            has_cheap_operands = is_cheap[function.operand(each, i)];
        is_cheap[id] = only_computes && has_cheap_operands;
        if (is_read && has_cheap_operands && plan.is_live(id) && plan[id].side == 0) reads.push_back(each);
    }
    return reads;
}

/// Writes the function `prefetch`, with the parameters and captures of `function`, and defines WIDEST_PREFETCH. The
/// program must include kernels/port/prefetch.cl.
KILN_DETAIL_COLD inline void write_prefetch(source& code, const trace& function) {
    trace hints = function;
    hints.result = no_node;
    hints.libraries.truncate(0);
    for (node_id id = 0; id < hints.nodes.size(); ++id) {
        // Only values are left, of which none is used until the hints are added.
        node& each = hints.nodes[id];
        if (each.is_statement() || each.what == operation::keep || each.what == operation::variable)
            each = {operation::undefined, {}, 0, "", 0, 0};
    }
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
