// Writes the values of a graph as OpenCL C. function_writer.hpp adds the statements.
//
// Node 12 is called v12. A short value that is used once stands in the place of its use instead, provided that C gives
// the expression the node's own type, so that the source reads as the C++ did.
#pragma once

#include <kiln/detail/language/bytes.hpp>
#include <kiln/detail/language/graph.hpp>
#include <kiln/detail/language/schedule.hpp>
#include <kiln/detail/language/source.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kiln::detail {

// NOLINTBEGIN(misc-no-recursion): it goes as deep as the sides of choices nest, which the schedule bounds
class value_writer {
protected:
    KILN_DETAIL_COLD value_writer(source& code, const graph& traced)
        : code_(code), graph_(traced), plan_(traced), values_(traced.nodes.size()) {}

    KILN_DETAIL_COLD static std::string name_of(node_id id) { return join({"v", decimal(id)}); }

    KILN_DETAIL_COLD void line(text_parts parts) { body_ += join({std::string(4 * depth_, ' '), join(parts), "\n"}); }

    /// Gives a node a name or an expression that is already valid.
    void call_it(node_id id, std::string text) { values_[id] = {std::move(text), false}; }

    KILN_DETAIL_COLD void declare(node_id id, std::string_view initial) {
        line({code_.type(graph_.nodes[id].type), " ", name_of(id), initial.empty() ? "" : " = ", initial, ";"});
        call_it(id, name_of(id));
    }

    KILN_DETAIL_COLD std::string zero_of(const device_type& type) {
        return type.is_words() ? "{{0}}" : literal_text(code_, type, 0);
    }

    /// The node as a whole expression.
    KILN_DETAIL_COLD std::string value(node_id id) {
        if (!is_outside_closure(id)) return values_[id].text;
        const bool is_shared = graph_.nodes[id].what == operation::variable && plan_[id].needs_address;
        closed_over_[id] = join({is_shared ? "&" : "", values_[id].text});
        return is_shared ? join({"(*outer->", name_of(id), ")"}) : join({"outer->", name_of(id)});
    }

    /// The node as a part of an expression.
    KILN_DETAIL_COLD variable_text term(node_id id) {
        const bool needs_parentheses = values_[id].is_compound && !is_outside_closure(id);
        return {needs_parentheses ? join({"(", value(id), ")"}) : value(id), graph_.nodes[id].type};
    }

    KILN_DETAIL_COLD std::string fill_in(std::string_view pattern, const node& each) {
        if (each.type.family == device_type::kind::floating && (has(pattern, "/") || has(pattern, "sqrt")))
            code_.wants_exact_division = true;
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] != '$') {
                text += pattern[at];
                continue;
            }
            const node_id input = graph_.operand(each, static_cast<std::size_t>(pattern[++at] - '0'));
            const bool is_alone = at >= 2 && pattern[at - 2] == '(' && pattern.substr(at + 1, 1) == ")";
            text += is_alone ? value(input) : term(input).name;
        }
        return text;
    }

    /// The operands from `first` on that are there, each after a comma.
    KILN_DETAIL_COLD std::string more_arguments(const node& each, std::size_t first) {
        std::string text;
        for (std::size_t i = first; i < each.operand_count; ++i) {
            if (graph_.operand(each, i) != no_node) text += join({", ", value(graph_.operand(each, i))});
        }
        return text;
    }

    /// The lvalue at the address of a load, a store or an atomic.
    KILN_DETAIL_COLD std::string lvalue(const node& each) {
        const node_id index = graph_.operand(each, address_index);
        const node_id shift = graph_.operand(each, address_shift);
        std::string whole = value(graph_.operand(each, address_base));
        if (index != no_node) whole += join({"[", value(index), "]"});
        if (is_whole_access(graph_, each)) return whole;

        if (code_.number_for("parts").second) {
            code_.declare({"#define kiln_part(type, whole, offset) (*(type*)((uchar*)&(whole) + (offset)))\n",
                           "#define kiln_global_part(type, whole, offset) ",
                           "(*(global type*)((global uchar*)&(whole) + (offset)))"});
        }
        std::string offset = shift == no_node ? "" : value(shift);
        if (each.immediate != 0 || shift == no_node)
            offset += join({shift == no_node ? "" : " + ", decimal(each.immediate)});
        return join({index == no_node ? "kiln_part(" : "kiln_global_part(", code_.aliasing_type(each.type), ", ", whole,
                     ", ", offset, ")"});
    }

    /// Sets a node to an expression if a guard holds, and otherwise to zero.
    KILN_DETAIL_COLD void declare_guarded(node_id id, node_id guard, const std::string& text) {
        const device_type& type = graph_.nodes[id].type;
        if (guard == no_node) return declare(id, text);
        if (!type.is_words()) return declare(id, join({term(guard).name, " ? ", text, " : 0"}));
        declare(id, zero_of(type));
        line({"if (", value(guard), ") ", name_of(id), " = ", text, ";"});
    }

    KILN_DETAIL_COLD void write_value(node_id id) {
        const node& each = graph_.nodes[id];
        switch (each.what) {
            case operation::formula:
                return write_formula(id, each);
            case operation::text:
                return declare(id, fill_in(graph_.texts[each.immediate], each));
            case operation::call:
                return write_call(id, each);
            case operation::slice:
                return write_slice(id, each);
            case operation::splice:
                return write_splice(id, each);
            case operation::choose:
                return write_choice(id, each);
            case operation::read:
                return declare(id, fill_in("$0[$1]", each));
            case operation::load:
            case operation::peek:
                return write_load(id, each);
            case operation::variable:
                return write_variable(id, each);
            default:
                return;
        }
    }

    source& code_;
    const graph& graph_;
    const schedule plan_;
    std::string body_;
    std::size_t depth_ = 1;
    node_id closure_ = no_node;  // This is the one being written.
    /// The nodes from outside that the closure uses, with their texts there.
    std::map<node_id, std::string> closed_over_;

private:
    struct expression {
        std::string text;
        bool is_compound;
    };

    static bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

    /// Returns the operator of a pattern such as "$0 + $1" with its spaces, or else what is no operator.
    static std::string_view operator_of(std::string_view pattern) {
        const bool is_binary =
            pattern.size() > 6 && pattern.substr(0, 3) == "$0 " && pattern.substr(pattern.size() - 3) == " $1";
        return is_binary ? pattern.substr(2, pattern.size() - 4) : "none";
    }

    static bool is_condition(const node& formula) {
        const std::string_view pattern = formula.pattern;
        return formula.type == raw_type(1) &&
               (has(" < <= > >= == != && ", operator_of(pattern)) || pattern == "!$0" || pattern == "$0 != 0");
    }

    bool is_outside_closure(node_id id) const {
        const node& each = graph_.nodes[id];
        if (closure_ == no_node || id == closure_ || (each.what == operation::literal && !each.type.is_words()))
            return false;
        return each.is_known_everywhere() || plan_[id].position <= closure_;
    }

    /// Leaves the expression to the node's only use if it can, and otherwise declares it.
    KILN_DETAIL_COLD void offer(node_id id, std::string text, bool is_compound) {
        const schedule::entry& entry = plan_[id];
        if (entry.uses != 1 || entry.needs_name || entry.outlives_stretch || text.size() > 64) return declare(id, text);
        values_[id] = {std::move(text), is_compound};
    }

    KILN_DETAIL_COLD void write_formula(node_id id, const node& each) {
        const std::string_view pattern = each.pattern;
        const std::string_view sign = operator_of(pattern);
        const bool is_float = each.type.family == device_type::kind::floating;
        if (!is_float && (sign == " / " || sign == " % ")) return write_division(id, each, sign);

        const std::string text = fill_in(pattern, each);
        if (each.type.is_pointer || each.type.is_words() || each.type.family == device_type::kind::named)
            return declare(id, text);
        if (pattern == "$0") return offer(id, join({"(", code_.type(each.type), ")", text}), false);
        if (is_condition(each)) return offer(id, text, true);

        bool keeps_type = each.type.bytes >= 4;
        for (std::size_t i = 0; i < each.operand_count; ++i)
            keeps_type = keeps_type && graph_.nodes[graph_.operand(each, i)].type == each.type;
        const bool is_operator = has(" + - * / & | ^ << >> ", sign) || pattern == "-$0" || pattern == "~$0";
        const bool is_function = is_float && pattern[0] >= 'a' && pattern[0] <= 'z' && pattern.back() == ')';
        keeps_type && (is_operator || is_function) ? offer(id, text, is_operator) : declare(id, text);
    }

    /// A division that might run where the C++ function guards against it must not trap, nor let the compiler conclude
    /// that the guard always holds.
    KILN_DETAIL_COLD void write_division(node_id id, const node& each, std::string_view sign) {
        if (plan_[id].is_needed_where_it_runs) return declare(id, fill_in(each.pattern, each));
        const std::string least = literal_text(code_, each.type, std::uint64_t{1} << (8 * each.type.bytes - 1));
        const std::string overflows = each.type.is_bytes() ? "" : join({" || ($1 == -1 && $0 == ", least, ")"});
        declare(id, fill_in(join({"$0", sign, "($1 == 0", overflows, " ? 1 : $1)"}), each));
    }

    KILN_DETAIL_COLD void write_call(node_id id, const node& each) {
        const std::string arguments = more_arguments(each, 0).erase(0, 2);
        const std::string& name = graph_.texts[each.immediate];
        const std::string& text = graph_.texts[each.immediate + 1];
        if (each.type.family == device_type::kind::named) code_.type(each.type);  // The text needs it declared first.
        const std::string call =
            join({text.empty() ? name : graph_.add_function(code_, name, text), "(", arguments, ")"});
        each.type.family == device_type::kind::none ? line({call, ";"}) : declare(id, call);
    }

    KILN_DETAIL_COLD void write_slice(node_id id, const node& each) {
        const variable_text from = term(graph_.operand(each, 0));
        if (from.type.family == device_type::kind::named || each.type.family == device_type::kind::named) {
            const std::string both = join({name_of(id), "_both"});
            line({"const union { ", code_.type(from.type), " kiln_from; ", code_.type(each.type), " kiln_to; } ", both,
                  " = {", from.name, "};"});
            return declare(id, join({both, ".kiln_to"}));
        }
        const std::string text = slice_text(code_, each.type, from, each.immediate);
        each.type.is_words() ? declare(id, text) : offer(id, text, false);
    }

    /// A run of splices, of which only the last is used, fills one variable.
    KILN_DETAIL_COLD void write_splice(node_id id, const node& each) {
        const node_id before = graph_.operand(each, 0);
        if (starts_from_zero(graph_, each)) {
            declare(id, zero_of(each.type));
        } else if (graph_.nodes[before].what == operation::splice && plan_[before].uses == 1 &&
                   plan_[before].block == plan_[id].block && plan_[before].side == plan_[id].side) {
            call_it(id, value(before));
        } else {
            declare(id, value(before));
        }
        line({splice_text(term(id), term(graph_.operand(each, 1)), each.immediate)});
    }

    /// Returns the lines that one side of a choice takes.
    KILN_DETAIL_COLD std::string write_side(node_id id, schedule::side_id number) {
        if (plan_[id].own_sides == 0) return {};
        std::string outside = std::exchange(body_, {});
        ++depth_;
        for (const node_id inner : plan_.nodes_of(plan_[id].own_sides + number)) write_value(inner);
        --depth_;
        return std::exchange(body_, std::move(outside));
    }

    /// C's && and || give 1 for any byte but 0, so they stand for a choice only of what is known to be 0 or 1.
    const char* pattern_of(const node& choice) const {
        const auto is_literal = [](const node& side, std::uint64_t bits) {
            return side.what == operation::literal && side.immediate == bits;
        };
        const auto is_test = [](const node& side) { return side.what == operation::formula && is_condition(side); };
        const node& if_true = graph_.nodes[graph_.operand(choice, 1)];
        const node& if_false = graph_.nodes[graph_.operand(choice, 2)];
        if (is_test(if_true) && is_literal(if_false, 0)) return "$0 && $1";
        return is_literal(if_true, 1) && is_test(if_false) ? "$0 || $2" : "$0 ? $1 : $2";
    }

    KILN_DETAIL_COLD void write_choice(node_id id, const node& each) {
        const std::string if_true = write_side(id, 0);
        const std::string if_false = write_side(id, 1);
        if (if_true.empty() && if_false.empty() && !each.type.is_words())
            return offer(id, fill_in(pattern_of(each), each), true);
        declare(id, "");
        line({"if (", value(graph_.operand(each, 0)), ") {"});
        body_ += if_true;
        line({"    ", name_of(id), " = ", value(graph_.operand(each, 1)), ";"});
        line({"} else {"});
        body_ += if_false;
        line({"    ", name_of(id), " = ", value(graph_.operand(each, 2)), ";"});
        line({"}"});
    }

    KILN_DETAIL_COLD void write_load(node_id id, const node& each) {
        const bool is_trusted = each.what == operation::peek && plan_[id].is_needed_where_it_runs;
        const node_id guard = is_trusted ? no_node : graph_.operand(each, address_guard);
        const node_id base = graph_.operand(each, address_base);
        const std::string text = lvalue(each);
        if (guard != no_node || graph_.nodes[base].what != operation::variable) return declare_guarded(id, guard, text);

        // A variable's name serves any number of uses, until a statement may have changed it.
        const bool may_change = plan_[base].needs_address && (plan_[id].outlives_stretch || plan_[id].needs_name);
        may_change ? declare(id, text) : call_it(id, text);
    }

    KILN_DETAIL_COLD void write_variable(node_id id, const node& each) {
        const node_id initial = graph_.operand(each, 0);
        if (graph_.nodes[initial].what == operation::undefined) return declare(id, "");
        if (starts_from_zero(graph_, each)) return declare(id, zero_of(each.type));
        const std::string text = graph_.nodes[initial].type == each.type && each.immediate == 0
                                     ? value(initial)
                                     : slice_text(code_, each.type, term(initial), each.immediate);
        const bool is_other_name = !plan_[id].needs_address && text == value(initial);
        is_other_name ? call_it(id, text) : declare(id, text);
    }

    std::vector<expression> values_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace kiln::detail
