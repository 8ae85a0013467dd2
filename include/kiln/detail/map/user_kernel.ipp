#pragma once

#include <kiln/detail/language/helper_text.hpp>
#include <kiln/detail/language/user_code.hpp>
#include <kiln/detail/map/map.ipp>
#include <kiln/detail/map/user_kernel.hpp>

#include <set>
#include <string_view>

namespace kiln::detail {

struct traced_argument {
    explicit traced_argument(const user_argument& given) : name(given.name), is_range(given.is_range) {
        for (const auto& record : given.recorders) functions.emplace_back(record);
    }

    const std::string& name;
    bool is_range;
    std::vector<trace> functions;
};

struct user_kernel_recipe {
    static constexpr const char* name = "launch";

    std::vector<traced_argument> arguments;
    graph written;  // Its texts are the helpers, the body and the arguments' names, which the cache can so compare.

    recipe_key key() const {
        recipe_key fields(written);
        for (const traced_argument& argument : arguments) {
            fields.add(argument.functions.size());
            for (const trace& function : argument.functions) fields.add(function);
        }
        return fields;
    }

    void for_each_argument(argument_setter& set) const {
        set(cl_uchar{0});
        for (const traced_argument& argument : arguments) {
            for (const trace& function : argument.functions) set(function);
        }
    }

    tile_shape describe(source& code, const target& target) const {
        std::string fields = "uchar nothing;";  // C has no empty struct.
        std::string parameters = "uchar kiln_nothing";
        std::string initializer = "kiln_nothing";
        std::string locals;
        std::size_t count = 0;
        for (const traced_argument& argument : arguments) {
            std::vector<std::string> calls;  // Each is still open for more arguments.
            for (const trace& function : argument.functions) {
                const std::string field = "argument_" + decimal(count++);
                write_function(code, field, function);
                fields += join({" kiln_", field, "_captures ", field, ";"});
                parameters += join({", kiln_", field, "_parameters"});
                initializer += join({", kiln_", field, "_initializer"});
                calls.push_back(join({"kiln_", field, "(kiln_captured.", field}));
            }
            locals += name_argument(code, argument, calls);
        }
        code.declare({"typedef struct { ", fields, " } kiln_visit_captures;\n#define kiln_visit_parameters ",
                      parameters, "\n#define kiln_visit_initializer {", initializer, "}"});

        const std::string text =
            join({helpers(code), "\n\n", access_macro("load"), access_macro("store"),
                  "static inline void kiln_visit(kiln_visit_captures kiln_captured, const index_t i) {\n", locals,
                  "{\n#line 1 \"body\"\n", written.texts[1], "\n\n}}"});
        open_user_text(code, text);
        close_user_text(code, text);
        return describe_each_index(code, target);
    }

private:
    static const char* access_macro(std::string_view word) {
        return word == "load" ? "#define load(range, at) kiln_load_##range(at)\n"
                              : "#define store(range, at, value) kiln_store_##range(at, value)\n";
    }

    /// Returns the helpers after the types and macros that they may use. A name that they declare stays theirs.
    std::string helpers(source& code) const {
        const std::string all_text = join({written.texts[0], "\n\n{", written.texts[1], "\n\n}"});
        const user_text all(all_text);
        std::set<std::string> taken;
        for (const auto& names : {all.declared(), all.macros()}) taken.insert(names.begin(), names.end());

        std::string before;
        const auto offer_type = [&](const std::string& word, const std::string& type) {
            if (is_free_name(word) && !is_built_in_type(word) && all.may_name_type(word) && taken.insert(word).second)
                before += join({"typedef ", type, " ", word, ";\n"});
        };
        for (const traced_argument& argument : arguments) {
            if (argument.is_range) offer_type(argument.name + "_value", code.type(argument.functions[0].result_type()));
        }
        for (const auto& [word, type] : code.struct_names) offer_type(word.substr(word.find_last_of(": ") + 1), type);

        std::set<std::string_view> accessors;
        for (const char* word : {"load", "store"}) {
            if (taken.count(word) != 0) continue;
            accessors.insert(word);
            before += access_macro(word);
        }
        return before + with_hidden_parameter(written.texts[0], accessors, "kiln_visit_captures", "kiln_captured");
    }

    /// A C++ struct may be called float3 or uint, and the text then means OpenCL's.
    static bool is_built_in_type(const std::string& word) {
        constexpr std::string_view scalars = " char uchar short ushort int uint long ulong float double half index_t ";
        return scalars.find(join({" ", word.substr(0, word.find_last_not_of("0123456789") + 1), " "})) !=
               std::string_view::npos;
    }

    /// Returns what must stand at the top of the body.
    static std::string name_argument(source& code, const traced_argument& argument,
                                     const std::vector<std::string>& calls) {
        const std::string type = code.type(argument.functions[0].result_type());
        if (!argument.is_range) return join({"    ", type, " const ", argument.name, " = ", calls[0], ");\n"});
        code.declare({"#define kiln_load_", argument.name, "(kiln_at) ", calls[0], ", kiln_at)"});
        if (calls.size() > 1) {
            code.declare(
                {"#define kiln_store_", argument.name, "(kiln_at, kiln_value) ", calls[1], ", kiln_at, kiln_value)"});
        }
        return join({"    typedef ", type, " ", argument.name, "_value;\n"});
    }
};

KILN_DETAIL_DEFINE void run_user_kernel(device_call& call, const std::string& helpers, const std::string& body,
                                        const std::vector<const user_argument*>& arguments, const item_count& count) {
    if (count.most == 0) return;
    user_kernel_recipe recipe;
    recipe.written.texts = {helpers, body};
    recipe.arguments.reserve(arguments.size());
    for (const user_argument* argument : arguments) {
        recipe.arguments.emplace_back(*argument);
        recipe.written.texts.push_back(argument->name);
    }
    launch_each_index(call, recipe, recipe, count);
}

}  // namespace kiln::detail
