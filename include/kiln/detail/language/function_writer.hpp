// Writes a trace as an OpenCL C function, with the macros through which a kernel takes its captured values.
// kernels/language/captures.cl shows the kernel's side.
#pragma once

#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/language/value_writer.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace kiln::detail {

class function_writer : value_writer {
public:
    KILN_DETAIL_COLD function_writer(source& code, const graph& traced) : value_writer(code, traced) {}

    KILN_DETAIL_COLD void write(std::string_view name) {
        prefix_ = join({"kiln_", name});
        for (const auto add_library : graph_.libraries) add_library(code_);
        const std::string parameters = write_inputs();
        for (node_id id = 0; id < graph_.nodes.size(); ++id) {
            const auto [first, last] = plan_.hoisted.equal_range(id);
            for (auto variable = first; variable != last; ++variable) {
                if (plan_.is_live(variable->second)) write_value(variable->second);
            }
            if (graph_.nodes[id].is_statement()) {
                write_statement(id, graph_.nodes[id]);
            } else if (plan_.is_live(id) && plan_[id].side == 0 && plan_[id].position == id) {
                write_value(id);
            }
        }
        const bool has_result = graph_.result != no_node;
        if (has_result) line({"return ", value(graph_.result), ";"});
        const std::string result_type = has_result ? code_.type(graph_.result_type()) : "void";

        code_.declare({"typedef struct { ", fields_, "} ", prefix_, "_captures;"});
        code_.declare({"#define ", prefix_, "_parameters ", kernel_parameters_});
        code_.declare({"#define ", prefix_, "_initializer {", initializer_, "}"});
        declare_function(result_type, join({prefix_, "(", prefix_, "_captures args", parameters, ")"}), "args");
    }

private:
    KILN_DETAIL_COLD void declare_function(const std::string& result, const std::string& head, const char* context) {
        code_.declare({"static inline ", result, " ", head, " {\n#pragma OPENCL FP_CONTRACT OFF\n    (void)", context,
                       ";\n", body_, "}"});
    }

    KILN_DETAIL_COLD void add_capture(const std::string& type, const std::string& field) {
        const std::string_view comma = fields_.empty() ? "" : ", ";
        kernel_parameters_ += join({comma, type, " ", prefix_, "_", field});
        initializer_ += join({comma, prefix_, "_", field});
        fields_ += join({type, " ", field, "; "});
    }

    /// Names all that is known in the whole function, and returns the function's parameters.
    KILN_DETAIL_COLD std::string write_inputs() {
        std::string parameters;
        std::string packed;
        bool has_buffer = false;
        for (node_id id = 0; id < graph_.nodes.size(); ++id) {
            const node& each = graph_.nodes[id];
            if (each.what == operation::parameter) {
                parameters += join({", ", code_.type(each.type), " ", name_of(id)});
                call_it(id, name_of(id));
            } else if (each.is_capture() && code_.has_captures_in_buffers && !each.type.is_pointer) {
                has_buffer = true;
                call_it(id, join({"(*(global const ", code_.type(each.type), "*)(args.values + ",
                                  decimal(each.immediate), "))"}));
            } else if (each.is_capture() && code_.packs_captures && !each.type.is_pointer) {
                packed += join({code_.type(each.type), " ", name_of(id), " kiln_word_aligned; "});
                call_it(id, join({"args.values.", name_of(id)}));
            } else if (each.is_capture()) {
                add_capture(code_.type(each.type), name_of(id));
                call_it(id, join({"args.", name_of(id)}));
            } else if (each.is_known_everywhere() && plan_.is_live(id)) {
                write_constant(id, each);
            }
        }
        if (!packed.empty()) {
            code_.declare({"#define kiln_word_aligned __attribute__((aligned(8)))\n", "typedef struct { ", packed, "} ",
                           prefix_, "_pack;"});
            add_capture(join({prefix_, "_pack"}), "values");
        }
        if (has_buffer) add_capture("global const ulong*", "values");
        if (fields_.empty()) add_capture("uchar", "nothing");  // C has no empty struct.
        return parameters;
    }

    KILN_DETAIL_COLD std::string type_of_node(const node& each) {
        return each.what == operation::array ? join({"global ", code_.aliasing_type(each.type), "*"})
                                             : code_.type(each.type);
    }

    KILN_DETAIL_COLD void write_constant(node_id id, const node& each) {
        if (each.what == operation::array) {
            const std::string type = type_of_node(each);
            const std::string first = join({"(", type, ")", fill_in("$0 + $1", each)});
            line({type, " ", name_of(id), " = ",
                  code_.has_start_of_array ? join({"kiln_start_of_array(", first, ")"}) : first, ";"});
            call_it(id, name_of(id));
        } else if (each.what == operation::undefined || each.type.is_words()) {
            declare(id, zero_of(each.type));
        } else {
            call_it(id, literal_text(code_, each.type, each.immediate));
        }
    }

    KILN_DETAIL_COLD void open(text_parts head) {
        line({join(head), " {"});
        ++depth_;
    }

    KILN_DETAIL_COLD void write_statement(node_id id, const node& each) {
        switch (each.what) {
            case operation::store:
                return line(
                    {guard_of(each), lvalue(each), " = ", value(graph_.operand(each, address_operand_count)), ";"});
            case operation::atomic:
                return write_atomic(id, each);
            case operation::effect:
                return line({fill_in(each.pattern, each)});
            case operation::print:
                return line({"printf(\"", graph_.texts[each.immediate], "\"", more_arguments(each, 0), ");"});
            case operation::branch:
                return open({fill_in("if ($0)", each)});
            case operation::otherwise:
                --depth_;
                return open({"} else"});
            case operation::loop:
                return open({"while (true)"});
            case operation::counted_loop:
                call_it(id, name_of(id));
                return open({"for (", code_.type(each.type), " ", name_of(id), fill_in(" = $0; ", each), name_of(id),
                             fill_in(" < $1; ++", each), name_of(id), ")"});
            case operation::closure:
                return open_closure(id);
            case operation::apply:
                return close_closure(id, each);
            default:
                --depth_;
                return line({"}"});
        }
    }

    KILN_DETAIL_COLD std::string guard_of(const node& each) {
        const node_id guard = graph_.operand(each, address_guard);
        return guard == no_node ? "" : join({"if (", value(guard), ") "});
    }

    /// kernels/port/atomics.cl defines the function, later in the program.
    KILN_DETAIL_COLD void write_atomic(node_id id, const node& each) {
        const std::string type = code_.type(each.type);
        const std::string function = join({"kiln_atomic_", each.pattern, "_", type});
        if (code_.number_for(function).second) {
            std::string parameters;
            for (std::size_t i = address_operand_count; i < each.operand_count; ++i)
                parameters += graph_.operand(each, i) == no_node ? "" : join({", ", type});
            code_.declare({"static inline ", type, " ", function, "(volatile global void*", parameters, ");"});
        }
        const std::string call = join({function, "(&", lvalue(each), more_arguments(each, address_operand_count), ")"});
        if (plan_[id].uses == 0) return line({guard_of(each), call, ";"});
        declare_guarded(id, graph_.operand(each, address_guard), call);
    }

    KILN_DETAIL_COLD void open_closure(node_id id) {
        closure_ = id;
        call_it(id, name_of(id));
        outer_body_ = std::exchange(body_, {});
        outer_depth_ = std::exchange(depth_, 1);
    }

    /// The closure becomes a function that takes what it uses from outside in a struct.
    KILN_DETAIL_COLD void close_closure(node_id id, const node& each) {
        const node_id result = graph_.operand(each, 0);
        line({"return ", value(result), ";"});
        const std::string function = join({prefix_, "_closure_", decimal(closure_)});
        const closure_text closure{join({function, "_environment"}), function, graph_.nodes[result].type};
        std::string fields = "uchar nothing;";
        std::string initializer = "{0";
        for (const auto& [outer, text] : std::exchange(closed_over_, {})) {
            fields += join({" ", type_of_node(graph_.nodes[outer]), text[0] == '&' ? "* " : " ", name_of(outer), ";"});
            initializer += join({", ", text});
        }
        code_.declare({"typedef struct { ", fields, " } ", closure.environment, ";"});
        declare_function(code_.type(closure.point),
                         join({function, "(const ", closure.environment, "* outer, uint ", name_of(closure_), ")"}),
                         "outer");

        closure_ = no_node;
        body_ = std::move(outer_body_);
        depth_ = outer_depth_;
        const std::string environment = join({name_of(id), "_environment"});
        line({"const ", closure.environment, " ", environment, " = ", initializer, "};"});
        declare(id, join({graph_.add_consumer(code_, closure, each), "(&", environment, more_arguments(each, 1), ")"}));
    }

    std::string prefix_, fields_, kernel_parameters_, initializer_;
    std::string outer_body_;
    std::size_t outer_depth_ = 0;
};

/// Writes the trace as the function kiln_NAME.
KILN_DETAIL_COLD inline void write_function(source& code, std::string_view name, const graph& traced) {
    function_writer(code, traced).write(name);
}

}  // namespace kiln::detail
