// OpenCL C that cuts bytes out of a value and writes bytes into one. It uses shifts on whole words at fixed places,
// which keeps everything in registers. Devices are little-endian.
#pragma once

#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/types.hpp>

#include <algorithm>
#include <cstddef>
#include <string>

namespace kiln::detail {

/// A variable of a number type or of raw bytes.
struct variable_text {
    std::string name;
    device_type type;

    std::size_t word_size() const { return word_bytes(type.bytes); }

    /// An unsigned word of it.
    KILN_DETAIL_COLD std::string word(std::size_t number) const {
        if (type.is_words()) return join({name, ".words[", decimal(number), "]"});
        if (type.family == device_type::kind::raw) return name;
        return join({"as_", unsigned_name(type.bytes), "(", name, ")"});
    }
};

/// A ulong whose low `bytes` bytes are those of `from` at `offset`, and whose others are zero.
KILN_DETAIL_COLD inline std::string cut_bytes(const variable_text& from, std::size_t offset, std::size_t bytes) {
    const std::size_t size = from.word_size();
    std::string pieces;
    for (std::size_t start = offset - offset % size; start < offset + bytes; start += size) {
        const std::size_t shift = 8 * (start < offset ? offset - start : start - offset);
        pieces += join({pieces.empty() ? "" : " | ", "(ulong)", from.word(start / size),
                        start < offset ? " >> " : " << ", decimal(shift)});
    }
    return join({"((", pieces, ") & ~0UL >> ", decimal(64 - 8 * bytes), ")"});
}

/// Statements that set `to` to the bytes of `from` at `offset`.
KILN_DETAIL_COLD inline std::string slice_text(source& code, const variable_text& to, const variable_text& from,
                                               std::size_t offset) {
    const std::size_t size = to.word_size();
    std::string text;
    for (std::size_t word = 0; word < to.type.bytes / size; ++word) {
        const std::string bits = join({"(", unsigned_name(size), ")", cut_bytes(from, offset + word * size, size)});
        text += to.type.family == device_type::kind::raw
                    ? join({" ", to.word(word), " = ", bits, ";"})
                    : join({" ", to.name, " = as_", code.type(to.type), "(", bits, ");"});
    }
    return text;
}

/// Statements that write `part` over the raw bytes `whole` at `offset`.
KILN_DETAIL_COLD inline std::string splice_text(const variable_text& whole, const variable_text& part,
                                                std::size_t offset) {
    const std::size_t size = whole.word_size();
    const std::size_t end = offset + part.type.bytes;
    std::string text;
    for (std::size_t start = offset - offset % size; start < end; start += size) {
        const std::size_t first = (std::max)(start, offset);
        const std::size_t bytes = (std::min)(start + size, end) - first;
        const std::string word = whole.word(start / size);
        const std::string shift = decimal(8 * (first - start));
        text += join({" ", word, " = (", word, " & ~(~0UL >> ", decimal(64 - 8 * bytes), " << ", shift, ")) | ",
                      cut_bytes(part, first - offset, bytes), " << ", shift, ";"});
    }
    return text;
}

}  // namespace kiln::detail
