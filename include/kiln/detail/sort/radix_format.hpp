// What the radix sorts have in common: their arguments, their prelude, and on a GPU the fit of a tile to local memory.
#pragma once

#include <kiln/detail/group/sub_group.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/sort/job.hpp>
#include <kiln/detail/sort/tuning.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>

namespace kiln::detail {

inline constexpr std::size_t radix = 256;

/// Each sort samples other places, so no input is unlucky every time.
inline cl_uint next_seed() {
    static std::atomic<cl_uint> sorts{0};
    return sorts.fetch_add(1, std::memory_order_relaxed) * 0x10001;
}

/// What decides the source of a radix sort. The recipe of each derives from it.
struct radix_format {
    const radix_key& sort_key;
    std::size_t value_bytes;
    bool is_argsort = false;  // Only the sort from the top has this form.

    recipe_key key() const { return {sort_key.bits, sort_key.digits, sort_key.kind, value_bytes, is_argsort}; }
    std::size_t item_bytes() const { return sort_key.bytes + value_bytes; }
    bool has_origins() const { return value_bytes != 0 || sort_key.kind == key_kind::derived; }

    /// Writes what kernels/sort/columns.cl asks for.
    KILN_DETAIL_COLD void describe_columns(source& code, std::size_t least_bits_bytes) const {
        write_function(code, "key", sort_key.bits);
        code.alias("sort_key_t", raw_type(sort_key.bytes));
        code.alias("bits_t", raw_type((std::max)(bits_bytes(sort_key.digits), least_bits_bytes)));
        code.alias("value_word_t", raw_type(word_bytes(value_bytes)));
        code.define("KEY_DIGITS", sort_key.digits);
        code.define("VALUE_WORDS", word_count(value_bytes));
    }

    /// Returns the largest shape up to `wish` for which kernels/sort/tile.cl leaves `other_bytes` of local memory.
    tile_shape fit_tile(const target& target, tile_shape wish, std::size_t other_bytes) const {
        const std::size_t staged_value = word_count(value_bytes) == 1 ? value_bytes : 0;
        return fit_ranked_tile(target, wish, (std::max)(sort_key.bytes, staged_value) + (has_origins() ? 2 : 0),
                               other_bytes);
    }

    /// Does the same for any tile that takes `staged_bytes` for each item, beside the counters of
    /// kernels/group/rank.cl.
    KILN_DETAIL_NOINLINE static tile_shape fit_ranked_tile(const target& target, tile_shape wish,
                                                           std::size_t staged_bytes, std::size_t other_bytes) {
        const std::size_t width = ranking_sub_groups(target, power_of_two_within(target.max_group_size)).size;
        const auto fixed_bytes = [&](std::size_t group_size) {
            return divide_up(group_size, width) * radix * 4 + other_bytes + 96 +
                   group_scan_bytes(ranking_sub_groups(target, group_size), group_size, target.index_bytes);
        };
        // pocl 3.1 goes wrong on groups in which some work-items own no digit.
        const std::size_t largest = target.device.breaks_optimised_barriers ? radix : wish.group_size;
        std::size_t group_size =
            power_of_two_within(target.group_size((std::max)((std::min)(wish.group_size, largest), width)));
        // Groups shrink until the counters leave the items a fair share.
        const std::size_t local_bytes =
            (std::min)(target.device.local_bytes, target.tuning.get<gpu_sort_tuning>().most_local_bytes);
        while (group_size > width && fixed_bytes(group_size) + 3 * group_size * staged_bytes > local_bytes)
            group_size /= 2;
        // The staging area has room for one more work-item's items, and two beyond those.
        if (group_size < 16 || fixed_bytes(group_size) + (group_size + 3) * staged_bytes > local_bytes)
            target.lacks("work-groups of 16, or the local memory to sort elements of this size on a GPU");
        const std::size_t room = (local_bytes - fixed_bytes(group_size)) / staged_bytes - 2;
        return {group_size, (std::min)(wish.items_per_thread, room / (group_size + 1))};
    }

    /// Writes what kernels/group/rank.cl asks for, and the columns. Its scans count in numbers of `count_bytes`.
    KILN_DETAIL_COLD void describe_ranking(source& code, const target& target, tile_shape shape,
                                           std::size_t count_bytes) const {
        describe_columns(code, 4);
        describe_sub_groups(code, ranking_sub_groups(target, shape.group_size));
        target.protect_barriers(code);
        code.alias("value_t", raw_type(count_bytes));
    }

    /// Does the same for kernels/sort/tile.cl.
    KILN_DETAIL_COLD void describe_tile(source& code, const target& target, tile_shape shape,
                                        std::size_t count_bytes) const {
        describe_ranking(code, target, shape, count_bytes);
        code.define("IS_ARGSORT", is_argsort ? 1 : 0);
        code.define("HAS_ORIGINS", has_origins() ? 1 : 0);
        code.define("KEY_IS_FLOAT", !has_origins() && sort_key.kind == key_kind::floating ? 1 : 0);
        code.define("RANK_BY_ATOMICS", target.tuning.get<gpu_sort_tuning>().ranks_by_atomics);
    }

private:
    static sub_group_support ranking_sub_groups(const target& target, std::size_t group_size) {
        return sub_groups_for(target, group_size, target.tuning.get<gpu_sort_tuning>().logical_width);
    }
};

/// A sort that gives up writes the `request` to the first word of `verdict`. This is REQUEST_PARAMETERS in
/// kernels/sort/one_sweep.cl.
struct fallback_request {
    cl_mem verdict = nullptr;
    cl_uint request = 0;

    void for_each_argument(argument_setter& set) const {
        set(verdict);
        set(request);
    }
};

/// A sort calls this after the launch that decides whether it gives up. If it does, the host then enqueues its other,
/// idle launches while the fallback is already running.
using fallback_hook = function_ref<void(fallback_request)>;

/// One side of a sort, as COLUMN_PARAMETERS in kernels/sort/columns.cl. The offsets count elements.
struct columns {
    position keys, values;

    void for_each_argument(argument_setter& set) const {
        set(keys);
        set(values);
    }
};

/// As a kernel's argument, this is JOB_PARAMETERS in kernels/sort/columns.cl.
struct radix_job : radix_format {
    columns data, spare;
    item_count count;
    position source{};  // An argsort reads its keys from here, and those of `data` are scratch.

    KILN_DETAIL_NOINLINE void for_each_argument(argument_setter& set) const {
        set(sort_key.bits);
        set(data);
        set(spare);
        set(count);
    }

    std::size_t largest_index() const {
        return (std::max)((std::max)(data.keys.offset, source.offset) + count.most,
                          (data.values.offset + count.most) * word_count(value_bytes));
    }

    radix_job for_first_level() const {
        radix_job first = *this;
        if (is_argsort) first.data.keys = source;
        return first;
    }

    /// An argsort that gives up has copied its keys to the spare side, and numbered the values.
    radix_job for_fallback() const {
        radix_job rest = *this;
        if (std::exchange(rest.is_argsort, false)) std::swap(rest.data.keys, rest.spare.keys);
        return rest;
    }

    program& prepare(device_call& call, const any_recipe& recipe) const {
        return call.prepare(recipe, count, largest_index());
    }

    KILN_DETAIL_NOINLINE void borrow_spare(device_call& call) {
        if (spare.keys.buffer != nullptr) return;
        const bool values_are_larger = value_bytes > sort_key.bytes;
        if (values_are_larger) spare.values.buffer = call.scratch(count.most * value_bytes);
        spare.keys.buffer = call.scratch(count.most * sort_key.bytes);
        if (!values_are_larger) spare.values.buffer = call.scratch(count.most * value_bytes);
    }
};

}  // namespace kiln::detail
