// OpenCL C that cuts bytes out of a value and writes bytes into one. It uses shifts on whole words at fixed places,
// which keeps everything in registers. Devices are little-endian.
#pragma once

#include <kiln/detail/language/source.hpp>
#include <kiln/detail/language/types.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

namespace kiln::detail {

/// A variable of a number type or of raw bytes. A number may also be an expression that needs no parentheses.
struct variable_text {
    std::string name;
    device_type type;

    /// An unsigned word of it.
    KILN_DETAIL_COLD std::string word(std::size_t number) const {
        if (type.is_words()) return join({name, ".words[", decimal(number), "]"});
        if (type.is_bytes()) return name;
        return join({"as_", unsigned_name(type.bytes), "(", name, ")"});
    }
};

/// An expression of a number type, with exactly these bits, that needs no parentheses.
KILN_DETAIL_COLD inline std::string literal_text(source& code, const device_type& type, std::uint64_t bits) {
    const std::string name = code.type(type);
    const char* const suffix = type.bytes == 8 ? "ul" : "u";
    if (type.family == device_type::kind::floating) {
        float narrow = 0;
        double wide = 0;
        std::memcpy(&narrow, &bits, sizeof(narrow));
        std::memcpy(&wide, &bits, sizeof(wide));
        const double value = type.bytes == 8 ? wide : narrow;
        const bool is_whole = (value > 0 && value < 1e9 && value == std::floor(value)) || bits == 0;
        if (!is_whole) return join({"as_", name, "(", decimal(bits), suffix, ")"});
        return join({decimal(static_cast<std::uint64_t>(value)), type.bytes == 8 ? ".0" : ".0f"});
    }
    const std::uint64_t sign = std::uint64_t{1} << (8 * type.bytes - 1);
    if (type.bytes < 4 || (!type.is_bytes() && bits == sign)) return join({"(", name, ")", decimal(bits), suffix});
    if (type.is_bytes()) return join({decimal(bits), suffix});
    return bits < sign ? join({decimal(bits), suffix + 1}) : join({"(-", decimal(2 * sign - bits), suffix + 1, ")"});
}

/// A ulong whose low `bytes` bytes are those of `from` at `offset`, and whose others are zero.
KILN_DETAIL_COLD inline std::string cut_bytes(const variable_text& from, std::size_t offset, std::size_t bytes) {
    const std::size_t size = from.type.word_size();
    if (bytes == size && offset % size == 0) return join({"(ulong)", from.word(offset / size)});
    std::string pieces;
    for (std::size_t start = offset - offset % size; start < offset + bytes; start += size) {
        const std::size_t shift = 8 * (start < offset ? offset - start : start - offset);
        pieces += join({pieces.empty() ? "" : " | ", "(ulong)", from.word(start / size),
                        start < offset ? " >> " : " << ", decimal(shift)});
    }
    return join({"((", pieces, ") & ~0UL >> ", decimal(64 - 8 * bytes), ")"});
}

/// The same as an unsigned number of that size, which is 1, 2, 4 or 8.
KILN_DETAIL_COLD inline std::string cut_word(const variable_text& from, std::size_t offset, std::size_t bytes) {
    const std::size_t size = from.type.word_size();
    const std::size_t skipped = offset % size;
    if (skipped + bytes > size) return join({"(", unsigned_name(bytes), ")", cut_bytes(from, offset, bytes)});
    std::string word = from.word(offset / size);
    if (skipped != 0) word = join({"(", word, " >> ", decimal(8 * skipped), ")"});
    return bytes == size ? word : join({"(", unsigned_name(bytes), ")", word});
}

/// An initialiser for a value of the type `to`, with the bytes of `from` at `offset`.
KILN_DETAIL_COLD inline std::string slice_text(source& code, const device_type& to, const variable_text& from,
                                               std::size_t offset) {
    if (to == from.type && offset == 0) return from.name;
    const std::size_t size = to.word_size();
    std::string words;
    for (std::size_t done = 0; done < to.bytes; done += size)
        words += join({done == 0 ? "" : ", ", cut_word(from, offset + done, size)});
    if (to.is_words()) return join({"{{", words, "}}"});
    return to.is_bytes() ? words : join({"as_", code.type(to), "(", words, ")"});
}

/// Statements that write `part` over the raw bytes `whole` at `offset`.
KILN_DETAIL_COLD inline std::string splice_text(const variable_text& whole, const variable_text& part,
                                                std::size_t offset) {
    const std::size_t size = whole.type.word_size();
    const std::size_t end = offset + part.type.bytes;
    std::string text;
    for (std::size_t start = offset - offset % size; start < end; start += size) {
        const std::size_t first = (std::max)(start, offset);
        const std::size_t bytes = (std::min)(start + size, end) - first;
        const std::string word = whole.word(start / size);
        const std::string shift = decimal(8 * (first - start));
        text += join({text.empty() ? "" : " ", word, " = "});
        text += bytes == size ? join({cut_word(part, first - offset, size), ";"})
                              : join({"(", word, " & ~(~0UL >> ", decimal(64 - 8 * bytes), " << ", shift, ")) | ",
                                      cut_bytes(part, first - offset, bytes), " << ", shift, ";"});
    }
    return text;
}

}  // namespace kiln::detail
