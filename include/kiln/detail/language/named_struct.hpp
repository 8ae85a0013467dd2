// Declares a struct with named members and the host's exact layout, for a user's own OpenCL C.
#pragma once

#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/user_code.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace kiln::detail {

struct named_member {
    std::size_t offset, bytes;
    std::string type, name, dimensions;
};

/// A member that is called as a keyword is gets underscores after its name. Of members that overlap, the first stays.
inline void declare_struct(source& code, const std::string& name, std::size_t bytes,
                           std::vector<named_member> members) {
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
