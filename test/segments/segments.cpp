// The reduction and the scans of segments, expand and run_length_encode, against loops on the host.
#include <kiln/kiln.hpp>

#include "support/limited.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

using namespace support;
using boost::unit_test::label;

namespace {

/// Empty, short and very long segments, which leave out a few elements at either end.
numbers uneven_offsets(std::size_t size) {
    const auto margin = static_cast<std::uint32_t>(size % 3);
    const numbers runs = run_numbers(size);
    numbers offsets{margin};
    for (std::uint32_t i = margin; i + margin <= size; ++i) {
        if (i == 0 || i == size || runs[i] != runs[i - 1]) offsets.insert(offsets.end(), i % 5 == 0 ? 3 : 1, i);
        if (i == size / 2) offsets.insert(offsets.end(), size / 3, i);
    }
    return offsets;
}

template <class T, class Operator>
void check_totals(const std::vector<T>& input, const numbers& offsets, std::size_t offset, T init, Operator combine) {
    std::vector<T> expected;
    for (std::size_t i = 1; i < offsets.size(); ++i)
        expected.push_back(std::accumulate(input.begin() + offsets[i - 1], input.begin() + offsets[i], init, combine));
    const guarded<T> data(input, offset), totals{std::vector<T>(expected.size())};
    const guarded<std::uint32_t> cuts(offsets);
    BOOST_CHECK(kiln::segmented_reduce(data.begin(), data.end(), cuts.begin(), cuts.end(), totals.begin(), init,
                                       combine, queue()) == totals.end());
    BOOST_TEST(totals.holds(expected));
}

/// Item `rank` of a segment gets 1000 times the segment's number, and its rank.
void expand_into(const guarded<std::uint32_t>& cuts, const guarded<std::uint32_t>& items,
                 const kiln::execution& where) {
    const auto body = [at = kiln::view(cuts), out = kiln::span(items)](auto segment, auto rank) {
        out[at[segment] + rank] += segment * 1000U + rank;
    };
    kiln::expand(cuts.begin(), cuts.end(), body, where);
}

numbers expanded(const numbers& offsets, std::size_t size) {
    numbers items(size);
    for (std::uint32_t segment = 0; segment + 1 < offsets.size(); ++segment)
        std::iota(items.begin() + offsets[segment], items.begin() + offsets[segment + 1], segment * 1000U);
    return items;
}

std::pair<numbers, numbers> runs_of(const numbers& input) {
    numbers values, lengths;
    for (auto run = input.begin(); run != input.end(); run += lengths.back()) {
        values.push_back(*run);
        lengths.push_back(static_cast<std::uint32_t>(std::upper_bound(run, input.end(), *run) - run));
    }
    return {values, lengths};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(segments)

BOOST_AUTO_TEST_CASE(totals_at_every_edge, *label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        check_totals(affine_maps(size), uneven_offsets(size), offset, 0x70003U, compose);
        check_totals(affine_maps(size), {0, static_cast<std::uint32_t>(size)}, offset, 0x70003U, compose);
    });
}

BOOST_AUTO_TEST_CASE(totals_of_an_odd_size) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        check_totals(fives_of_affine_maps(size), uneven_offsets(size), offset, {1, 3, 5, 7, 9}, compose_five);
    });
}

BOOST_AUTO_TEST_CASE(sums_start_from_zero_and_take_the_output_s_type) {
    const guarded<std::uint8_t> data({200, 200, 1, 2, 3});
    const guarded<std::int64_t> cuts({0, 2, 2, 5}), sums({7, 7, 7}), before({7, 7, 7, 7, 7});
    kiln::segmented_reduce(data.begin(), data.end(), cuts.begin(), cuts.end(), sums.begin(), queue());
    BOOST_TEST(sums.holds({400, 0, 6}));
    kiln::segmented_exclusive_scan(data.begin(), data.end(), cuts.begin(), cuts.end(), before.begin(), queue());
    BOOST_TEST(before.holds({0, 200, 0, 1, 3}));
}

BOOST_AUTO_TEST_CASE(scans) {
    for_some_sizes([](std::size_t size, std::size_t offset) {
        const numbers input = affine_maps(size), offsets = uneven_offsets(size);
        numbers inclusive = input, exclusive(size, 77);
        for (std::size_t i = 1; i < offsets.size(); ++i) {
            const auto first = input.begin() + offsets[i - 1], last = input.begin() + offsets[i];
            std::partial_sum(first, last, inclusive.begin() + offsets[i - 1], compose);
            std::exclusive_scan(first, last, exclusive.begin() + offsets[i - 1], 0x70003U, compose);
        }
        const guarded<std::uint32_t> data(input, offset), cuts(offsets), output(numbers(size, 77));
        kiln::segmented_exclusive_scan(data.begin(), data.end(), cuts.begin(), cuts.end(), output.begin(), 0x70003U,
                                       compose, queue());
        BOOST_TEST(output.holds(exclusive));
        kiln::segmented_inclusive_scan(data.begin(), data.end(), cuts.begin(), cuts.end(), data.begin(), compose,
                                       queue());
        BOOST_TEST(data.holds(inclusive));
    });
}

BOOST_AUTO_TEST_CASE(expand_visits_each_item_once_at_every_edge, *label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        const numbers offsets = uneven_offsets(size);
        const guarded<std::uint32_t> cuts(offsets, offset), items{numbers(size)};
        expand_into(cuts, items, queue());
        BOOST_TEST(items.holds(expanded(offsets, size)));
    });
}

BOOST_AUTO_TEST_CASE(bad_offsets_change_nothing_and_are_reported) {
    const numbers blank(100, 77);
    const guarded<std::uint32_t> data(affine_maps(100)), output(blank), falling({0, 60, 50, 100}), beyond({0, 60, 101});
    const auto check_reported = [&] {
        BOOST_CHECK_THROW(kiln::finish(queue()), kiln::invalid_argument);
        BOOST_TEST(output.holds(blank));
    };
    for (const auto* cuts : {&falling, &beyond}) {
        kiln::segmented_reduce(data.begin(), data.end(), cuts->begin(), cuts->end(), output.begin(), 1U, compose,
                               queue());
        check_reported();
        kiln::segmented_inclusive_scan(data.begin(), data.end(), cuts->begin(), cuts->end(), output.begin(), compose,
                                       queue());
        check_reported();
    }
    expand_into(falling, output, queue());
    check_reported();
}

BOOST_AUTO_TEST_CASE(runs_at_every_edge, *label("tiles")) {
    for_each_edge([](std::size_t size, std::size_t offset) {
        const numbers input = run_numbers(size);
        const auto expected = runs_of(input);
        const guarded<std::uint32_t> data(input, offset), values{numbers(expected.first.size())},
            lengths{numbers(expected.first.size())};
        const auto ends = kiln::run_length_encode(data.begin(), data.end(), values.begin(), lengths.begin(), queue());
        BOOST_CHECK(ends == std::pair(values.end(), lengths.end()));
        BOOST_TEST(values.holds(expected.first));
        BOOST_TEST(lengths.holds(expected.second));
    });
}

BOOST_AUTO_TEST_CASE(a_run_s_length_must_fit_its_type) {
    const guarded<std::uint32_t> data(written_over(numbers(300, 1), numbers(44, 0))), values({7, 7});
    const guarded<std::uint8_t> lengths({7, 7});
    BOOST_CHECK_THROW(kiln::run_length_encode(data.begin(), data.end(), values.begin(), lengths.begin(), queue()),
                      kiln::invalid_argument);
    BOOST_TEST(lengths.holds({7, 7}));
    kiln::run_length_encode(data.begin(), data.end() - 1, values.begin(), lengths.begin(), queue());
    BOOST_TEST(lengths.holds({44, 255}));
}

BOOST_AUTO_TEST_CASE(under_a_limit) {
    for_each_limit(run_numbers, [](limited_input& in) {
        const auto size = static_cast<std::uint32_t>(in.size);
        const guarded<std::uint32_t> cuts({0, size / 2, size}), sums({7, 7}), lengths(in.blank);
        kiln::segmented_reduce(in.data.begin(), in.data.end(), cuts.begin(), cuts.end(), sums.begin(), in.where);
        const auto middle = in.live.begin() + size / 2;
        BOOST_TEST(
            sums.holds({std::accumulate(in.live.begin(), middle, 0U), std::accumulate(middle, in.live.end(), 0U)}));

        const auto expected = runs_of(in.live);
        kiln::run_length_encode(in.data.begin(), in.data.end(), in.output.begin(), lengths.begin(), in.into());
        BOOST_TEST(in.found() == static_cast<std::ptrdiff_t>(expected.first.size()));
        BOOST_TEST(lengths.holds(written_over(in.blank, expected.second)));

        const guarded<std::uint32_t> items{numbers(in.all.back())};
        expand_into(in.data, items, in.where);
        BOOST_TEST(items.holds(expanded(in.live, in.all.back())));
    });
}

BOOST_AUTO_TEST_SUITE_END()
