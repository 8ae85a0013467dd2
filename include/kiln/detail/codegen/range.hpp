// Ranges as kernels see them: some kernel arguments, and the functions that kernels/memory/range.cl lists.
#pragma once

#include <kiln/detail/codegen/source.hpp>

#include <string>
#include <string_view>

namespace kiln::detail {

enum class access { read, write };

/// Describes a range of T that lies in a buffer. Its arguments are the buffer and an offset in elements.
template <class T>
void describe_buffer_range(source& code, std::string_view name, access use) {
    const std::string pointer = join({"global ", use == access::read ? "const " : "", name, "_value*"});
    code.alias<T>(join({name, "_value"}));
    code.line({"typedef struct { ", pointer, " first; } ", name, "_range;"});
    code.line({"#define ", name, "_parameters ", pointer, " ", name, "_buffer, index_t ", name, "_offset"});
    code.line({"#define ", name, "_initializer {", name, "_buffer + ", name, "_offset}"});
    if (use == access::read) {
        code.line({"static inline ", name, "_value ", name, "_load(", name, "_range range, index_t i) {",
                   " return range.first[i]; }"});
    } else {
        code.line({"static inline void ", name, "_store(", name, "_range range, index_t i, ", name, "_value value) {",
                   " range.first[i] = value; }"});
    }
}

}  // namespace kiln::detail
