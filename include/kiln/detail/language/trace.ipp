#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace kiln::detail {

inline thread_local trace* recording_trace = nullptr;

KILN_DETAIL_DEFINE bool graph::operator==(const graph& other) const {
    const auto are_same = [](const node& a, const node& b) {
        return a.what == b.what && a.type == b.type && a.immediate == b.immediate &&
               a.operand_count == b.operand_count && (a.pattern == b.pattern || std::strcmp(a.pattern, b.pattern) == 0);
    };
    return result == other.result &&
           std::equal(nodes.begin(), nodes.end(), other.nodes.begin(), other.nodes.end(), are_same) &&
           operands == other.operands && effects == other.effects && texts == other.texts;
}

KILN_DETAIL_DEFINE trace::trace(function_ref<void(trace&)> body, memory_list* views) : memory(views) {
    const struct scope {
        ~scope() { recording_trace = outer; }
        trace* outer;
    } recording{std::exchange(recording_trace, this)};
    body(*this);
}

KILN_DETAIL_DEFINE trace& trace::current() {
    if (recording_trace == nullptr)
        throw error("kiln: a device value was used outside a function that Kiln was running");
    return *recording_trace;
}

KILN_DETAIL_DEFINE node_id trace::add(operation what, device_type type, operand_list inputs, std::uint64_t immediate,
                                      const char* pattern) {
    const node added{what,
                     type,
                     immediate,
                     pattern,
                     static_cast<std::uint32_t>(operands.size()),
                     static_cast<std::uint32_t>(inputs.size())};
    nodes.push_back(added);
    operands.append(inputs.begin(), inputs.size());
    return static_cast<node_id>(nodes.size() - 1);
}

KILN_DETAIL_DEFINE symbol trace::parameter(device_type type) {
    return {add(operation::parameter, type, {}, parameter_count_++)};
}

KILN_DETAIL_DEFINE node_id trace::literal(device_type type, std::uint64_t value) {
    return add(operation::literal, type, {}, value);
}

KILN_DETAIL_DEFINE node_id trace::formula(device_type type, const char* pattern, operand_list inputs) {
    return add(operation::formula, type, inputs, 0, pattern);
}

KILN_DETAIL_DEFINE node_id trace::capture(device_type type, const void* value, operation what) {
    const std::size_t first = captured.size();
    for (std::size_t i = 0; i < divide_up(type.argument_bytes(), 8); ++i) captured.push_back(0);
    std::memcpy(&captured[first], value, type.argument_bytes());
    return add(what, type, {}, first);
}

KILN_DETAIL_DEFINE std::size_t trace::keep(std::string text) {
    texts.push_back(std::move(text));
    return texts.size() - 1;
}

KILN_DETAIL_DEFINE node_id trace::read(symbol value, device_type type) {
    if (value.node >= nodes.size()) throw error("kiln: a device value was never set, or outlived its function");
    if (value.offset == 0 && nodes[value.node].type == type) return value.node;
    return add(operation::slice, type, {value.node}, value.offset);
}

KILN_DETAIL_DEFINE node_id trace::splice(node_id whole, std::size_t offset, symbol part, std::size_t bytes) {
    return add(operation::splice, nodes[whole].type, {whole, read(part, raw_type(bytes))}, offset);
}

KILN_DETAIL_DEFINE void trace::store(node_id pointer, node_id index, node_id value) {
    const node_id condition = guard == no_node ? literal(raw_type(1), 1) : guard;
    evaluate({add(operation::store, {}, {pointer, index, value, condition})});
}

KILN_DETAIL_DEFINE void trace::evaluate(symbol value) { effects.push_back(value.node); }

}  // namespace kiln::detail
