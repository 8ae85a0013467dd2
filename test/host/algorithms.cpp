// Each algorithm gives the standard library's result for host ranges, wherever it runs.
#include <kiln/kiln.hpp>

#include "host/places.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

using namespace support;

namespace {

constexpr std::size_t size = 1000;
const auto is_odd = [](auto x) { return (x & 1) != 0; };
const auto triple = [](auto x) { return 3 * x; };

/// Two inputs, the same in order, and two outputs. A call and its model each get their own.
struct arrays {
    ints a = ints_below(50, size), b = ints_below(50, size, 2), sorted_a = a, sorted_b = b;
    ints out = ints(2 * size, -1), other = out;

    arrays() {
        std::sort(sorted_a.begin(), sorted_a.end());
        std::sort(sorted_b.begin(), sorted_b.end());
    }

    /// A position becomes a number that also tells its array.
    std::ptrdiff_t number(ints::iterator position) const {
        std::ptrdiff_t start = 0;
        for (const ints* each : {&a, &b, &sorted_a, &sorted_b, &out, &other}) {
            const int* const address = kiln::detail::address_of(position);
            if (!std::less<>()(address, each->data()) && !std::less<>()(each->data() + each->size(), address))
                return start + (address - each->data());
            start += 10000;
        }
        return -1;
    }
    std::ptrdiff_t number(std::pair<ints::iterator, ints::iterator> ends) const {
        return 100000 * number(ends.first) + number(ends.second);
    }
    static std::ptrdiff_t number(std::ptrdiff_t value) { return value; }

    bool operator==(const arrays& x) const {
        return a == x.a && b == x.b && sorted_a == x.sorted_a && sorted_b == x.sorted_b && out == x.out &&
               other == x.other;
    }
};

using model = std::function<std::ptrdiff_t(arrays&)>;

void compare(const char* name, const std::function<std::ptrdiff_t(arrays&, const kiln::execution&)>& call,
             const model& expect) {
    arrays expected;
    const std::ptrdiff_t result = expect(expected);
    everywhere([&](const kiln::execution& where) {
        arrays found;
        BOOST_TEST(call(found, where) == result, name << " returns another result");
        BOOST_TEST((found == expected), name << " writes other elements");
    });
}

/// The offsets of some segments, of which one is empty, and which leave out both ends.
const ints offsets{3, 10, 10, 700, 990};

void for_each_segment(const std::function<void(int, int)>& visit) {
    for (std::size_t i = 1; i < offsets.size(); ++i) visit(offsets[i - 1], offsets[i]);
}

/// The runs of equal numbers in sorted_a.
void for_each_run(const arrays& x, const std::function<void(int, int)>& visit) {
    for (auto first = x.sorted_a.begin(); first != x.sorted_a.end();) {
        const auto last = std::upper_bound(first, x.sorted_a.end(), *first);
        visit(static_cast<int>(first - x.sorted_a.begin()), static_cast<int>(last - x.sorted_a.begin()));
        first = last;
    }
}

ints stable_indices(const ints& keys) {
    ints indices(keys.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::stable_sort(indices.begin(), indices.end(), [&](int i, int j) { return keys.begin()[i] < keys.begin()[j]; });
    return indices;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and blocks
#define ALL(array) x.array.begin(), x.array.end()
#define AT(array, index) (x.array.begin() + (index))
#define NUMBER(...) static_cast<std::ptrdiff_t>(x.number(__VA_ARGS__))
/// The call's result is compared with that which the block returns.
#define AS_MODEL(call, ...)                                                          \
    compare(                                                                         \
        #call, [](arrays& x, const kiln::execution& where) { return NUMBER(call); }, \
        [](arrays & x) -> std::ptrdiff_t __VA_ARGS__)
#define AS_STD(name, ...) AS_MODEL(kiln::name(__VA_ARGS__, where), { return NUMBER(std::name(__VA_ARGS__)); })
#define AS_STD_VOID(name, ...)                      \
    AS_MODEL((kiln::name(__VA_ARGS__, where), 0), { \
        std::name(__VA_ARGS__);                     \
        return 0;                                   \
    })
// NOLINTEND(bugprone-macro-parentheses)

BOOST_AUTO_TEST_SUITE(host_algorithms)

BOOST_AUTO_TEST_CASE(element_by_element) {
    AS_STD_VOID(fill, ALL(a), 7);
    AS_STD_VOID(replace, ALL(a), 7, 70);
    AS_STD_VOID(for_each, ALL(a), [](auto& each) { each *= 3; });
    AS_STD(replace_copy, ALL(a), AT(out, 1), 7, 70);
    AS_STD(transform, ALL(a), AT(out, 1), triple);
    AS_STD(transform, ALL(a), AT(b, 0), AT(b, 0), std::minus<>());
    AS_STD(adjacent_difference, ALL(a), AT(a, 0));
    AS_STD(swap_ranges, ALL(a), AT(b, 0));
    AS_MODEL((kiln::generate(ALL(a), triple, where), 0), {
        for (int i = 0; i < int{size}; ++i) *AT(a, i) = 3 * i;
        return 0;
    });
}

BOOST_AUTO_TEST_CASE(moves) {
    AS_STD(rotate, AT(a, 0), AT(a, 300), x.a.end());
    AS_STD(rotate_copy, AT(a, 0), AT(a, 300), x.a.end(), AT(out, 0));
    AS_STD(next_permutation, ALL(a));
    AS_STD(prev_permutation, ALL(sorted_a));
    AS_MODEL((kiln::gather(ALL(a), AT(b, 0), AT(out, 0), where), 0), {
        std::transform(ALL(a), AT(out, 0), [&](int i) { return *AT(b, i); });
        return 0;
    });
    // Equal indices come with equal values.
    AS_MODEL((kiln::scatter(ALL(a), AT(a, 0), AT(out, 2), where), 0), {
        for (const int i : x.a) *AT(out, 2 + i) = i;
        return 0;
    });
    AS_MODEL((kiln::scatter_if(ALL(a), AT(a, 0), AT(a, 0), AT(out, 0), is_odd, where), 0), {
        for (const int i : x.a) *AT(out, i) = is_odd(i) ? i : -1;
        return 0;
    });
}

BOOST_AUTO_TEST_CASE(totals) {
    AS_STD(accumulate, ALL(a), 5);
    AS_STD(inner_product, ALL(a), AT(b, 0), 5);
    AS_STD(inclusive_scan, ALL(a), AT(out, 1));
    AS_STD(exclusive_scan, ALL(a), AT(a, 0), 5);
    AS_STD(min_element, ALL(a));
    AS_STD(max_element, ALL(a));
    AS_STD(minmax_element, ALL(a));
    AS_MODEL(static_cast<int>(kiln::count(ALL(a), 7, where)), { return std::count(ALL(a), 7); });
    AS_MODEL((kiln::reduce(ALL(a), AT(out, 0), where), 0), {
        x.out[0] = std::accumulate(ALL(a), 0);
        return 0;
    });
    AS_MODEL((kiln::transform_reduce(ALL(a), AT(out, 0), triple, std::plus<>(), where), 0), {
        x.out[0] = 3 * std::accumulate(ALL(a), 0);
        return 0;
    });
    AS_MODEL((kiln::transform_reduce(ALL(a), AT(b, 0), AT(out, 0), std::multiplies<>(), std::plus<>(), where), 0), {
        x.out[0] = std::inner_product(ALL(a), AT(b, 0), 0);
        return 0;
    });
}

BOOST_AUTO_TEST_CASE(runs_and_segments) {
    AS_MODEL(kiln::inclusive_scan_by_key(ALL(sorted_a), AT(b, 0), AT(out, 0), where), {
        for_each_run(x, [&](int i, int j) { std::partial_sum(AT(b, i), AT(b, j), AT(out, i)); });
        return NUMBER(AT(out, size));
    });
    AS_MODEL(kiln::reduce_by_key(ALL(sorted_a), AT(b, 0), AT(out, 0), AT(other, 0), where), {
        int runs = 0;
        for_each_run(x, [&](int i, int j) { *AT(other, runs++) = std::accumulate(AT(b, i), AT(b, j), 0); });
        return NUMBER(std::pair(std::unique_copy(ALL(sorted_a), AT(out, 0)), AT(other, runs)));
    });
    AS_MODEL(kiln::run_length_encode(ALL(sorted_a), AT(out, 0), AT(other, 0), where), {
        int runs = 0;
        for_each_run(x, [&](int i, int j) { *AT(other, runs++) = j - i; });
        return NUMBER(std::pair(std::unique_copy(ALL(sorted_a), AT(out, 0)), AT(other, runs)));
    });
    AS_MODEL(kiln::segmented_reduce(ALL(a), offsets.begin(), offsets.end(), AT(out, 0), 5, where), {
        auto end = AT(out, 0);
        for_each_segment([&](int i, int j) { *end++ = std::accumulate(AT(a, i), AT(a, j), 5); });
        return NUMBER(end);
    });
    AS_MODEL(kiln::segmented_exclusive_scan(ALL(a), offsets.begin(), offsets.end(), AT(out, 0), 5, where), {
        for_each_segment([&](int i, int j) { std::exclusive_scan(AT(a, i), AT(a, j), AT(out, i), 5); });
        return NUMBER(AT(out, size));
    });
}

BOOST_AUTO_TEST_CASE(histograms) {
    AS_MODEL((kiln::histogram(ALL(a), AT(out, 0), AT(out, 40), where), 0), {
        for (int i = 0; i < 40; ++i) *AT(out, i) = static_cast<int>(std::count(ALL(a), i));
        return 0;
    });
    AS_MODEL((kiln::histogram_even(ALL(a), 3, 45, AT(out, 0), AT(out, 5), where), 0), {
        std::fill_n(AT(out, 0), 5, 0);
        for (const int each : x.a) {
            if (each >= 3 && each < 45) ++*AT(out, (each - 3) * 5 / 42);
        }
        return 0;
    });
    AS_MODEL((kiln::histogram_by_key(ALL(a), AT(b, 0), AT(out, 0), AT(out, 50), where), 0), {
        std::fill_n(AT(out, 0), 50, 0);
        for (std::size_t i = 0; i < size; ++i) *AT(out, x.a[i]) += x.b[i];
        return 0;
    });
}

BOOST_AUTO_TEST_CASE(selections) {
    AS_STD(copy_if, ALL(a), AT(out, 1), is_odd);
    AS_STD(remove, ALL(a), 7);
    AS_STD(unique, ALL(sorted_a));
    AS_STD(unique_copy, ALL(sorted_a), AT(out, 0));
    AS_STD(stable_partition, ALL(a), is_odd);
    AS_STD(partition_copy, ALL(a), AT(out, 0), AT(other, 0), is_odd);
    AS_MODEL(kiln::transform_if(ALL(a), AT(out, 0), triple, is_odd, where), {
        return NUMBER(std::transform(AT(out, 0), std::copy_if(ALL(a), AT(out, 0), is_odd), AT(out, 0), triple));
    });
}

BOOST_AUTO_TEST_CASE(searches) {
    AS_STD(find, ALL(a), 7);
    AS_STD(find_if_not, ALL(a), is_odd);
    AS_STD(all_of, ALL(a), is_odd);
    AS_STD(is_partitioned, ALL(a), is_odd);
    AS_STD(is_sorted, ALL(sorted_a));
    AS_STD(adjacent_find, ALL(a));
    AS_STD(equal, ALL(a), ALL(a));
    AS_STD(mismatch, ALL(sorted_a), AT(sorted_b, 0));
    AS_STD(lexicographical_compare, ALL(a), ALL(b));
    AS_STD(search, ALL(a), AT(a, 500), AT(a, 502));
    AS_STD(find_end, ALL(a), AT(a, 0), AT(a, 0));
    AS_STD(search_n, ALL(sorted_a), 3, 7);
}

BOOST_AUTO_TEST_CASE(sorted_ranges) {
    AS_STD(lower_bound, ALL(sorted_a), 7);
    AS_STD(equal_range, ALL(sorted_a), 7);
    AS_STD(binary_search, ALL(sorted_a), 7);
    AS_STD(partition_point, ALL(sorted_a), [](auto each) { return each < 7; });
    AS_STD(merge, ALL(sorted_a), ALL(sorted_b), AT(out, 0));
    AS_STD(set_union, ALL(sorted_a), ALL(sorted_b), AT(out, 0));
    AS_STD(set_intersection, AT(a, 0), AT(a, 0), ALL(sorted_b), AT(out, 0));
    AS_STD(set_difference, ALL(sorted_a), ALL(sorted_b), AT(out, 0));
    AS_STD(set_symmetric_difference, ALL(sorted_a), ALL(sorted_b), AT(out, 0));
    AS_STD(includes, ALL(sorted_a), AT(sorted_a, 5), AT(sorted_a, 50));
    AS_MODEL(kiln::upper_bound(ALL(sorted_a), ALL(b), AT(b, 0), where), {
        for (int& each : x.b) each = static_cast<int>(std::upper_bound(ALL(sorted_a), each) - AT(sorted_a, 0));
        return NUMBER(x.b.end());
    });
    AS_MODEL((std::copy(ALL(sorted_b), std::copy(ALL(sorted_a), AT(out, 0))),
              kiln::inplace_merge(AT(out, 0), AT(out, size), x.out.end(), where), 0),
             {
                 std::merge(ALL(sorted_a), ALL(sorted_b), AT(out, 0));
                 return 0;
             });
}

BOOST_AUTO_TEST_CASE(ranks) {
    AS_STD(is_permutation, ALL(a), AT(sorted_a, 0));
    AS_STD(is_permutation, ALL(a), AT(sorted_b, 0));
    AS_MODEL(kiln::argsort(ALL(a), AT(out, 0), where), {
        const ints indices = stable_indices(x.a);
        return NUMBER(std::copy(indices.begin(), indices.end(), AT(out, 0)));
    });
    AS_MODEL(kiln::top_k(ALL(a), 300, AT(out, 0), where),
             { return NUMBER(std::copy_n(AT(sorted_a, 0), 300, AT(out, 0))); });
    AS_MODEL(kiln::top_k_by_key(ALL(a), AT(b, 0), 300, AT(out, 0), AT(other, 0), where), {
        const ints indices = stable_indices(x.a);
        std::transform(indices.begin(), indices.begin() + 300, AT(other, 0), [&](int i) { return *AT(b, i); });
        return NUMBER(std::pair(std::copy_n(AT(sorted_a, 0), 300, AT(out, 0)), AT(other, 300)));
    });
    // Sorting each side leaves the whole sorted only if the element is in its place.
    AS_MODEL((kiln::nth_element(AT(a, 0), AT(a, 300), x.a.end(), where), std::sort(AT(a, 0), AT(a, 300)),
              std::sort(AT(a, 301), x.a.end()), 0),
             {
                 x.a = x.sorted_a;
                 return 0;
             });
    AS_MODEL((kiln::shuffle(ALL(a), 5, where), 0), {
        const guarded<int> on_device(x.a);
        kiln::shuffle(on_device.begin(), on_device.end(), 5, queue());
        x.a = on_device.to_host();
        return 0;
    });
}

BOOST_AUTO_TEST_CASE(expansions) {
    ints expected, found;
    for_each_segment([&](int i, int j) {
        for (int rank = 0; rank < j - i; ++rank) expected.push_back(rank);
    });
    kiln::expand(offsets, [&](int /*segment*/, int rank) { found.push_back(rank); });
    BOOST_TEST(found == expected);
    const guarded<int> ranks{ints(expected.size())};
    const guarded<int> starts(offsets);
    const auto write = [out = kiln::span(ranks), at = kiln::view(starts)](auto segment, auto rank) {
        out[at[segment] + rank - 3] = rank;
    };
    kiln::expand(offsets, write, queue());
    BOOST_TEST(ranks.holds(expected));
}

BOOST_AUTO_TEST_SUITE_END()

#undef ALL
#undef AT
#undef NUMBER
#undef AS_MODEL
#undef AS_STD
#undef AS_STD_VOID
