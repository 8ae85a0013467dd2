// A member of `tuning` by its name, with the values that it may take.
#pragma once

#include <cstddef>
#include <cstring>

/// `searched_on` is the benchmark of perf/sweep/benchmarks.py on which --tune searches the field, or "" for none. It
/// starts with "cpu " or "gpu " if only those kernels use the field.
#define KILN_DETAIL_FIELD(member, values, searched_on) \
    tuning_field { #member, offsetof(tuning, member), values, searched_on }

namespace kiln::detail {

struct tuning;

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
    std::size_t offset;  // of a std::size_t
    value_range values;
    const char* searched_on;

    std::size_t get(const tuning& tuned) const {
        std::size_t value = 0;
        std::memcpy(&value, reinterpret_cast<const char*>(&tuned) + offset, sizeof(value));
        return value;
    }

    void set(tuning& tuned, std::size_t value) const {
        std::memcpy(reinterpret_cast<char*>(&tuned) + offset, &value, sizeof(value));
    }
};

}  // namespace kiln::detail
