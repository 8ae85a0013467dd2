// Operations on values whose type is forgotten, for the engines, which are compiled once for all types.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/language/expr.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace kiln::detail {

/// Two values as one. The first is at offset 0, so a symbol for the pair is also one for the first.
struct raw_pair {
    std::size_t first_bytes, second_bytes;
    std::size_t most_word_bytes = SIZE_MAX;

    /// The size is rounded up to whole words, or the pair would move byte by byte.
    std::size_t bytes() const {
        const std::size_t word =
            (std::min)((std::max)(word_bytes(first_bytes), word_bytes(second_bytes)), most_word_bytes);
        return divide_up(first_bytes + second_bytes, word) * word;
    }

    KILN_DETAIL_NOINLINE symbol make(symbol first, symbol second) const {
        trace& record = trace::current();
        const node_id half = record.splice(record.literal(raw_type(bytes()), 0), 0, first, first_bytes);
        return {record.splice(half, first_bytes, second, second_bytes)};
    }

    symbol second(symbol both) const { return both.at(first_bytes); }
};

KILN_DETAIL_NOINLINE inline symbol choose_raw(const expr<bool>& condition, symbol if_true, symbol if_false,
                                              std::size_t bytes) {
    return {trace::current().choose(node_of(condition), if_true, if_false, bytes)};
}

/// An index or a count that is kept in 4 or 8 bytes. To keep one, take that many of its first bytes.
KILN_DETAIL_NOINLINE inline expr<std::uint64_t> read_index(symbol kept, std::size_t bytes) {
    return bytes == 8 ? expr<std::uint64_t>(kept) : convert<std::uint64_t>(expr<std::uint32_t>(kept));
}

/// 1 or 0, whatever the byte of the condition holds.
KILN_DETAIL_NOINLINE inline expr<std::uint64_t> one_if(symbol condition) {
    return formula<std::uint64_t>("$0 != 0", expr<bool>(condition));
}

}  // namespace kiln::detail
