// Writes a trace as an OpenCL C function, with the macros through which a kernel takes its captured values.
// kernels/language/captures.cl shows the kernel's side.
//
// Each node becomes a variable when it is first needed, in the block that needs it. So a branch not taken computes
// nothing, and && and || stop early as they do in C++.
#pragma once

#include <kiln/detail/language/bytes.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/trace.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace kiln::detail {

// NOLINTBEGIN(misc-no-recursion): it follows the graph, which has no cycle
class function_writer {
public:
    function_writer(source& code, const graph& traced)
        : code_(code), graph_(traced), is_ready_(traced.nodes.size(), 0) {}

    KILN_DETAIL_COLD void write(std::string_view name) {
        const std::string prefix = join({"kiln_", name});
        std::string fields;
        std::string kernel_parameters;
        std::string initializer;
        std::string parameters;
        const auto add_capture = [&](const std::string& type, const std::string& field) {
            const std::string_view comma = fields.empty() ? "" : ", ";
            kernel_parameters += join({comma, type, " ", prefix, "_", field});
            initializer += join({comma, prefix, "_", field});
            fields += join({type, " ", field, "; "});
        };
        bool has_buffer = false;
        for (node_id id = 0; id < graph_.nodes.size(); ++id) {
            const node& each = graph_.nodes[id];
            if (each.what == operation::parameter) parameters += join({", ", code_.type(each.type), " ", name_of(id)});
            if (each.is_capture() && !is_in_buffer(each)) add_capture(code_.type(each.type), name_of(id));
            has_buffer = has_buffer || is_in_buffer(each);
        }
        if (has_buffer) add_capture("global const ulong*", "values");
        if (fields.empty()) add_capture("uchar", "nothing");  // C has no empty struct.

        for (const node_id effect : graph_.effects) value(effect);
        const bool has_result = graph_.result != no_node;
        if (has_result) statement({"return ", value(graph_.result), ";"});
        const std::string result_type = has_result ? code_.type(graph_.nodes[graph_.result].type) : "void";

        code_.declare({"typedef struct { ", fields, "} ", prefix, "_captures;"});
        code_.declare({"#define ", prefix, "_parameters ", kernel_parameters});
        code_.declare({"#define ", prefix, "_initializer {", initializer, "}"});
        code_.declare({"static inline ", result_type, " ", prefix, "(", prefix, "_captures kiln_captured", parameters,
                       ") {\n", "#pragma OPENCL FP_CONTRACT OFF\n    (void)kiln_captured;\n", body_, "}"});
    }

private:
    bool is_in_buffer(const node& each) const {
        return code_.has_captures_in_buffers && each.is_capture() && !each.type.is_pointer;
    }

    KILN_DETAIL_COLD static std::string name_of(node_id id) { return join({"kiln_", decimal(id)}); }

    KILN_DETAIL_COLD void statement(text_parts parts) {
        body_ += join({std::string(4 * depth_, ' '), join(parts), "\n"});
    }

    /// Returns an expression for the node's value, after any statements that it takes.
    KILN_DETAIL_COLD std::string value(node_id id) {
        const node& each = graph_.nodes[id];
        if (is_in_buffer(each)) {
            return join({"(*(global const ", code_.type(each.type), "*)(kiln_captured.values + ",
                         decimal(each.immediate), "))"});
        }
        if (each.is_capture()) return join({"kiln_captured.", name_of(id)});
        if (each.what != operation::parameter && is_ready_[id] == 0) {
            compute(each, {name_of(id), each.type});
            is_ready_[id] = 1;
        }
        return name_of(id);
    }

    KILN_DETAIL_COLD variable_text operand(const node& of, std::size_t number) {
        const node_id id = graph_.operand(of, number);
        return {value(id), graph_.nodes[id].type};
    }

    /// Writes a block of one statement. The variables that it declares end with it.
    KILN_DETAIL_COLD void block(text_parts head, std::string_view pattern, const node& each) {
        const std::string outside = is_ready_;
        statement({join(head), " {"});
        ++depth_;
        statement({fill_in(pattern, each)});
        --depth_;
        statement({"}"});
        is_ready_ = outside;
    }

    KILN_DETAIL_COLD std::string fill_in(std::string_view pattern, const node& each) {
        const bool divides =
            pattern.find('/') != std::string_view::npos || pattern.find("sqrt") != std::string_view::npos;
        if (divides && each.type.family == device_type::kind::floating) code_.wants_exact_division = true;
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] == '$') {
                text += operand(each, static_cast<std::size_t>(pattern[++at] - '0')).name;
            } else {
                text += pattern[at];
            }
        }
        return text;
    }

    KILN_DETAIL_COLD std::string call(const node& each) {
        std::string arguments;
        for (std::size_t i = 0; i < each.operand_count; ++i)
            arguments += join({i == 0 ? "" : ", ", operand(each, i).name});
        const std::string& name = graph_.texts[each.immediate];
        const std::string& text = graph_.texts[each.immediate + 1];
        return join({text.empty() ? name : graph_.add_function(code_, name, text), "(", arguments, ")"});
    }

    KILN_DETAIL_COLD void slice(const node& each, const variable_text& to, const std::string& declaration) {
        const variable_text from = operand(each, 0);
        if (from.type.family == device_type::kind::named || to.type.family == device_type::kind::named) {
            const std::string both = join({to.name, "_both"});
            statement({"const union { ", code_.type(from.type), " kiln_from; ", code_.type(to.type), " kiln_to; } ",
                       both, " = {", from.name, "};"});
            statement({declaration, " = ", both, ".kiln_to;"});
        } else {
            statement({declaration, ";", slice_text(code_, to, from, each.immediate)});
        }
    }

    KILN_DETAIL_COLD void compute(const node& each, const variable_text& to) {
        const std::string declaration = join({code_.type(to.type), " ", to.name});
        switch (each.what) {
            case operation::literal:
                return statement(
                    {declaration, " = ", to.type.is_words() ? "{{0}}" : join({decimal(each.immediate), "UL"}), ";"});
            case operation::formula:
                return statement({declaration, " = ", fill_in(each.pattern, each), ";"});
            case operation::text:
                return statement({declaration, " = ", fill_in(graph_.texts[each.immediate], each), ";"});
            case operation::call:
                if (to.type.family == device_type::kind::none) return statement({call(each), ";"});
                return statement({declaration, " = ", call(each), ";"});
            case operation::slice:
                return slice(each, to, declaration);
            case operation::splice:
                return statement({declaration, " = ", operand(each, 0).name, ";",
                                  splice_text(to, operand(each, 1), each.immediate)});
            case operation::choose:
                statement({declaration, ";"});
                block({"if (", operand(each, 0).name, ")"}, join({to.name, " = $1;"}), each);
                return block({"else"}, join({to.name, " = $2;"}), each);
            case operation::read:
                return statement({declaration, " = ", fill_in("$0[$1]", each), ";"});
            case operation::store:
                return block({"if (", operand(each, 3).name, ")"}, "$0[$1] = $2;", each);
            case operation::parameter:
            case operation::captured:
            case operation::shared:
                return;
        }
    }

    source& code_;
    const graph& graph_;
    std::string is_ready_;  // It holds a flag for each node.
    std::string body_;
    std::size_t depth_ = 1;
};
// NOLINTEND(misc-no-recursion)

/// Writes the trace as the function kiln_NAME.
KILN_DETAIL_COLD inline void write_function(source& code, std::string_view name, const graph& traced) {
    function_writer(code, traced).write(name);
}

}  // namespace kiln::detail
