#include "harness/distribution.hpp"
#include "mpi/world.hpp"
#include "support/driver.hpp"

#include <kiln/kiln.hpp>

#include <algorithm>
#include <deque>
#include <limits>
#include <numeric>

namespace {

struct track {
    std::uint32_t type, number;
    std::array<std::uint32_t, 8> payload;  // This makes it too large for the merge engine's tiles.
};

}  // namespace

KILN_STRUCT(track, type, number, payload)

namespace {

using support::guarded;
using support::queue;
using world::deal;
using world::share_of;
using numbers = std::vector<std::uint32_t>;

const auto sort_ascending = [](auto first, auto last) { kiln::mpi::sort(first, last, MPI_COMM_WORLD, queue()); };

numbers keys_of(perf::distribution kind, std::size_t count) {
    return world::generate(count, [&](std::size_t i) { return perf::distributed_key<std::uint32_t>(kind, i, count); });
}

template <class T, class Order = std::less<>>
std::vector<T> sorted(std::vector<T> all, const Order& order = {}) {
    std::stable_sort(all.begin(), all.end(), order);
    return all;
}

/// Returns the index from which a stable sort takes each key.
numbers origins_of(const numbers& keys) {
    const numbers indices = world::generate(keys.size(), [](std::size_t i) { return static_cast<std::uint32_t>(i); });
    return sorted(indices, [&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; });
}

template <class T, class Order>
void check_order(const std::vector<T>& input, const Order& order) {
    const std::vector<T> expected = sorted(input, order);
    for (const deal how : {deal::even, deal::uneven}) {
        world::check_in_both_places(input, expected, how, [&](auto first, auto last) {
            kiln::mpi::sort(first, last, order, MPI_COMM_WORLD, queue());
        });
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sort)

BOOST_AUTO_TEST_CASE(few_keys_and_empty_shares) {
    for (const std::size_t count : {0U, 1U, 2U, 7U, 257U, 1000U}) {
        const numbers keys = keys_of(perf::distribution::uniform, count);
        for (const deal how : world::deals) world::check_in_both_places(keys, sorted(keys), how, sort_ascending);
    }
}

/// The values are the keys' indices, and so show whether the sort is stable.
BOOST_AUTO_TEST_CASE(hard_distributions) {
    constexpr std::size_t count = 9001;
    for (std::size_t kind = 0; kind < perf::distribution_names.size(); ++kind) {
        BOOST_TEST_INFO_SCOPE(perf::distribution_names[kind]);
        const world::separate_memory buffered(kind % 3 == 0);
        const deal how = kind % 2 == 0 ? deal::even : deal::uneven;
        const numbers keys = keys_of(static_cast<perf::distribution>(kind), count), origins = origins_of(keys);
        const numbers expected = sorted(keys);
        world::check_in_both_places(keys, expected, how, sort_ascending);

        numbers host_keys = share_of(keys, how), host_values = share_of(sorted(origins), how);
        const guarded<std::uint32_t> device_keys(host_keys), device_values(host_values, 5);
        kiln::mpi::sort_by_key(device_keys.begin(), device_keys.end(), device_values.begin(), MPI_COMM_WORLD, queue());
        BOOST_TEST(device_keys.holds(share_of(expected, how)));
        BOOST_TEST(device_values.holds(share_of(origins, how)));
        kiln::mpi::sort_by_key(host_keys.begin(), host_keys.end(), host_values.begin(), MPI_COMM_WORLD, queue());
        BOOST_TEST((host_keys == share_of(expected, how) && host_values == share_of(origins, how)));
    }
}

BOOST_AUTO_TEST_CASE(floats_keep_their_one_order_and_their_bits) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const std::vector<float> input = world::generate(2000, [&](std::size_t i) {
        return std::array{nan, -nan, 0.F, -0.F, perf::uniform<float>(i)}[perf::scramble(i) % 5];
    });
    const auto expected = sorted(input, [](float a, float b) { return std::isnan(a) ? !std::isnan(b) : a > b; });
    world::check_in_both_places(input, expected, deal::uneven, [](auto first, auto last) {
        kiln::mpi::sort(first, last, std::greater<>(), MPI_COMM_WORLD, queue());
    });
}

BOOST_AUTO_TEST_CASE(structs_by_a_key_are_stable) {
    const std::vector<track> tracks = world::generate(1500, [](std::size_t i) {
        const auto number = static_cast<std::uint32_t>(i);
        return track{perf::uniform<std::uint32_t>(i) % 7, number, {number, 1, 2, 3, 4, 5, 6, ~number}};
    });
    check_order(tracks, kiln::by([](auto each) { return kiln::descending(each.type); }));
}

BOOST_AUTO_TEST_CASE(a_comparator_is_stable) {
    check_order(keys_of(perf::distribution::uniform, 3000), [](auto a, auto b) { return a % 10U > b % 10U; });
}

/// The order is ascending or descending, by the parity of the rank or of a hash.
BOOST_AUTO_TEST_CASE(an_order_that_contradicts_itself_loses_nothing) {
    const numbers keys = keys_of(perf::distribution::uniform, 3000);
    for (const bool by_rank : {true, false}) {
        numbers own = share_of(keys, deal::even);
        const auto order = [by_rank, rank = world::rank()](std::uint32_t a, std::uint32_t b) {
            return (by_rank ? rank : perf::scramble(rank + a / 1000000)) % 2 == 0 ? a < b : a > b;
        };
        kiln::mpi::sort(own.begin(), own.end(), order, MPI_COMM_WORLD, kiln::on_host);
        BOOST_TEST((sorted(world::join(own)) == sorted(keys)));
    }
}

BOOST_AUTO_TEST_CASE(ranks_may_differ_in_place_and_kind_of_range) {
    const numbers keys = keys_of(perf::distribution::distinct16, 2000);
    const numbers own = share_of(keys, deal::even), expected = share_of(sorted(keys), deal::even);
    if (world::rank() % 2 == 0) {
        const guarded<std::uint32_t> data(own);
        sort_ascending(std::make_reverse_iterator(data.end()), std::make_reverse_iterator(data.begin()));
        BOOST_TEST(data.holds({expected.rbegin(), expected.rend()}));
    } else {
        std::deque<std::uint32_t> data(own.begin(), own.end());
        sort_ascending(data.begin(), data.end());
        BOOST_TEST(std::equal(data.begin(), data.end(), expected.begin(), expected.end()));
    }
}

BOOST_AUTO_TEST_CASE(a_limit_shortens_a_share) {
    const numbers keys = keys_of(perf::distribution::uniform, 900);
    numbers own = share_of(keys, deal::uneven), expected = share_of(sorted(keys), deal::uneven);
    const guarded<std::uint32_t> count({static_cast<std::uint32_t>(own.size())});
    for (numbers* each : {&own, &expected}) each->insert(each->end(), {9, 8, 7});
    const guarded<std::uint32_t> data(own);
    kiln::mpi::sort(data.begin(), data.end(), MPI_COMM_WORLD, kiln::on(queue()).limit(count.begin()));
    BOOST_TEST(data.holds(expected));
}

BOOST_AUTO_TEST_CASE(an_out_of_order_queue_and_events) {
    const numbers keys = keys_of(perf::distribution::uniform, 5000);
    const guarded<std::uint32_t> data(share_of(keys, deal::uneven));
    const boost::compute::command_queue loose(queue().get_context(), queue().get_device(),
                                              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    boost::compute::event is_sorted, is_reversed;
    kiln::mpi::sort(data.begin(), data.end(), MPI_COMM_WORLD, kiln::on(loose).signal(is_sorted));
    kiln::mpi::reverse(data.begin(), data.end(), MPI_COMM_WORLD, kiln::on(loose).after(is_sorted).signal(is_reversed));
    is_reversed.wait();
    BOOST_TEST(data.holds(share_of(sorted(keys, std::greater<>()), deal::uneven)));
}

BOOST_AUTO_TEST_CASE(each_element_is_sent_once_in_short_messages) {
    constexpr std::size_t count = 4000;
    for (const auto kind : {perf::distribution::uniform, perf::distribution::equal, perf::distribution::reversed}) {
        const numbers keys = keys_of(kind, count), origins = share_of(origins_of(keys), deal::uneven);
        const std::size_t start = world::start_of(world::rank(), count, deal::uneven);
        const auto stays = [&](std::size_t origin) { return origin >= start && origin < start + origins.size(); };
        const auto leaving =
            origins.size() - static_cast<std::size_t>(std::count_if(origins.begin(), origins.end(), stays));

        const world::short_messages chunks(103);
        const world::separate_memory buffered(kind == perf::distribution::uniform || world::rank() % 2 == 0);
        world::check_in_both_places(keys, sorted(keys), deal::uneven, [&](auto first, auto last) {
            const world::traffic sent = world::traffic_during([&] { sort_ascending(first, last); });
            BOOST_TEST(sent.message_bytes == 4 * leaving);
            BOOST_TEST(sent.longest_message <= 100U);
        });
    }
}

/// It has a context of its own, so that all scratch is new. Equal keys are what defeats a sample sort.
BOOST_AUTO_TEST_CASE(scratch_and_collectives_stay_small) {
    constexpr std::size_t share = 1 << 18;
    const auto own_queue = kiln::mpi::queue_for(MPI_COMM_WORLD);
    std::size_t allocated = 0;
    const auto add_up = [&](std::string_view function, std::size_t bytes) {
        allocated += function == "clCreateBuffer" ? bytes : 0;
        return CL_SUCCESS;
    };
    for (const bool are_equal : {true, false}) {
        const auto key = [&](std::size_t i) {
            return are_equal ? 7 : perf::uniform<std::uint32_t>(world::rank() * share + i);
        };
        const guarded<std::uint32_t> data(world::generate(share, key), 0, own_queue);
        const world::traffic sent = world::traffic_during([&] {
            support::with_driver_hook(add_up,
                                      [&] { kiln::mpi::sort(data.begin(), data.end(), MPI_COMM_WORLD, own_queue); });
        });
        const numbers result = data.to_host();
        BOOST_TEST(std::is_sorted(result.begin(), result.end()));
        BOOST_TEST(sent.collectives <= 48U);
        BOOST_TEST(sent.collective_bytes <= 16000 * world::size());
    }
    BOOST_TEST(allocated <= 4 * share * 215 / 100);
    kiln::cache::release(own_queue.get_context());
}

BOOST_AUTO_TEST_SUITE_END()
