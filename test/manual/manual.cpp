// The snippets of the manual that no example has. test/programs/manual.cmake checks that they stand here word for word.
#include <kiln/kiln.hpp>

#include "support/device.hpp"

#include <boost/compute/algorithm/reverse.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

struct SlotId {
    std::uint32_t number;
};

// clang-format off
struct Track { std::uint8_t alive; std::int32_t type; double energy; };
KILN_STRUCT(Track, alive, type, energy)
KILN_STRONG_TYPE(SlotId, std::uint32_t)   // its bytes are one uint32; it needs no operators or public members
// clang-format on

struct Hit {
    float energy;
    int cell;
};
KILN_STRUCT(Hit, energy, cell)

namespace {

// clang-format off
template <class Table, class Value>
auto first_not_below(const Table& table, const Value& wanted) {
    kiln::var<int> low = 0, high = static_cast<int>(table.size());
    kiln::while_([&] { return low < high; }, [&] {
        const auto middle = (low + high) / kiln::constant<2>;
        kiln::if_(table[middle] < wanted, [&] { low = middle + 1; }, [&] { high = middle; });
    });
    return low;
}
// clang-format on

struct with_queue {
    boost::compute::command_queue& queue = support::queue();
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(manual, with_queue)

BOOST_AUTO_TEST_CASE(a_lambda, *boost::unit_test::precondition(support::has_fp64)) {
    const kiln::vector<Track> tracks({{0, 2, 1.5}, {1, 7, 0.3}}, queue);
    // clang-format off
    kiln::sort(tracks.begin(), tracks.end(), [](auto a, auto b) { return a.energy < b.energy; }, queue);
    // clang-format on
    std::vector<std::tuple<int, int, double>> found;
    for (const Track& each : tracks.to_host()) found.emplace_back(each.alive, each.type, each.energy);
    BOOST_CHECK((found == decltype(found){{1, 7, 0.3}, {0, 2, 1.5}}));
}

BOOST_AUTO_TEST_CASE(the_kernel_of_the_readme, *boost::unit_test::precondition(support::has_fp64)) {
    const kiln::vector<Track> tracks{{1, 7, 0.25}, {1, 2, 9.0}};
    // clang-format off
    kiln::for_each_index(tracks.size(), [all = kiln::span(tracks)](auto i) {
        all[i].energy *= 0.5;
        kiln::if_(all[i].energy < 0.25, [&] { all[i].alive = 0; });
    });
    // clang-format on
    std::vector<std::tuple<int, int, double>> found;
    for (const Track& each : tracks.to_host()) found.emplace_back(each.alive, each.type, each.energy);
    BOOST_CHECK((found == decltype(found){{0, 7, 0.125}, {1, 2, 4.5}}));
}

BOOST_AUTO_TEST_CASE(a_first_kernel) {
    const kiln::vector<int> numbers({1, 6, 27}, queue), counts(3, queue);
    // clang-format off
    const auto collatz = [in = kiln::view(numbers), out = kiln::span(counts)](auto i) {
        auto x = in[i];
        kiln::var<int> steps = 0;
        kiln::while_([&] { return x > 1; }, [&] {
            kiln::if_(x % 2 == 0, [&] { x /= 2; }, [&] { x = 3 * x + 1; });
            ++steps;
        });
        out[i] = steps;
    };
    kiln::for_each_index(3, collatz, queue);
    // clang-format on
    BOOST_TEST(counts.to_host() == (std::vector{0, 8, 111}));

    kiln::fill(counts.begin(), counts.end(), -1, queue);
    kiln::for_each_index(3, collatz, kiln::on_host(queue));
    const std::string text = kiln::source_of(3, collatz, queue);
    BOOST_TEST(counts.to_host() == (std::vector{0, 8, 111}));
    BOOST_TEST(text.find("while (true)") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_helper_in_two_algorithms) {
    const kiln::vector<float> edges({1, 2, 4}, queue), energies({3, 0.5F, 9}, queue);
    const kiln::vector<int> bins(3, queue);
    // clang-format off
    kiln::transform(energies.begin(), energies.end(), bins.begin(),
                    [table = kiln::view(edges)](auto energy) { return first_not_below(table, energy); }, queue);
    // clang-format on
    BOOST_TEST(bins.to_host() == (std::vector{2, 0, 3}));
}

BOOST_AUTO_TEST_CASE(atomics_and_random_numbers) {
    const kiln::vector<float> energy(std::vector<float>(8), queue);
    const kiln::vector<Hit> hits(1000, queue);
    const kiln::vector<int> hit_count(std::vector{0}, queue);
    const int seed = 1;
    // clang-format off
    const auto shoot = [cells = kiln::span(energy), list = kiln::span(hits), count = kiln::span(hit_count), seed](auto i) {
        kiln::random_stream random(seed, i);
        const auto cell = kiln::cast<int>(8 * random.uniform());
        const auto deposit = random.uniform();
        kiln::atomic_add(cells[cell], deposit);
        kiln::if_(deposit > 0.9F, [&] { list[kiln::atomic_add(count[0], 1)] = kiln::make<Hit>(deposit, cell); });
    };
    kiln::for_each_index(1000, shoot, queue);
    // clang-format on
    std::vector<float> expected(8);
    int large = 0;
    for (int i = 0; i < 1000; ++i) {
        kiln::random_stream random(seed, i);
        const auto cell = static_cast<std::size_t>(8 * random.uniform());
        const float deposit = random.uniform();
        expected[cell] += deposit;
        large += deposit > 0.9F ? 1 : 0;
    }
    BOOST_TEST(energy.to_host() == expected, boost::test_tools::tolerance(1e-4F) << boost::test_tools::per_element());
    BOOST_TEST((hit_count.front() == large && hits.front().energy > 0.9F));
}

BOOST_AUTO_TEST_CASE(a_ball_in_a_lambda) {
    const kiln::vector<std::array<float, 2>> points({{0, 0}, {6, 0}, {0, 8}}, queue);
    const kiln::vector<int> offsets({0, 3}, queue);
    const kiln::vector<float> radii(1, queue);
    // clang-format off
    const auto measure = [all = kiln::view(points), starts = kiln::view(offsets), out = kiln::span(radii)](auto set) {
        const auto first = starts[set];
        out[set] = kiln::enclose<2>(starts[set + 1] - first, [&](auto k) { return all[first + k]; }).radius;
    };
    // clang-format on
    kiln::for_each_index(1, measure, queue);
    BOOST_TEST(radii.front() == 5.F, boost::test_tools::tolerance(1e-5F));
}

BOOST_AUTO_TEST_CASE(moving_over) {
    boost::compute::vector<int> v(std::vector{2, 3, 1}, queue);
    const boost::compute::greater<int> compare;
    boost::compute::sort(v.begin(), v.end(), compare, queue);
    kiln::sort(v.begin(), v.end(), compare, queue);
    const auto contents = [&] {
        std::vector<int> host(3);
        kiln::copy(v.begin(), v.end(), host.begin(), queue);
        return host;
    };
    BOOST_TEST(contents() == (std::vector{3, 2, 1}));

    // Above, Boost.Compute has left Kiln nothing to do.
    boost::compute::reverse(v.begin(), v.begin() + 2, queue);
    kiln::sort(v.begin(), v.end(), compare, queue);
    BOOST_TEST(contents() == (std::vector{3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(places) {
    std::vector<float> v{3, 1, 2};
    kiln::sort(v.begin(), v.end());         // Kiln picks the place
    kiln::sort(v.begin(), v.end(), queue);  // and this is the device, if it picks one
    kiln::sort(v.begin(), v.end(), kiln::on_host);
    kiln::sort(v.begin(), v.end(), kiln::on_device(queue));  // or kiln::on_device, for the default queue
    BOOST_TEST(v == (std::vector<float>{1, 2, 3}));

    // Above, the first call has left the others nothing to do.
    for (const kiln::execution& where :
         {kiln::on(queue), kiln::execution(kiln::on_host), kiln::execution(kiln::on_device(queue))}) {
        v = {3, 1, 2};
        kiln::sort(v.begin(), v.end(), where);
        BOOST_TEST(v == (std::vector<float>{1, 2, 3}));
    }
}

BOOST_AUTO_TEST_CASE(a_comparator_for_several_threads) {
    const std::vector<int> ages{40, 7, 23};
    std::vector<std::size_t> people{0, 1, 2};
    kiln::sort(people, kiln::thread_safe([&](std::size_t a, std::size_t b) { return ages[a] < ages[b]; }));
    BOOST_TEST(people == (std::vector<std::size_t>{1, 2, 0}));
}

BOOST_AUTO_TEST_CASE(the_last_argument) {
    const kiln::vector<int> v({4, 7, 2, 5}, queue), odd({0, 0, 0, 0}, queue), count(1, queue);
    // clang-format off
    const auto is_odd = [](auto x) { return x % 2 == 1; };
    kiln::copy_if(v.begin(), v.end(), odd.begin(), is_odd, kiln::on(queue).into(count.begin()));  // does not wait
    kiln::sort(odd.begin(), odd.end(), kiln::on(queue).limit(count.begin()));                     // nor does this
    kiln::finish(queue);                                                                          // waits
    const int found = kiln::read(count.begin(), queue);
    // clang-format on
    BOOST_TEST(found == 2);
    BOOST_TEST(odd.to_host() == (std::vector{5, 7, 0, 0}));
}

BOOST_AUTO_TEST_CASE(options_in_code) {
    std::vector<std::string> messages;
    // clang-format off
    kiln::options options;
    options.place = kiln::place::host;
    options.log = [&](kiln::log_level, std::string_view message) { messages.emplace_back(message); };
    kiln::set_options(options);
    // clang-format on
    std::vector<int> v{2, 1};
    kiln::sort(v.begin(), v.end());
    kiln::set_options({});
    BOOST_TEST(v == (std::vector{1, 2}));
    BOOST_TEST(messages == std::vector<std::string>{
                               "sort of 2 host elements runs on the host: KILN_PLACE or kiln::options asks for that"});
}

BOOST_AUTO_TEST_CASE(building_ahead) {
    const auto read_the_input = [] { return std::vector<int>(900, 7); };
    // clang-format off
    auto ready = kiln::cache::build_ahead(
        queue,
        [](auto& own) {
            kiln::vector<int> sample(1000, 0, own);
            kiln::sort(sample, own);
        },
        [](auto& own) {
            kiln::vector<int> sample(1000, 0, own);
            kiln::reverse(sample, own);
        });
    const std::vector<int> input = read_the_input();  // meanwhile
    ready.get();
    // clang-format on
    const kiln::vector<int> keys(input, queue);
    const kiln::cache::counters before = kiln::cache::statistics();
    kiln::sort(keys, queue);
    kiln::reverse(keys, queue);
    BOOST_TEST(kiln::cache::statistics().source_builds == before.source_builds);
    BOOST_TEST(keys.to_host() == input);
}

BOOST_AUTO_TEST_CASE(containers_as_arguments) {
    const kiln::vector<int> keys({3, 1, 2}, queue), values({30, 10, 20}, queue);
    kiln::sort_by_key(keys, values, queue);
    kiln::rotate(values, values.begin() + 1, queue);
    BOOST_TEST(values.to_host() == (std::vector{20, 30, 10}));
}

BOOST_AUTO_TEST_CASE(the_busiest_cells) {
    const kiln::vector<int> cell_of_hit({2, 0, 2, 3, 2, 0}, queue), hits_in_cell(4, queue);
    const kiln::vector<int> most_hits(2, queue), busiest_cells(2, queue);
    // clang-format off
    kiln::histogram(cell_of_hit, hits_in_cell, queue);
    kiln::top_k_by_key(hits_in_cell, kiln::make_counting_iterator(0), 2, most_hits, busiest_cells, std::greater<>(), queue);
    // clang-format on
    BOOST_TEST(most_hits.to_host() == (std::vector{3, 2}));
    BOOST_TEST(busiest_cells.to_host() == (std::vector{2, 0}));
}

BOOST_AUTO_TEST_CASE(the_rows_of_a_sparse_matrix) {
    const kiln::vector<int> row_starts({0, 2, 2, 3}, queue);
    kiln::vector<int> row_of_entry(3, queue);
    // clang-format off
    kiln::expand(row_starts, [at = kiln::view(row_starts), rows = kiln::span(row_of_entry)](auto row, auto rank) {
        rows[at[row] + rank] = row;
    }, queue);
    // clang-format on
    BOOST_TEST(row_of_entry.to_host() == (std::vector{0, 0, 2}));
}

BOOST_AUTO_TEST_CASE(random_numbers_in_the_place_of_an_engine) {
    const kiln::vector<float> v(1000, queue);
    const std::uint64_t seed = v.size();
    // clang-format off
    kiln::generate(v.begin(), v.end(), [seed](auto i) { return kiln::random_stream(seed, i).uniform(); }, queue);
    // clang-format on
    const std::vector<float> drawn = v.to_host();
    const auto low = std::count_if(drawn.begin(), drawn.end(), [](float x) { return x >= 0 && x < 0.5F; });
    BOOST_TEST((low > 430 && low < 570));
}

BOOST_AUTO_TEST_CASE(balls_of_triangles) {
    const kiln::vector<std::array<float, 3>> vertices({{0, 0, 0}, {9, 9, 9}, {6, 0, 0}, {0, 8, 0}}, queue);
    const kiln::vector<int> indices({3, 0, 2}, queue);
    const kiln::vector<kiln::ball<float, 3>> balls(1, queue);
    const auto corners = kiln::make_permutation_iterator(vertices.begin(), indices.begin());
    kiln::miniball<3>(corners, corners + (indices.end() - indices.begin()), 3, balls.begin(), queue);
    const kiln::ball<float, 3> ball = balls.front();
    BOOST_TEST(
        (std::vector{ball.center[0], ball.center[1], ball.center[2], ball.radius}) == (std::vector{3.F, 4.F, 0.F, 5.F}),
        boost::test_tools::tolerance(1e-5F) << boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_tuning_file) {
    const char* const text = R"(kiln-tuning 1

[vendor amd]
sort_keys.items_per_thread = 16

# A comment takes a line of its own, or follows an entry.
[device NVIDIA H200]
sort_keys.group_size = 128
)";
    kiln::detail::device_profile device;  // Both headings apply to this one.
    device.vendor = "amd";
    device.name = "NVIDIA H200";
    kiln::detail::tuning_store store(device);
    BOOST_TEST(store.apply(text, "tuning.txt").empty());
    const kiln::detail::tile_shape tile = store.get<kiln::detail::gpu_sort_tuning>().keys_tile;
    BOOST_TEST((tile.group_size == 128 && tile.items_per_thread == 16));
}

BOOST_AUTO_TEST_SUITE_END()
