// A result is right if each segment is in order and holds the same items as in the input. The second is tested by a sum
// of 64-bit hashes, which ignores order, always notices one changed key, and saves sorting on the host.
#include "harness/distribution.hpp"
#include "problems/problems.hpp"
#include "problems/segments.hpp"

#include <limits>
#include <stdexcept>
#include <utility>

namespace perf {
namespace {

enum class items : std::uint8_t { keys, pairs };

/// Returns null if there are only keys.
const sort_value* values_of(const arrays& data, items kind) {
    return kind == items::pairs ? data[1].begin<sort_value>() : nullptr;
}

template <class T>
std::uint64_t hash_items(const arrays& data, items kind, const segment_map& segments) {
    const T* const keys = data[0].begin<T>();
    const sort_value* const values = values_of(data, kind);
    return parallel_sum(data[0].count, [&](std::size_t i) {
        const std::uint64_t value = values == nullptr ? 0 : values[i];
        return scramble(scramble(bits_of(keys[i])) + (segments.start(i) << 32) + value);
    });
}

/// Each value is its pair's index in the input, so a stable sort leaves the values of equal keys rising.
template <class T>
std::string find_disorder(const arrays& result, items kind, const segment_map& segments) {
    const T* const keys = result[0].begin<T>();
    const sort_value* const values = values_of(result, kind);
    std::string fault = count_faults(result[0].count, "keys are out of order",
                                     [&](std::size_t i) { return i > segments.start(i) && keys[i] < keys[i - 1]; });
    if (!fault.empty() || values == nullptr) return fault;
    return count_faults(result[0].count, "pairs passed one with an equal key", [&](std::size_t i) {
        return i > segments.start(i) && keys[i] == keys[i - 1] && values[i] < values[i - 1];
    });
}

/// Among uniform pairs, one key in 16 repeats an earlier one. Wide keys would otherwise hardly ever test stability.
template <class T>
array make_keys(const workload& load, items kind) {
    const bool repeats = kind == items::pairs && load.keys == distribution::uniform;
    return make_array(load.offset, load.size, [&](std::size_t i) {
        return distributed_key<T>(load.keys, repeats && i % 16 == 1 ? i / 2 : i, load.size);
    });
}

template <class T>
problem make_items(const workload& load, items kind, segment_map segments) {
    problem made{load, {}, {}};
    made.initial.push_back(make_keys<T>(load, kind));
    if (kind == items::pairs) {
        made.initial.push_back(
            make_array(load.offset, load.size, [](std::size_t i) { return static_cast<sort_value>(i); }));
    }
    const std::uint64_t expected = hash_items<T>(made.initial, kind, segments);
    made.find_fault = [=, segments = std::move(segments)](const arrays& /*initial*/, const arrays& result) {
        if (hash_items<T>(result, kind, segments) == expected) return find_disorder<T>(result, kind, segments);
        return std::string(kind == items::pairs ? "pairs" : "keys") + " were lost or changed";
    };
    return made;
}

problem make_sort(const workload& load, items kind, segment_map segments = {}) {
    return with_type(load.type, [&](auto zero) { return make_items<decltype(zero)>(load, kind, std::move(segments)); });
}

problem make_segmented_sort(const workload& load, items kind) {
    const std::vector<segment_offset> offsets = segment_offsets(load);
    problem made = make_sort(load, kind, segment_map(offsets));
    made.initial.push_back(make_array(load.offset, offsets.size(), [&](std::size_t i) { return offsets[i]; }));
    made.find_fault = [find_item_fault = std::move(made.find_fault)](const arrays& initial, const arrays& result) {
        return result.back().bytes == initial.back().bytes ? find_item_fault(initial, result) : "changed the offsets";
    };
    return made;
}

}  // namespace

problem sort_problem(const workload& load) { return make_sort(load, items::keys); }

problem sort_by_key_problem(const workload& load) {
    if (load.size > std::size_t{std::numeric_limits<sort_value>::max()} + 1) {
        throw std::length_error("32-bit values can number at most 2^32 pairs");
    }
    return make_sort(load, items::pairs);
}

problem segmented_sort_problem(const workload& load) { return make_segmented_sort(load, items::keys); }

problem segmented_sort_by_key_problem(const workload& load) { return make_segmented_sort(load, items::pairs); }

}  // namespace perf
