// radix_sort, which picks between the sort for CPUs and the four for GPUs.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/kernels/sort.hpp>
#include <kiln/detail/language/ordered_key.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/runtime/pieces.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/sort/cpu.hpp>
#include <kiln/detail/sort/index_order.hpp>
#include <kiln/detail/sort/job.hpp>
#include <kiln/detail/sort/one_sweep.hpp>
#include <kiln/detail/sort/short_sorts.hpp>
#include <kiln/detail/sort/top_first.hpp>

#include <algorithm>

namespace kiln::detail {

/// The fast sorts take a driver twice to ten times as long to build as their stand-in, which is more than hundreds of
/// calls win back. So a program's first sort of a kind does without them, unless they are in the disk cache.
inline bool puts_off_build(device_call& call, const gpu_sort_tuning& tuned, const radix_job& job,
                           const any_recipe& recipe) {
    return tuned.puts_off_long_builds != 0 && can_sweep(call.device(), job) &&
           call.is_new_build(recipe, job.count, job.largest_index());
}

/// Returns whether the stand-in has done the job, in place of the sort that needs `recipe`.
inline bool try_stand_in(device_call& call, const gpu_sort_tuning& tuned, radix_job& job, const any_recipe& recipe) {
    if (!puts_off_build(call, tuned, job, recipe)) return false;
    one_sweep_sort(call, job, stand_in_for(call, tuned, job)).enqueue();
    return true;
}

/// Runs a sort, and one sweep if that gives up. Both take their scratch before either runs.
template <class Sort>
void sort_with_fallback(device_call& call, radix_job& job, const Sort& sort) {
    if (!sort.may_give_up) return sort.enqueue([](fallback_request /*never made*/) {});
    radix_job rest = job.for_fallback();
    const one_sweep_sort fallback(call, rest, fallback_for(call, rest));
    sort.enqueue([&](fallback_request wanted) { fallback.enqueue(wanted); });
}

inline void sort_from_the_top(device_call& call, radix_job& job) {
    sort_with_fallback(call, job, top_first_sort(call, job, can_sweep(call.device(), job)));
}

inline void sort_on_gpu(device_call& call, const gpu_sort_tuning& tuned, radix_job& job) {
    if (try_sort_few_tiles(call, tuned, job)) return;
    const bool needs_fallback = can_sweep(call.device(), job) && job.sort_key.is_long();
    if (const auto recipe = choose_splitters(call, tuned, job, needs_fallback)) {
        if (try_stand_in(call, tuned, job, *recipe)) return;
        program& built = job.prepare(call, *recipe);
        if (fits_splitters(tuned, job, built.shape))
            return sort_with_fallback(call, job, splitter_sort(call, job, *recipe, built));
    }
    if (sweeps_faster(call.device(), tuned, job)) {
        const one_sweep_recipe recipe{job};
        if (!try_stand_in(call, tuned, job, recipe)) one_sweep_sort(call, job, recipe).enqueue();
    } else if (!try_stand_in(call, tuned, job, top_first_recipe{job})) {
        sort_from_the_top(call, job);
    }
}

KILN_DETAIL_DEFINE void radix_sort(device_call& call, const radix_key& key, const device_memory& keys,
                                   const device_memory& values, const item_count& count) {
    if (count.most < 2) return;
    const columns data{position_of(keys), position_of(values)};
    radix_job job{{key, values.element_bytes}, data, {}, count};
    const device_profile& device = call.device();
    if (device.kind == device_kind::cpu) return sort_on_cpu(call, job);
    sort_on_gpu(call, call.tuning().get<gpu_sort_tuning>(), job);
}

KILN_DETAIL_DEFINE bool try_radix_argsort(device_call& call, const radix_key& key, const device_memory& keys,
                                          const device_memory& indices, const item_count& count) {
    const auto& tuned = call.tuning().get<gpu_sort_tuning>();
    if (call.device().kind == device_kind::cpu || count.most <= tuned.most_splitter_keys) return false;
    radix_job job{{key, indices.element_bytes, true}, {{}, position_of(indices)}, {}, count, position_of(keys)};
    // Only a split makes the indices, and keys that fit a tile get none.
    if (count.is_limited() || count.most <= top_first_recipe{job}.fit(call.target_for(job.largest_index())).size())
        return false;
    if (!key.bits.captured.empty() || sweeps_faster(call.device(), tuned, job)) return false;
    if (puts_off_build(call, tuned, job, top_first_recipe{job})) return false;
    return try_at_once(call, [&] {
        job.data.keys.buffer = call.scratch(count.most * key.bytes);
        sort_from_the_top(call, job);
    });
}

/// Sorts `items` by keys that are worked out once, into scratch. A key of more than 8 bytes takes a stable sort for
/// each 8, from the least significant.
inline void sort_by_computed_keys(device_call& call, const device_memory& items, const item_count& count,
                                  std::size_t key_bytes, unary_hook key) {
    for (std::size_t done = 0; done < key_bytes; done += 8) {
        const device_call::scratch_scope scope(call);
        const std::size_t digits = std::min<std::size_t>(key_bytes - done, 8);
        const device_memory words = call.scratch_elements(count.most, bits_bytes(digits));
        run_each_index(call, count,
                       [&](const index_expr& i) { store_bytes(words, i, key(load_bytes(items, i)).at(done)); });
        radix_sort(call, {words.element_bytes, digits, [](symbol word) { return word; }}, words, items, count);
    }
}

KILN_DETAIL_DEFINE void radix_sort_ranges(device_call& call, const sort_job& job, std::size_t key_bytes,
                                          unary_hook key) {
    if (job.count.most < 2) return;
    // The passes can work out the key themselves if it needs nothing but an element that is small enough to rank.
    constexpr std::size_t max_ranked_bytes = 16;
    if (key_bytes <= 8 && job.keys.bytes <= max_ranked_bytes) {
        const radix_key own_key(job.keys.bytes, key_bytes, key);
        if (own_key.bits.captured.empty()) {
            const plain_copy keys(call, job.keys, job.count);
            const plain_copy values(call, job.values, job.count);
            radix_sort(call, own_key, keys.memory(), values.memory(), job.count);
            keys.write_back();
            values.write_back();
            return;
        }
    }
    // For a few elements, a merge sort builds one program where the rest of this builds up to seven.
    constexpr std::size_t few_elements = 256;
    if (job.count.most <= few_elements) {
        return merge_sort_ranges(call, job, [&](symbol a, symbol b) {
            const symbol first = key(a);
            return ordered_key_less(first, key(b), key_bytes);
        });
    }
    const any_range records = side_by_side(job.keys, job.values);
    if (records.bytes <= 8) {
        const plain_copy items(call, records, job.count);
        sort_by_computed_keys(call, items.memory(), job.count, key_bytes, key);
        items.write_back();
    } else {
        const index_order order(call, job.count);
        sort_by_computed_keys(call, order.memory(), job.count, key_bytes,
                              [&](symbol item) { return key(job.keys.load(order.index_in(item))); });
        order.apply_to(records);
    }
}

}  // namespace kiln::detail
