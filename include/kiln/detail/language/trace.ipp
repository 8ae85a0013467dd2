#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/arena.hpp>
#include <kiln/detail/language/audit.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <utility>

namespace kiln::detail {

KILN_DETAIL_DEFINE bool graph::operator==(const graph& other) const {
    const auto are_same = [](const node& a, const node& b) {
        return a.what == b.what && a.type == b.type && a.immediate == b.immediate &&
               a.operand_count == b.operand_count && (a.pattern == b.pattern || std::strcmp(a.pattern, b.pattern) == 0);
    };
    return result == other.result &&
           std::equal(nodes.begin(), nodes.end(), other.nodes.begin(), other.nodes.end(), are_same) &&
           operands == other.operands && texts == other.texts;
}

KILN_DETAIL_DEFINE trace::trace(function_ref<void(trace&)> body, memory_list* views) : memory(views) {
    static thread_local std::uint32_t traces_begun = 0;
    serial = 2 * traces_begun++ + 1;
    const arena references;
    const struct scope {
        ~scope() { recording_trace = outer; }
        trace* outer;
    } recording{std::exchange(recording_trace, this)};
    body(*this);
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE trace& trace::refuse_use_outside() {
    throw error("kiln: a device value was used outside a function that Kiln was running");
}

[[noreturn]] KILN_DETAIL_COLD inline void refuse_length() {
    throw invalid_argument(join({"kiln: a function has more than ", decimal(most_operations),
                                 " operations. A C++ loop is unrolled when it is recorded: write a long one with "
                                 "kiln::for_ or kiln::while_"}));
}

/// Appends a node, all but its operands. This is inline for the few callers that make most nodes of a warm call.
inline node_id add_node(trace& record, operation what, device_type type, std::size_t operand_count,
                        std::uint64_t immediate, const char* pattern) {
    const auto id = static_cast<node_id>(record.nodes.size());
    if (id >= most_operations && record.auditor == nullptr) refuse_length();  // An audit records some blocks twice.
    const auto first_operand = static_cast<std::uint32_t>(record.operands.size());
    new (record.nodes.extend(1))
        node{what, type, immediate, pattern, first_operand, static_cast<std::uint32_t>(operand_count)};
    record.fingerprint =
        31 * record.fingerprint + reinterpret_cast<std::uintptr_t>(pattern) + static_cast<std::uint64_t>(what);
    return id;
}

template <std::size_t Count>
inline node_id add_node(trace& record, operation what, const device_type& type,
                        const std::array<node_id, Count>& inputs, std::uint64_t immediate, const char* pattern = "") {
    const node_id id = add_node(record, what, type, Count, immediate, pattern);
    std::memcpy(record.operands.extend(Count), inputs.data(), sizeof(inputs));
    return id;
}

KILN_DETAIL_DEFINE node_id trace::add(operation what, const device_type& type, operand_list inputs,
                                      std::uint64_t immediate, const char* pattern) {
    const node_id id = add_node(*this, what, type, inputs.size(), immediate, pattern);
    node_id* next = operands.extend(inputs.size());
    for (const node_id input : inputs) *next++ = input;
    return id;
}

KILN_DETAIL_DEFINE void trace::add_operand(node_id input) {
    operands.push_back(input);
    ++nodes[nodes.size() - 1].operand_count;
}

KILN_DETAIL_DEFINE symbol trace::parameter(const device_type& type) {
    return {add(operation::parameter, type, {}, parameter_count_++)};
}

KILN_DETAIL_DEFINE node_id trace::literal(const device_type& type, std::uint64_t value) {
    const bool has_bits = value != 0 && !type.is_words();
    return add(operation::literal, type, {}, has_bits ? value & UINT64_MAX >> (64 - 8 * type.bytes) : 0);
}

KILN_DETAIL_DEFINE node_id trace::formula(const device_type& type, const char* pattern, operand_list inputs) {
    sign(reinterpret_cast<std::uintptr_t>(pattern));
    if (inputs.size() != 2) return add(operation::formula, type, inputs, 0, pattern);
    return add_node(*this, operation::formula, type, std::array{inputs.begin()[0], inputs.begin()[1]}, 0, pattern);
}

KILN_DETAIL_DEFINE node_id trace::capture(const device_type& type, const void* value, operation what) {
    const std::size_t first = captured.size();
    const std::size_t bytes = type.argument_bytes();
    const std::size_t count = divide_up(bytes, 8);
    std::uint64_t* const words = captured.extend(count);
    words[count - 1] = 0;
    bytes == 4 ? std::memcpy(words, value, 4) : std::memcpy(words, value, bytes);  // Most have 4, which needs no call.
    return add_node(*this, what, type, 0, first, "");
}

KILN_DETAIL_DEFINE node_id trace::choose(node_id condition, symbol if_true, symbol if_false, std::size_t bytes) {
    // A literal takes any type for nothing, so the other side decides.
    const bool is_first_literal = if_true.node < nodes.size() && nodes[if_true.node].what == operation::literal;
    const node_id deciding = read_as_it_is(is_first_literal ? if_false : if_true, raw_type(bytes));
    const device_type type = nodes[deciding].type;
    const node_id other = read(is_first_literal ? if_true : if_false, type);
    return add(operation::choose, type,
               {condition, is_first_literal ? other : deciding, is_first_literal ? deciding : other});
}

KILN_DETAIL_DEFINE std::size_t trace::keep(std::string text) {
    texts.push_back(std::move(text));
    return texts.size() - 1;
}

KILN_DETAIL_DEFINE void trace::use_library(void (*add_to)(source&)) {
    if (std::find(libraries.begin(), libraries.end(), add_to) == libraries.end()) libraries.push_back(add_to);
}

/// Follows some bytes back through the splices that wrote or kept them. The walk is bounded, to keep tracing linear.
KILN_DETAIL_DEFINE symbol trace::origin_of(symbol value, std::size_t bytes) const {
    if (value.node >= nodes.size()) refuse_use_outside();
    for (int step = 0; step < 32 && nodes[value.node].what == operation::splice; ++step) {
        const node& splice = nodes[value.node];
        const auto begin = static_cast<std::size_t>(splice.immediate);
        const std::size_t end = begin + nodes[operand(splice, 1)].type.bytes;
        if (begin <= value.offset && value.offset + bytes <= end) {
            value = {operand(splice, 1), value.offset - begin};
        } else if (value.offset + bytes <= begin || end <= value.offset) {
            value.node = operand(splice, 0);
        } else {
            break;
        }
    }
    return value;
}

KILN_DETAIL_DEFINE node_id trace::read(symbol value, const device_type& type) {
    const auto is_ready = [&] { return value.offset == 0 && nodes[value.node].type == type; };
    if (value.node < nodes.size() && is_ready()) return value.node;
    value = origin_of(value, type.bytes);
    if (is_ready()) return value.node;
    const node& whole = nodes[value.node];
    if (whole.what == operation::literal && type.family != device_type::kind::named)
        return literal(type, value.offset < 8 ? whole.immediate >> 8 * value.offset : 0);
    return add(operation::slice, type, {value.node}, value.offset);
}

KILN_DETAIL_DEFINE node_id trace::read_as_it_is(symbol value, const device_type& fallback) {
    value = origin_of(value, fallback.bytes);
    const device_type& type = nodes[value.node].type;
    const bool is_whole = value.offset == 0 && type.bytes == fallback.bytes && type.family != device_type::kind::named;
    return is_whole ? value.node : read(value, fallback);
}

KILN_DETAIL_DEFINE node_id trace::splice(node_id whole, std::size_t offset, symbol part, std::size_t bytes) {
    const node_id written = read_as_it_is(part, raw_type(bytes));
    return add(operation::splice, nodes[whole].type, {whole, written}, offset);
}

KILN_DETAIL_DEFINE void trace::store(node_id pointer, node_id index, node_id value) {
    add(operation::store, nodes[value].type, {pointer, index, no_node, no_node, value});
}

KILN_DETAIL_DEFINE void trace::evaluate(symbol value) { add(operation::keep, {}, {value.node}); }

KILN_DETAIL_DEFINE node_id trace::open_block(operation what, const device_type& type, operand_list inputs) {
    const node_id id = add(what, type, inputs);
    if (what == operation::otherwise) return id;  // A variable for either side is declared before the branch.
    if (open_blocks.size() == most_nested_blocks) {
        throw invalid_argument(join({"kiln: a function nests more than ", decimal(most_nested_blocks),
                                     " blocks. Write a recursion as a kiln::while_ with a stack"}));
    }
    open_blocks.push_back(id);
    if (nodes[id].is_loop()) innermost_loop = id;
    return id;
}

KILN_DETAIL_DEFINE node_id trace::close_block(operation what, const device_type& type, operand_list inputs,
                                              std::uint64_t immediate) {
    open_blocks.truncate(open_blocks.size() - 1);
    innermost_loop = no_node;
    for (const node_id open : open_blocks) {
        if (nodes[open].is_loop()) innermost_loop = open;
    }
    return add(what, type, inputs, immediate);
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void trace::sign_for_audit(std::uint64_t what) { auditor->sign(what); }

}  // namespace kiln::detail
