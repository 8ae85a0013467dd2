// A result is right if it is in order and holds the same items as the input. The second is tested by a sum of 64-bit
// hashes, which ignores order, always notices one changed key, and saves sorting on the host.
#include "harness/random.hpp"
#include "problems/problems.hpp"

#include <cstring>
#include <limits>
#include <stdexcept>

namespace perf {
namespace {

template <class T>
std::uint64_t hash(T key) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &key, sizeof(key));
    return scramble(bits);
}

template <class T>
std::uint64_t hash_keys(const arrays& data) {
    return parallel_sum(data[0].count, [keys = data[0].begin<T>()](std::size_t i) { return hash(keys[i]); });
}

template <class T>
std::uint64_t hash_pairs(const arrays& data) {
    const T* const keys = data[0].begin<T>();
    const auto* const values = data[1].begin<sort_value>();
    return parallel_sum(data[0].count, [=](std::size_t i) { return scramble(hash(keys[i]) + values[i]); });
}

template <class T>
std::string find_disorder(const arrays& result) {
    return count_faults(result[0].count, "keys are out of order",
                        [keys = result[0].begin<T>()](std::size_t i) { return i > 0 && keys[i] < keys[i - 1]; });
}

/// Each value is its pair's index in the input, so a stable sort leaves the values of equal keys rising.
template <class T>
std::string find_instability(const arrays& result) {
    const T* const keys = result[0].begin<T>();
    const auto* const values = result[1].begin<sort_value>();
    return count_faults(result[0].count, "pairs passed one with an equal key",
                        [=](std::size_t i) { return i > 0 && keys[i] == keys[i - 1] && values[i] < values[i - 1]; });
}

/// Uniform, but one key in 16 repeats an earlier one. Wide keys would otherwise hardly ever test stability.
template <class T>
T key_with_repeats(std::size_t i) {
    return uniform<T>(i % 16 == 1 ? i / 2 : i);
}

template <class T>
problem make_keys(const workload& load) {
    problem made{load, {}, {}};
    made.initial.push_back(make_array(load.offset, load.size, [](std::size_t i) { return uniform<T>(i); }));
    made.find_fault = [expected = hash_keys<T>(made.initial)](const arrays& /*initial*/, const arrays& result) {
        return hash_keys<T>(result) == expected ? find_disorder<T>(result) : "keys were lost or changed";
    };
    return made;
}

template <class T>
problem make_pairs(const workload& load) {
    problem made{load, {}, {}};
    made.initial.push_back(make_array(load.offset, load.size, [](std::size_t i) { return key_with_repeats<T>(i); }));
    made.initial.push_back(
        make_array(load.offset, load.size, [](std::size_t i) { return static_cast<sort_value>(i); }));
    made.find_fault = [expected = hash_pairs<T>(made.initial)](const arrays& /*initial*/, const arrays& result) {
        if (hash_pairs<T>(result) != expected) return std::string("pairs were lost or changed");
        const std::string disorder = find_disorder<T>(result);
        return disorder.empty() ? find_instability<T>(result) : disorder;
    };
    return made;
}

}  // namespace

problem sort_problem(const workload& load) {
    return with_type(load.type, [&load](auto zero) { return make_keys<decltype(zero)>(load); });
}

problem sort_by_key_problem(const workload& load) {
    if (load.size > std::size_t{std::numeric_limits<sort_value>::max()} + 1) {
        throw std::length_error("32-bit values can number at most 2^32 pairs");
    }
    return with_type(load.type, [&load](auto zero) { return make_pairs<decltype(zero)>(load); });
}

}  // namespace perf
