#pragma once

#include <kiln/atomic.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/search/subsequence.hpp>
#include <kiln/statements.hpp>
#include <kiln/view.hpp>

#include <array>

namespace kiln::detail {

/// The places count from the side that is wanted, so that the best is the least.
template <class Index>
void find_pattern_by(device_call& call, const pattern_job& job, const any_range& result) {
    const std::uint64_t size = job.pattern_size;
    const item_count places = job.text_size.after(job.pattern_size - 1);
    const device_memory memory = call.scratch_elements(1, sizeof(Index));
    const array_view<Index, true> best(memory, 1, false);
    const auto start_of = [&](const index_expr& place) {
        return job.wants_last ? places.value() - next_index(place) : place;
    };
    store_count(call, plain_range(memory), places);
    run_each_index(call, places, [&](const index_expr& place) {
        const index_expr start = start_of(place);
        index_expr k = first_index();
        kiln::while_([&] { return expr<bool>(job.are_equal(start + k, k)); },
                     [&] {
                         ++k;
                         kiln::if_(k == size || k % constant<32U> == constant<0U>, [&] {
                             kiln::if_(kiln::atomic_load(best[constant<0>]) < place, kiln::break_);
                             kiln::if_(k == size, [&] {
                                 kiln::atomic_min(best[constant<0>], place);
                                 kiln::break_();
                             });
                         });
                     });
    });
    run_once(call, [&] {
        const index_expr place = convert<std::uint64_t>(best[constant<0>]);
        const expr<bool> is_found = place < places.value();
        const index_expr start = start_of(place);
        result.store(first_index(), symbol_of(kiln::select(is_found, start, job.text_size.value())));
    });
}

KILN_DETAIL_DEFINE void find_pattern(device_call& call, const pattern_job& job, const any_range& result) {
    call.refuse_with(any_driver_fault, "a search for a pattern");
    if (job.text_size.most < UINT32_MAX) return find_pattern_by<std::uint32_t>(call, job, result);
    find_pattern_by<std::uint64_t>(call, job, result);
}

/// A value tells of a stretch where its first and its last mismatch are, and where its first long enough run between
/// two mismatches begins. Each is kept as the index after the mismatch, so that 0 can stand for none.
template <class Index>
void find_run_by(device_call& call, const item_count& count, load_hook matches, std::size_t length,
                 const any_range& result) {
    using stretch = std::array<Index, 3>;
    const auto either = [](const expr<Index>& wanted, const expr<Index>& other) {
        return formula<Index>("$0 != 0 ? $0 : $1", wanted, other);
    };
    const auto join = [&](symbol left, symbol right) {
        const expr<stretch> a(left), b(right);
        const auto between =
            formula<Index>("$1 > $0 && $1 - $0 > $2 ? $0 : 0", a[1], b[0], lift(static_cast<Index>(length)));
        return symbol_of(compose<stretch>(either(a[0], b[0]), either(b[1], a[1]), either(a[2], either(between, b[2]))));
    };
    const auto mismatch_before = [](const index_expr& end) {
        return symbol_of(compose<stretch>(end, end, constant<0>));
    };
    const auto load = [&](const index_expr& i) {
        return mismatch_before(formula<std::uint64_t>("$0 ? 0 : $1 + 1", expr<bool>(matches(i)), i));
    };
    const auto finish = [&](symbol all) {
        const expr<stretch> closed(join(all, mismatch_before(next_index(count.value()))));
        const expr<Index> start = either(closed[2], convert<Index>(count.value()));
        result.store(first_index(),
                     symbol_of(convert<std::uint64_t>(kiln::select(closed[0] > length, constant<0U>, start))));
    };
    run_reduce(call, count, load, {sizeof(stretch), join, false}, finish,
               [&] { result.store(first_index(), symbol_of(first_index())); });
}

KILN_DETAIL_DEFINE void find_run(device_call& call, const item_count& count, load_hook matches, std::size_t length,
                                 const any_range& result) {
    if (length > count.most) return store_count(call, result, count);
    if (call.index_bytes(count.most) == 4) return find_run_by<std::uint32_t>(call, count, matches, length, result);
    find_run_by<std::uint64_t>(call, count, matches, length, result);
}

}  // namespace kiln::detail
