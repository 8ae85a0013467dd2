// Tests every call but the sorts.
#include "harness/random.hpp"
#include "mpi/world.hpp"
#include "support/ball_oracle.hpp"
#include "support/point_families.hpp"

#include <kiln/kiln.hpp>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <numeric>

namespace {

using support::guarded;
using support::queue;
using world::deal;
using world::share_of;

constexpr std::array<std::size_t, 4> sizes{0, 1, 5, 3001};

/// A number stands for the map x -> high half * x + low half. Composing those is associative, but does not commute.
const auto compose = [](auto f, auto g) {
    return ((f >> 16U) * (g >> 16U)) << 16U | (((g >> 16U) * (f & 0xffffU) + g) & 0xffffU);
};

std::vector<std::uint32_t> maps(std::size_t count) {
    return world::generate(count, [](std::size_t i) { return perf::uniform<std::uint32_t>(i) | 0x10000U; });
}

void for_each_deal(const std::function<void(std::size_t count, deal)>& check) {
    for (const std::size_t count : sizes) {
        for (const deal how : world::deals) check(count, how);
    }
}

template <class T, std::size_t Dimension>
void check_same_on_all_ranks(const kiln::ball<T, Dimension>& found) {
    std::vector<kiln::ball<T, Dimension>> first{found};
    MPI_Bcast(first.data(), sizeof(found), MPI_BYTE, 0, MPI_COMM_WORLD);
    BOOST_TEST(world::same_bits(first, {found}));
}

/// The oracle wants a certificate, which comes from the call on one device.
template <class T, std::size_t Dimension>
void check_ball(const kiln::ball<T, Dimension>& found, const std::vector<std::array<T, Dimension>>& points) {
    check_same_on_all_ranks(found);
    if (world::rank() != 0) return;
    kiln::certified_ball<T, Dimension> proof{};
    kiln::miniball<Dimension>(points.begin(), points.end(), points.size(), &proof, kiln::on_host);
    std::vector<support::exact_point> exact;
    for (const auto& each : points) exact.emplace_back(each.begin(), each.end());
    const support::claimed_ball claim{{found.center.begin(), found.center.end()},
                                      found.radius,
                                      proof.lower_bound,
                                      {proof.support.begin(), proof.support.begin() + proof.support_count},
                                      std::numeric_limits<T>::epsilon(),
                                      std::numeric_limits<T>::denorm_min()};
    BOOST_TEST(support::find_fault(claim, exact) == "");
}

template <class T, std::size_t Dimension>
void check_point_families(std::initializer_list<double> scales) {
    std::mt19937 random(1);
    std::size_t turn = 0;
    for (const std::string& family : support::point_families()) {
        for (const double scale : scales) {
            BOOST_TEST_INFO_SCOPE(family << " times " << scale);
            const std::size_t count = std::array<std::size_t, 3>{2, 7, 500}[++turn % 3];
            const auto flat =
                support::make_point_set(family, Dimension, count, std::numeric_limits<T>::epsilon(), random);
            std::vector<std::array<T, Dimension>> points(count);
            for (std::size_t i = 0; i < flat.size(); ++i)
                points[i / Dimension][i % Dimension] = static_cast<T>(flat[i] * scale);
            const guarded<std::array<T, Dimension>> own(share_of(points, turn % 2 == 0 ? deal::even : deal::uneven));
            check_ball(kiln::mpi::miniball<Dimension>(own.begin(), own.end(), MPI_COMM_WORLD, queue()), points);
        }
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(calls)

BOOST_AUTO_TEST_CASE(reverse) {
    const world::short_messages chunks(1000);
    for_each_deal([](std::size_t count, deal how) {
        const world::separate_memory buffered(world::rank() % 2 == 1);
        const auto input = maps(count);
        world::check_in_both_places(input, {input.rbegin(), input.rend()}, how, [](auto first, auto last) {
            kiln::mpi::reverse(first, last, MPI_COMM_WORLD, queue());
        });
    });
}

BOOST_AUTO_TEST_CASE(sequence) {
    for_each_deal([](std::size_t count, deal how) {
        std::vector<float> floats(count);
        kiln::sequence(floats.begin(), floats.end(), 0.3F, 0.1F, kiln::on_host);
        world::check_in_both_places(std::vector<float>(count), floats, how, [](auto first, auto last) {
            kiln::mpi::sequence(first, last, 0.3F, 0.1F, MPI_COMM_WORLD, queue());
        });
        const auto bytes = world::generate(count, [](std::size_t i) { return static_cast<std::uint8_t>(i); });
        world::check_in_both_places(std::vector<std::uint8_t>(count, 9), bytes, how, [](auto first, auto last) {
            kiln::mpi::sequence(first, last, MPI_COMM_WORLD, queue());
        });
    });
}

BOOST_AUTO_TEST_CASE(scans_and_totals_that_do_not_commute) {
    constexpr std::uint32_t init = 0x30005;
    for_each_deal([&](std::size_t count, deal how) {
        const auto input = maps(count);
        auto inclusive = input, exclusive = input;
        std::partial_sum(input.begin(), input.end(), inclusive.begin(), compose);
        std::exclusive_scan(input.begin(), input.end(), exclusive.begin(), init, compose);

        world::check_in_both_places(input, inclusive, how, [](auto first, auto last) {
            BOOST_TEST((kiln::mpi::inclusive_scan(first, last, first, compose, MPI_COMM_WORLD, queue()) == last));
        });
        world::check_in_both_places(input, exclusive, how, [&](auto first, auto last) {
            kiln::mpi::exclusive_scan(first, last, first, init, compose, MPI_COMM_WORLD, queue());
        });
        world::check_in_both_places(input, input, how, [&](auto first, auto last) {
            std::uint32_t total = 77;
            const guarded<std::uint32_t> on_device({total});
            kiln::mpi::reduce(first, last, &total, compose, MPI_COMM_WORLD, queue());
            kiln::mpi::reduce(first, last, on_device.begin(), compose, MPI_COMM_WORLD, queue());
            BOOST_TEST(total == (count == 0 ? 77 : inclusive.back()));
            BOOST_TEST(on_device.holds({total}));
        });
    });
}

BOOST_AUTO_TEST_CASE(sums_take_the_wider_type_of_their_output) {
    const auto input = maps(3001);
    std::vector<std::uint64_t> expected(input.size());
    std::exclusive_scan(input.begin(), input.end(), expected.begin(), std::uint64_t{0});
    const guarded<std::uint32_t> own(share_of(input, deal::uneven));
    const guarded<std::uint64_t> sums(std::vector<std::uint64_t>(own.to_host().size()));
    kiln::mpi::exclusive_scan(own.begin(), own.end(), sums.begin(), MPI_COMM_WORLD, queue());
    BOOST_TEST(sums.holds(share_of(expected, deal::uneven)));
}

/// The shares' totals are far beyond a float's digits, and cancel.
BOOST_AUTO_TEST_CASE(integers_are_not_rounded_between_ranks) {
    constexpr std::int64_t large = std::int64_t{1} << 62;
    const auto input = world::generate(64, [](std::size_t i) { return i < 32 ? large + 1 : -large; });
    const guarded<std::int64_t> own(share_of(input, deal::even));
    float total = 0;
    kiln::mpi::reduce(own.begin(), own.end(), &total, MPI_COMM_WORLD, queue());
    BOOST_TEST(total == 32.F);
}

BOOST_AUTO_TEST_CASE(balls_of_hard_sets) {
    check_point_families<float, 3>({1, 0x1p-100});
    check_point_families<double, 5>({0x1p600});
}

BOOST_AUTO_TEST_CASE(balls_of_other_formats_and_of_bad_sets) {
    using point = std::array<float, 3>;
    auto points = world::generate(100, [](std::size_t i) {
        return point{perf::uniform<float>(3 * i), perf::uniform<float>(3 * i + 1), perf::uniform<float>(3 * i + 2)};
    });
    const auto of_host = [](const auto& own) {
        return kiln::mpi::miniball<3>(own.begin(), own.end(), MPI_COMM_WORLD, queue());
    };
    std::vector<float> flat;
    std::vector<boost::compute::float4_> padded;
    for (const point& each : share_of(points, deal::uneven)) {
        flat.insert(flat.end(), each.begin(), each.end());
        padded.emplace_back(each[0], each[1], each[2], 1e9F);
    }
    check_ball(of_host(flat), points);
    check_ball(of_host(padded), points);

    BOOST_TEST(of_host(std::vector<point>()).radius == -1.F);
    BOOST_TEST(of_host(std::vector<point>(3, {1, 2, 3})).radius == 0.F);
    for (const float bad : {std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN()}) {
        points[70][1] = bad;
        BOOST_TEST(std::isnan(of_host(share_of(points, deal::even)).radius));
    }
}

/// Each half sorts by itself, while a receive of the user's, for any message at all, waits on the same communicator.
BOOST_AUTO_TEST_CASE(the_users_communicator_is_left_alone) {
    MPI_Comm half = MPI_COMM_NULL;
    int rank = 0, size = 0, message = 0;
    MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(world::rank() % 2), 0, &half);
    MPI_Comm_rank(half, &rank);
    MPI_Comm_size(half, &size);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&message, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);
    int key = size - rank;
    kiln::mpi::sort(&key, &key + 1, half, kiln::on_host);
    BOOST_TEST(key == rank + 1);
    const int own_message = 42;
    MPI_Send(&own_message, 1, MPI_INT, rank, 0, half);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    BOOST_TEST(message == own_message);
    MPI_Comm_free(&half);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(devices)

BOOST_AUTO_TEST_CASE(ranks_take_turns_among_those_that_see_the_same) {
    const auto devices = kiln::detail::mpi::candidate_devices();
    std::vector<std::string> messages;
    kiln::options options;
    options.log = [&](kiln::log_level /*level*/, std::string_view message) { messages.emplace_back(message); };
    kiln::set_options(options);
    const auto check_choice = [&](std::size_t turn) {
        const std::size_t number = turn % devices.size();
        BOOST_TEST(kiln::mpi::queue_for(MPI_COMM_WORLD).get_device().id() == devices[number].id());
        const std::string start = "rank " + std::to_string(world::rank()) + " uses device " + std::to_string(number);
        BOOST_TEST((!messages.empty() && messages.back().rfind(start, 0) == 0));
    };
    check_choice(world::rank());
    // The driver has started, and so goes on listing all its devices.
    setenv("GPU_DEVICE_ORDINAL", world::rank() % 2 == 0 ? "0,1" : "2,3", 1);
    check_choice(world::rank() / 2);
    unsetenv("GPU_DEVICE_ORDINAL");
    kiln::set_options({});
    if (std::getenv("POCL_DEVICES") != nullptr && devices[0].platform().name() == "Portable Computing Language")
        BOOST_TEST(devices.size() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()

/// This prints the table of docs/mpi.md, and runs only if it is named. Each figure is the greatest of any rank.
BOOST_AUTO_TEST_CASE(traffic_table, *boost::unit_test::disabled()) {
    constexpr std::size_t share = 1 << 20;
    const auto key = [](std::size_t i) { return perf::uniform<float>(world::rank() * 3 * share + i); };
    const auto row = [&](const char* name, std::size_t count, const auto& call) {
        const guarded<float> data(world::generate(count, key));
        const world::traffic sent = world::traffic_during([&] { call(data.begin(), data.end()); });
        std::array<std::uint64_t, 4> most{sent.collectives, sent.collective_bytes, sent.messages, sent.message_bytes};
        MPI_Allreduce(MPI_IN_PLACE, most.data(), 4, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
        BOOST_TEST(sent.message_bytes <= sizeof(float) * share);
        if (world::rank() != 0) return;
        std::printf("| %s |", name);
        for (const std::uint64_t figure : most) std::printf(" %s |", std::to_string(figure).c_str());
        std::printf("\n");
    };
    MPI_Comm comm = MPI_COMM_WORLD;
    float total = 0;
    row("sort", share, [&](auto first, auto last) { kiln::mpi::sort(first, last, comm, queue()); });
    row("reverse", share, [&](auto first, auto last) { kiln::mpi::reverse(first, last, comm, queue()); });
    row("sequence", share, [&](auto first, auto last) { kiln::mpi::sequence(first, last, comm, queue()); });
    row("scans", share, [&](auto first, auto last) { kiln::mpi::inclusive_scan(first, last, first, comm, queue()); });
    row("reduce", share, [&](auto first, auto last) { kiln::mpi::reduce(first, last, &total, comm, queue()); });
    row("miniball", 3 * share, [&](auto first, auto last) { kiln::mpi::miniball<3>(first, last, comm, queue()); });
}
