// A segmented sort for when there is too little memory for scratch of the data's size. It halves the list of segments
// until a part fits, and sorts a segment that is too much by itself in pieces. The host waits for the offsets.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/pieces.hpp>
#include <kiln/detail/strategy/segmented_sort.hpp>
#include <kiln/detail/strategy/sort_in_pieces.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace kiln::detail {

class piecewise_segmented_sort {
public:
    piecewise_segmented_sort(call& run, const sort_job& job, load_hook offset, binary_hook less)
        : run_(run), job_(job), offset_(offset), less_(less) {}

    KILN_DETAIL_COLD void sort(std::size_t segments) {
        fetch_offsets(segments + 1);
        if (offsets_.back() > job_.count || !std::is_sorted(offsets_.begin(), offsets_.end())) return;
        try {
            sort_part(0, segments);
        } catch (const out_of_memory&) {
            if (has_begun_) throw cut_short();
            throw;
        }
    }

private:
    KILN_DETAIL_COLD void fetch_offsets(std::size_t count) {
        offsets_.resize(count);
        for_each_piece(run_, count, 1, [&](std::size_t first, std::size_t size) {
            const device_memory copy = borrow_elements(run_, size, sizeof(std::uint64_t));
            for_each_index(run_, size,
                           [&](const index_expr& i) { store_bytes(copy, i, offset_(i + std::uint64_t{first})); });
            run_.read(copy.buffer(), &offsets_[first], size * sizeof(std::uint64_t));
        });
    }

    // NOLINTNEXTLINE(misc-no-recursion): each level halves the count
    KILN_DETAIL_COLD void sort_part(std::size_t first, std::size_t segments) {
        const std::uint64_t start = offsets_[first];
        const sort_job part = job_.part(start, static_cast<std::size_t>(offsets_[first + segments] - start));
        if (part.count < 2) return;
        const auto offset = [&](const index_expr& i) {
            return symbol_of(index_expr(offset_(i + std::uint64_t{first})) - start);
        };
        const bool fits = try_at_once(run_, [&] { sort_segments(run_, part, segments, offset, less_); });
        if (!fits && segments == 1) {
            const call::scratch_scope scope(run_);
            const auto sort_piece = [&](const sort_job& piece) { sort_ranges_by_comparison(run_, piece, less_); };
            sort_within_memory(run_, part, sort_piece, less_);
        } else if (!fits) {
            sort_part(first, segments / 2);
            sort_part(first + segments / 2, segments - segments / 2);
        }
        has_begun_ = true;
    }

    call& run_;
    const sort_job& job_;
    load_hook offset_;
    binary_hook less_;
    std::vector<std::uint64_t> offsets_;
    bool has_begun_ = false;
};

inline void sort_segments_within_memory(call& run, const sort_job& job, std::size_t segments, load_hook offset,
                                        binary_hook less) {
    if (try_at_once(run, [&] { sort_segments(run, job, segments, offset, less); })) return;
    piecewise_segmented_sort(run, job, offset, less).sort(segments);
}

}  // namespace kiln::detail
