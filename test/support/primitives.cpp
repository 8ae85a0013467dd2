#include "support/primitives.hpp"

#include <algorithm>
#include <random>

namespace support {
namespace {

void check_each(std::vector<std::size_t> sizes, std::size_t random_sizes, std::size_t largest,
                const std::function<void(std::size_t, std::size_t)>& check) {
    std::mt19937 random(static_cast<unsigned>(sizes.size()));
    for (std::size_t i = 0; i < random_sizes; ++i) sizes.push_back(random() % (largest >> (2 * i % 8)) + 1);
    for (const std::size_t size : sizes) {
        const std::size_t offset = random() % 9;
        BOOST_TEST_CONTEXT(size << " elements at offset " << offset) { check(size, offset); }
    }
}

/// More than this takes several chunks of several tiles, or all cores. A large GPU gets there only in test/long.
std::size_t many(const kiln::detail::target& target) {
    if (target.device.kind == kiln::detail::device_kind::cpu)
        return 2 * target.tuning.get<chunk_tuning>().cpu_least_items;
    const std::size_t chunks = target.device.compute_units * target.tuning.get<scan_tuning>().chunks_per_unit;
    return std::min<std::size_t>(chunks * target.tuning.get<scan_tuning>().tile.size(), 1 << 19);
}

}  // namespace

void for_each_edge(const std::function<void(std::size_t, std::size_t)>& check) {
    const kiln::detail::target target = target_of(queue());
    std::vector<std::size_t> edges{many(target), target.tuning.get<scan_tuning>().tile.size(),
                                   target.tuning.get<scan_tuning>().tile.group_size};
    if (!is_emulated()) {
        const std::size_t row_of_pairs = target.tuning.get<scan_tuning>().tile.items_per_thread / 2 | 1;
        edges.insert(edges.end(),
                     {target.tuning.get<map_tuning>().tile.size(), target.tuning.get<reduce_tuning>().tile.size(),
                      target.tuning.get<merge_tuning>().tile.size(), 128,
                      target.tuning.get<scan_tuning>().tile.group_size * row_of_pairs,
                      2 * target.tuning.get<scan_tuning>().tile.size(),
                      target.tuning.get<scan_tuning>().compact_tile.size() + 1});
    }
    std::vector<std::size_t> sizes = sizes_around(edges);
    sizes.push_back(2 * many(target) + 77);
    check_each(sizes, is_emulated() ? 1 : 4, many(target), check);
}

void for_some_sizes(const std::function<void(std::size_t, std::size_t)>& check) {
    const std::size_t largest = many(target_of(queue()));
    check_each({0, 1, largest + 1001}, 3, largest, check);
}

std::vector<std::uint32_t> run_numbers(std::size_t size) {
    std::vector<std::uint32_t> numbers = random_bits<std::uint32_t>(size);
    std::uint32_t run = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const bool is_in_long_run = i * 8 / size % 4 == 2;
        if (!is_in_long_run && numbers[i] % 3 == 0) ++run;
        numbers[i] = run;
    }
    return numbers;
}

std::vector<std::uint32_t> affine_maps(std::size_t size) {
    std::vector<std::uint32_t> maps = random_bits<std::uint32_t>(size, 5);
    for (std::uint32_t& each : maps) each |= 1;
    return maps;
}

std::vector<five_maps> fives_of_affine_maps(std::size_t size) {
    const std::vector<std::uint32_t> maps = affine_maps(5 * size);
    std::vector<five_maps> fives(size);
    for (std::size_t i = 0; i < size; ++i) std::copy_n(&maps[5 * i], 5, fives[i].begin());
    return fives;
}

}  // namespace support
