// A user's own OpenCL C as the body of a for_each_index. Each argument is a traced function or two, and macros give
// them the names that the user chose.
#pragma once

#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/language/user_code.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/hooks.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace kiln::detail {

struct user_argument {
    std::string name;
    bool is_range = false;
    /// For a range, its load and perhaps its store. For anything else, a function of nothing that returns it.
    std::vector<trace> functions;
    std::vector<memory_use> memory;
};

struct user_kernel_recipe {
    static constexpr const char* name = "launch";

    graph texts;  // the helpers, the body and the arguments' names, in a form that the cache can compare
    std::vector<const user_argument*> arguments;

    graph_list graphs() const {
        graph_list all{&texts};
        for (const user_argument* argument : arguments) {
            for (const trace& function : argument->functions) all.push_back(&function);
        }
        return all;
    }

    void for_each_argument(argument_setter& set) const {
        set(cl_uchar{0});
        for (const user_argument* argument : arguments) {
            for (const trace& function : argument->functions) set(function);
        }
    }

    tile_shape describe(source& code, const target& goal) const {
        std::string fields = "uchar nothing;";  // C has no empty struct
        std::string parameters = "uchar kiln_nothing";
        std::string initializer = "kiln_nothing";
        std::string locals;
        std::size_t count = 0;
        for (const user_argument* argument : arguments) {
            std::vector<std::string> calls;  // each still open for more arguments
            for (const trace& function : argument->functions) {
                const std::string field = "argument_" + decimal(count++);
                function_writer(code, function).write(field);
                fields += join({" kiln_", field, "_captures ", field, ";"});
                parameters += join({", kiln_", field, "_parameters"});
                initializer += join({", kiln_", field, "_initializer"});
                calls.push_back(join({"kiln_", field, "(kiln_captured.", field}));
            }
            locals += name_argument(code, *argument, calls);
        }
        code.declare({"typedef struct { ", fields, " } kiln_visit_captures;\n#define kiln_visit_parameters ",
                      parameters, "\n#define kiln_visit_initializer {", initializer, "}"});

        const std::string text =
            join({"#line 1 \"helpers\"\n", texts.texts[0], "\n\n", "#define load(range, at) kiln_load_##range(at)\n",
                  "#define store(range, at, value) kiln_store_##range(at, value)\n",
                  "static inline void kiln_visit(kiln_visit_captures kiln_captured, const index_t i) {\n", locals,
                  "{\n#line 1 \"body\"\n", texts.texts[1], "\n\n}}"});
        open_user_text(code, text);
        close_user_text(code, text);
        return describe_for_each_index(code, goal);
    }

private:
    /// Returns what must stand at the top of the body.
    static std::string name_argument(source& code, const user_argument& argument,
                                     const std::vector<std::string>& calls) {
        const std::string type = code.type(result_type_of(argument.functions[0]));
        if (!argument.is_range) return join({"    ", type, " const ", argument.name, " = ", calls[0], ");\n"});
        code.declare({"#define kiln_load_", argument.name, "(kiln_at) ", calls[0], ", kiln_at)"});
        if (calls.size() > 1)
            code.declare(
                {"#define kiln_store_", argument.name, "(kiln_at, kiln_value) ", calls[1], ", kiln_at, kiln_value)"});
        return join({"    typedef ", type, " ", argument.name, "_value;\n"});
    }
};

}  // namespace kiln::detail
