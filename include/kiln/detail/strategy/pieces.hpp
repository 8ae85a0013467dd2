// Does in pieces what the device has no memory to do at once.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/attributes.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdio>

namespace kiln::detail {

/// Returns false, having made room for another way, if `work` ran out of memory.
KILN_DETAIL_SHARED inline bool try_at_once(call& run, function_ref<void()> work) try {
    const call::scratch_scope scope(run);
    work();
    return true;
} catch (const out_of_memory&) {
    run.make_room();
    return false;
}

/// Calls work(first, size) for consecutive pieces of `count` items, starting with one piece for all. A piece that
/// throws out_of_memory is tried again in smaller ones, down to `least` items.
///
/// Returns the size that it ended with. Every piece began at a multiple of that.
KILN_DETAIL_COLD inline std::size_t for_each_piece(call& run, std::size_t count, std::size_t least,
                                                   function_ref<void(std::size_t, std::size_t)> work) {
    std::size_t piece = count;
    for (std::size_t done = 0; done < count;) {
        const std::size_t size = std::min(piece, count - done);
        try {
            const call::scratch_scope scope(run);
            work(done, size);
            done += size;
        } catch (const out_of_memory&) {
            piece = power_of_two_within(size - 1);
            if (piece < least || size == 1) throw;
            run.make_room();
        }
    }
    if (run.is_logged() && piece < count)
        std::fprintf(stderr, "kiln: short of device memory, so %zu elements went in pieces of %zu\n", count, piece);
    return piece;
}

/// Below this, waiting for the device takes far longer than its work.
inline constexpr std::size_t least_piece = 64;

/// Not an out_of_memory, which would promise untouched data. A later piece has the scratch of the first, so this is
/// rare.
struct cut_short : error {
    cut_short()
        : error(
              "kiln: the device ran out of memory during a call, after it had changed some elements. A sort, a reverse "
              "or a partition has lost none") {}
};

/// for_each_piece, for work that changes the user's data.
KILN_DETAIL_COLD inline std::size_t update_each_piece(call& run, std::size_t count,
                                                      function_ref<void(std::size_t, std::size_t)> update) {
    bool has_begun = false;
    try {
        return for_each_piece(run, count, least_piece, [&](std::size_t first, std::size_t size) {
            update(first, size);
            has_begun = true;
        });
    } catch (const out_of_memory&) {
        if (has_begun) throw cut_short();
        throw;
    }
}

}  // namespace kiln::detail
