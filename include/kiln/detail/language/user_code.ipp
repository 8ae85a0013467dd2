#pragma once

#include <kiln/detail/language/user_code.hpp>
#include <kiln/detail/language/user_text.hpp>

#include <algorithm>

namespace kiln::detail {

inline bool is_opencl_keyword(std::string_view name) {
    constexpr std::string_view keywords =
        " constant generic global half kernel local pipe read_only read_write restrict typeof uniform vec_step "
        "write_only ";
    const bool is_image = name.substr(0, 5) == "image" && name.substr(name.size() - 2) == "_t";
    return is_image || keywords.find(join({" ", name, " "})) != std::string_view::npos;
}

inline bool is_kilns_name(std::string_view name) { return name.substr(0, 5) == "kiln_"; }

KILN_DETAIL_DEFINE bool is_identifier(std::string_view text) { return user_text::is_identifier(text); }

KILN_DETAIL_DEFINE bool is_free_name(std::string_view name) {
    return is_identifier(name) && !is_opencl_keyword(name) && !is_kilns_name(name);
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void open_user_text(source& code, std::string_view text) {
    code.declare({text, "\n"});  // The spare line ends a trailing comment or continuation.
    for (const std::string& name : user_text(text).declared()) {
        if (!is_kilns_name(name)) code.reserve(name);
    }
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void close_user_text(source& code, std::string_view text) {
    for (const std::string& name : user_text(text).macros()) code.declare({"#undef ", name});
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::string add_user_function(source& code, const std::string& entry,
                                                                  const std::string& text) {
    const auto [number, is_new] = code.number_for(join({entry, " ", text}));
    std::string name = "kiln_function_" + number;
    if (!is_new) return name;

    std::string whole;
    for (const std::string& helper : user_text(text).functions()) {
        if (helper != entry) whole += join({"#undef ", helper, "\n#define ", helper, " ", name, "_", helper, "\n"});
    }
    // Boost.Compute's texts say `inline`. That alone defines no function in C99, so a build that does not inline would
    // fail to link.
    whole += join({"#undef inline\n#define inline\n", user_text(text).renamed(entry, name)});
    open_user_text(code, whole);
    close_user_text(code, whole);
    return name;
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void declare_struct(source& code, const std::string& name, std::size_t bytes,
                                                        const std::vector<named_member>& members) {
    const auto is_taken = [&](const std::string& wanted) {
        return std::any_of(members.begin(), members.end(),
                           [&](const named_member& each) { return each.name == wanted; });
    };
    std::string body;
    for (std::size_t offset = 0; offset < bytes;) {
        std::size_t next = bytes;
        const named_member* found = nullptr;
        for (const named_member& member : members) {
            if (member.offset >= offset && member.offset < next) next = (found = &member)->offset;
        }
        if (next > offset) body += join({" uchar kiln_gap_", decimal(offset), "[", decimal(next - offset), "];"});
        if (found == nullptr) break;
        std::string member_name = found->name;
        if (is_opencl_keyword(member_name)) {
            while (is_taken(member_name)) member_name += '_';
        }
        body += join({" ", found->type, " ", member_name, found->dimensions, ";"});
        offset = next + found->bytes;
    }
    code.declare({"typedef struct __attribute__((packed)) {", body, " } ", name, ";"});
}

}  // namespace kiln::detail
