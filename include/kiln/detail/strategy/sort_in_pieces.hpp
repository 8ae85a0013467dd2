// A stable sort for when there is too little memory for scratch of the data's size. It sorts pieces, and merges them in
// place: merge path cuts two runs where half of their merge ends, a rotation brings that half together, and each half
// is merged the same way. A merge of one piece's length is just sorted.
//
// For p pieces that costs about 1 + log2(p) sorts of the data. The host waits for each cut.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/hooks.hpp>
#include <kiln/detail/strategy/pieces.hpp>
#include <kiln/detail/strategy/rotate.hpp>
#include <kiln/detail/strategy/sort_ranges.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

/// Sorts `size` elements from `first` on.
using piece_sort = function_ref<void(std::size_t first, std::size_t size)>;

struct merge_cut_recipe {
    static constexpr const char* name = "merge_cut";

    const trace& precedes;

    graph_list graphs() const { return {&precedes}; }

    tile_shape describe(source& code, const target& /*goal*/) const {
        function_writer(code, precedes).write("precedes");
        code.include(kernels::sort_merge_cut);
        return {1, 1};
    }
};

class piecewise_sort {
public:
    /// `less` is the order that `sort_piece` sorts in.
    KILN_DETAIL_COLD piecewise_sort(call& run, const sort_job& job, piece_sort sort_piece, binary_hook less)
        : run_(run),
          job_(job),
          sort_piece_(sort_piece),
          cut_(run.scratch(sizeof(cl_ulong))),
          precedes_([&](trace& record) {
              const index_expr i = index_parameter(record);
              const index_expr j = index_parameter(record);
              const symbol first = job.keys.load(i);
              record.returns(less(first, job.keys.load(j)), raw_type(1));
          }) {}

    KILN_DETAIL_COLD void sort() {
        const std::size_t count = job_.count;
        piece_ = update_each_piece(run_, count, sort_piece_);
        for (std::size_t length = piece_; length < count; length *= 2) {
            for (std::size_t first = 0; first + length < count; first += 2 * length)
                merge(first, length, std::min(length, count - first - length));
        }
    }

private:
    // NOLINTNEXTLINE(misc-no-recursion): each level halves the size
    KILN_DETAIL_COLD void merge(std::size_t first, std::size_t a_size, std::size_t b_size) {
        if (a_size == 0 || b_size == 0) return;
        if (a_size + b_size <= piece_ && try_to_sort(first, a_size + b_size)) return;
        const std::size_t outputs = divide_up(a_size + b_size, 2 * piece_) * piece_;
        const std::size_t from_a = find_cut(first, a_size, b_size, outputs);
        const std::size_t from_b = outputs - from_a;
        for (const any_range* column : {&job_.keys, &job_.values})
            rotate(run_, *column, first + from_a, a_size - from_a, from_b);
        merge(first, from_a, from_b);
        merge(first + outputs, a_size - from_a, b_size - from_b);
    }

    /// If memory has become scarcer, the pieces become smaller than this one.
    KILN_DETAIL_COLD bool try_to_sort(std::size_t first, std::size_t size) {
        if (try_at_once(run_, [&] { sort_piece_(first, size); })) return true;
        piece_ = size / 2;
        if (piece_ < least_piece) throw cut_short();
        return false;
    }

    KILN_DETAIL_COLD std::size_t find_cut(std::size_t first, std::size_t a_size, std::size_t b_size,
                                          std::size_t outputs) {
        run_.launch(run_.prepare(merge_cut_recipe{precedes_}, job_.count), "find_cut", 1, precedes_, index{first},
                    index{a_size}, index{b_size}, index{outputs}, cut_);
        cl_ulong cut = 0;
        run_.read(cut_, &cut, sizeof(cut));
        return static_cast<std::size_t>(cut);
    }

    call& run_;
    const sort_job& job_;
    piece_sort sort_piece_;
    cl_mem cut_;
    trace precedes_;
    std::size_t piece_ = 0;
};

/// For a `sort` that throws out_of_memory unless there is scratch for all that it is given.
inline void sort_within_memory(call& run, const sort_job& job, function_ref<void(const sort_job&)> sort,
                               binary_hook less) {
    if (try_at_once(run, [&] { sort(job); })) return;
    const auto sort_piece = [&](std::size_t first, std::size_t size) { sort(job.part(first, size)); };
    piecewise_sort(run, job, sort_piece, less).sort();
}

}  // namespace kiln::detail
