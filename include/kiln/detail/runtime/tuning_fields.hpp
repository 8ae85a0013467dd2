// The names that a tuning file may set, with their ranges. They are released. The constants themselves, and their
// defaults, stand beside the algorithms that use them.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace kiln::detail {

struct value_range {
    std::size_t least, most;
    bool is_powers_of_two;

    constexpr bool holds(std::size_t value) const {
        return least <= value && value <= most && (!is_powers_of_two || (value & (value - 1)) == 0);
    }
};

constexpr value_range numbers(std::size_t least, std::size_t most) { return {least, most, false}; }
constexpr value_range powers_of_two(std::size_t least, std::size_t most) { return {least, most, true}; }

struct tuning_field {
    const char* name;
    value_range values;
    /// The benchmark of perf/sweep/benchmarks.py on which --tune searches the field, or "" for none. It starts with
    /// "cpu " or "gpu " if only those kernels use the field.
    const char* searched_on;
};

/// Every combination within these ranges must work on every device.
inline constexpr std::array tuning_fields = {
    tuning_field{"map_group_size", powers_of_two(1, 1024), ""},
    tuning_field{"pack_tile.group_size", powers_of_two(1, 1024), "sequence"},
    tuning_field{"pack_tile.items_per_thread", powers_of_two(1, 4096), "sequence"},
    tuning_field{"reverse_uses_local_tile", numbers(0, 1), "reverse"},
    tuning_field{"reverse_tile.group_size", powers_of_two(16, 1024), "gpu reverse"},
    tuning_field{"reverse_tile.items_per_thread", powers_of_two(1, 16), "gpu reverse"},
    tuning_field{"map_tile.group_size", powers_of_two(1, 1024), "gpu transform"},
    tuning_field{"map_tile.items_per_thread", numbers(1, 32), "transform"},
    tuning_field{"search_tile.group_size", powers_of_two(1, 1024), ""},
    tuning_field{"search_tile.items_per_thread", powers_of_two(1, 32), ""},
    tuning_field{"reduce_tile.group_size", powers_of_two(1, 512), "gpu reduce"},
    tuning_field{"reduce_tile.items_per_thread", numbers(1, 32), "gpu reduce"},
    tuning_field{"reduce_stripes_per_unit", numbers(1, 64), "reduce"},
    tuning_field{"scan_tile.group_size", powers_of_two(1, 512), "gpu scan"},
    tuning_field{"scan_tile.items_per_thread", numbers(1, 32), "gpu scan"},
    tuning_field{"scan_registers", numbers(32, 256), ""},
    tuning_field{"compact_tile.group_size", powers_of_two(1, 512), ""},
    tuning_field{"compact_tile.items_per_thread", numbers(1, 48), ""},
    tuning_field{"runs_tile.group_size", powers_of_two(1, 512), ""},
    tuning_field{"runs_tile.items_per_thread", numbers(1, 31), ""},
    tuning_field{"short_scan_tile.group_size", powers_of_two(1, 512), ""},
    tuning_field{"short_scan_tile.items_per_thread", numbers(1, 31), ""},
    tuning_field{"scan_stripes_per_unit", numbers(1, 64), "gpu scan"},
    tuning_field{"cpu_least_stripe", powers_of_two(64, 1 << 24), ""},
    tuning_field{"find_first_window", powers_of_two(1, 1 << 30), ""},
    tuning_field{"sort_single_tile.group_size", powers_of_two(64, 512), "gpu small sort"},
    tuning_field{"sort_single_tile.items_per_thread", numbers(1, 32), "gpu small sort"},
    tuning_field{"sort_merged_tiles", powers_of_two(2, 64), ""},
    tuning_field{"sort_most_merged_tiles", numbers(1, 64), ""},
    tuning_field{"sort_splitter_tile.group_size", powers_of_two(64, 512), ""},
    tuning_field{"sort_splitter_tile.items_per_thread", numbers(4, 48), ""},
    tuning_field{"sort_local_bytes", powers_of_two(1 << 14, 1 << 16), "gpu sort"},
    tuning_field{"sort_ranks_hastily", numbers(0, 1), "gpu sort"},
    tuning_field{"sort_keys_registers", powers_of_two(64, 256), "gpu sort"},
    tuning_field{"sort_pairs_registers", powers_of_two(64, 256), "gpu sort_by_key"},
    tuning_field{"sort_keys.group_size", powers_of_two(64, 256), "gpu sort"},
    tuning_field{"sort_keys.items_per_thread", numbers(4, 48), "gpu sort"},
    tuning_field{"sort_pairs.group_size", powers_of_two(64, 256), "gpu sort_by_key"},
    tuning_field{"sort_pairs.items_per_thread", numbers(4, 48), "gpu sort_by_key"},
    tuning_field{"sort_stripes_per_unit", numbers(1, 64), "gpu sort"},
    tuning_field{"sort_histogram_groups_per_unit", numbers(1, 64), "gpu sort"},
    tuning_field{"cpu_sort_alone_items", powers_of_two(64, 1 << 22), "cpu small sort"},
    tuning_field{"cpu_sort_rounds_items", powers_of_two(1, 1 << 30), ""},
    tuning_field{"cpu_sort_bucket_bytes", powers_of_two(256, 1 << 24), "cpu sort"},
    tuning_field{"cpu_sort_cached_bytes", powers_of_two(256, 1 << 30), ""},
    tuning_field{"cpu_sort_desk_bytes", powers_of_two(64, 1 << 24), "cpu sort_by_key"},
    tuning_field{"cpu_sort_max_bucket_bits", numbers(2, 11), "cpu sort"},
    tuning_field{"merge_tile.group_size", powers_of_two(32, 512), "gpu sort_by_comparator"},
    tuning_field{"merge_tile.items_per_thread", numbers(1, 31), "gpu sort_by_comparator"},
    tuning_field{"short_merge_tile.group_size", powers_of_two(32, 512), "gpu sort_by_comparator"},
    tuning_field{"short_merge_tile.items_per_thread", numbers(1, 31), "gpu sort_by_comparator"},
    tuning_field{"segment_tile.group_size", powers_of_two(32, 512), "gpu segmented_sort"},
    tuning_field{"segment_tile.items_per_thread", numbers(1, 31), "gpu segmented_sort"},
    tuning_field{"segment_groups_per_unit", numbers(1, 64), ""},
    tuning_field{"cpu_merge_least_chunk", powers_of_two(1, 1 << 22), ""},
    tuning_field{"miniball_group_size", powers_of_two(1, 256), "gpu miniball"},
    tuning_field{"miniball_register_bytes", numbers(0, 768), ""},
};

/// Returns the number of the field, or the number of fields if none has that name.
inline std::size_t find_tuning_field(std::string_view name) {
    std::size_t number = 0;
    while (number < tuning_fields.size() && name != tuning_fields[number].name) ++number;
    return number;
}

}  // namespace kiln::detail
