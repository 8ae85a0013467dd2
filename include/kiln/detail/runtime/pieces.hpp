// Does in pieces what the device has no memory to do at once.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// Does the work on the `size` items from `first` on.
using piece_work = function_ref<void(std::size_t first, std::size_t size)>;

/// Below this, waiting for the device takes far longer than its work.
inline constexpr std::size_t least_piece = 64;

/// This is no out_of_memory, which would promise untouched data. It is rare, since a later piece has the scratch of the
/// first.
struct interrupted_call : error {
    explicit interrupted_call(int status = 0)
        : error(
              "kiln: the device ran out of memory during a call, after it had changed some elements. A sort, a reverse "
              "or a partition has lost none",
              status) {}
};

/// If `work` runs out of memory, this makes room for another way and returns false.
KILN_DETAIL_NOINLINE inline bool try_at_once(device_call& call, function_ref<void()> work) try {
    const device_call::scratch_scope scope(call);
    work();
    return true;
} catch (const out_of_memory&) {
    call.make_room();
    return false;
}

/// How the items of a job may be split.
struct piece_plan {
    std::size_t count;
    std::size_t least = least_piece;
    bool changes_user_data = true;
    /// An item has about this many bytes in the host's memory. Unless it is 0, the job takes no longer in pieces, so
    /// run_staged may cut it to overlap its transfers with its work.
    std::size_t overlapped_bytes_each = 0;
};

/// Does the work on consecutive pieces, starting with one piece for all. A piece that throws out_of_memory is tried
/// again in smaller ones. Returns the size that it ended with, at a multiple of which every piece began.
KILN_DETAIL_COLD inline std::size_t for_each_piece(device_call& call, const piece_plan& plan, piece_work work) {
    std::size_t piece = plan.count;
    for (std::size_t done = 0; done < plan.count;) {
        const std::size_t size = (std::min)(piece, plan.count - done);
        try {
            const device_call::scratch_scope scope(call);
            work(done, size);
            done += size;
        } catch (const out_of_memory& lack) {
            piece = power_of_two_within(size - 1);
            if (piece < plan.least || size == 1) {
                if (plan.changes_user_data && done != 0) throw interrupted_call(lack.status());
                throw;
            }
            call.make_room();
        }
    }
    if (piece < plan.count)
        call.log({"short of device memory, so ", decimal(plan.count), " elements went in pieces of ", decimal(piece)});
    return piece;
}

}  // namespace kiln::detail
