#include <kiln/algorithm/sort.hpp>
#include <kiln/launch.hpp>
#include <kiln/struct.hpp>

#include "support/evaluate.hpp"
#include "support/guarded.hpp"
#include "support/types.hpp"

#include <boost/test/unit_test.hpp>
#include <boost/tuple/tuple_comparison.hpp>

#include <cstdint>

// Names that are keywords of OpenCL C, or that Kiln uses itself.
namespace geometry {
struct half {
    std::int16_t local;
    std::int32_t kernel, local_;
};
}  // namespace geometry

struct node {
    char symbol;
    geometry::half expr;
    std::int32_t hidden;
    std::uint8_t grid[2][3];  // NOLINT(modernize-avoid-c-arrays)
    support::color offset;
    std::array<geometry::half, 2> value;
    bool global;
    boost::compute::int4_ source;
};

#pragma pack(push, 1)
struct tight {
    std::uint8_t tag;
    std::uint64_t code;
    std::int16_t rest;
};
#pragma pack(pop)

class source {
    [[maybe_unused]] std::int16_t number_ = 0;
};

KILN_STRUCT(geometry::half, kernel, local, local_)
KILN_STRUCT(node, source, global, value, offset, grid, expr, symbol)
KILN_STRUCT(tight, tag, code, rest)
KILN_STRONG_TYPE(source, std::int16_t)

using namespace support;

namespace {

std::vector<node> random_nodes() {
    std::vector<node> nodes = random_bits<node>(100);
    for (node& each : nodes) each.global = each.symbol > 0;
    return nodes;
}

}  // namespace

// An assignment to a part would not reach the whole, so it must not compile.
using traced_pair = kiln::detail::expr<std::pair<int, int>>;
static_assert(!std::is_assignable_v<decltype(kiln::get<0>(std::declval<traced_pair&>())), int>);

BOOST_AUTO_TEST_SUITE(structs)

BOOST_AUTO_TEST_CASE(members_of_any_layout) {
    BOOST_CHECK(agree(random_nodes(), [](auto n) {
        return kiln::make_tuple(n.symbol, n.expr.local, n.expr.kernel, n.grid[1][2], n.offset, n.value[1].local_,
                                n.global, n.source.w);
    }));
    BOOST_CHECK(agree(random_bits<tight>(100), [](auto t) { return kiln::make_tuple(+t.tag, +t.code, +t.rest); }));
}

BOOST_AUTO_TEST_CASE(an_index_from_the_device) {
    BOOST_CHECK(agree(random_nodes(), [](auto n) { return n.grid[n.symbol & 1][n.grid[0][0] % 3]; }));
    BOOST_CHECK((on_device<std::array<int, 2>>({{1, 7}, {2, 7}, {-1, 7}}, [](auto a) { return a[a[0]]; }) ==
                 std::vector{7, 0, 0}));
}

BOOST_AUTO_TEST_CASE(assigning_to_members_keeps_every_other_byte) {
    std::vector<node> nodes = random_nodes();
    const guarded<node> input(nodes);
    const guarded<node> output(nodes);
    const auto update = [](auto n) {
        n.expr.kernel = n.symbol * 3;
        n.source.y ^= 5;
        n.offset = color::green;
        return n;
    };
    const auto first = kiln::make_transform_iterator(input.begin(), update);
    kiln::reverse_copy(first, first + 100, output.begin(), queue());
    kiln::reverse(output.begin(), output.end(), queue());
    for (node& each : nodes) {
        each.expr.kernel = each.symbol * 3;
        each.source.y ^= 5;
        each.offset = color::green;
    }
    BOOST_TEST(output.holds(nodes));
}

BOOST_AUTO_TEST_CASE(a_captured_struct) {
    const node captured = random_nodes()[0];
    const auto either = [&](auto n) { return kiln::select(n.global, n, captured).expr.kernel; };
    BOOST_CHECK(agree(random_nodes(), either));
}

BOOST_AUTO_TEST_CASE(members_by_name_in_a_kernel_of_the_user) {
    const std::vector<node> nodes = random_nodes();
    const guarded<node> input(nodes);
    const guarded<long> output(std::vector<long>(nodes.size()));
    kiln::launch(
        "const nodes_value n = load(nodes, i);"
        "store(out, i, (long)n.expr.local__ + n.expr.kernel_ + n.value[1].local_ + n.grid[1][0] + n.global_ + "
        "n.source.z);",
        nodes.size(), {{"nodes", input.begin(), input.end()}, {"out", output.begin(), output.end()}}, queue());
    BOOST_TEST(output.holds(on_host(nodes, [](const node& n) {
        return long{n.expr.local} + n.expr.kernel + n.value[1].local_ + n.grid[1][0] + long{n.global} + n.source.z;
    })));
}

BOOST_AUTO_TEST_CASE(the_helpers_of_a_kernel_see_its_ranges_and_types) {
    const kiln::vector<tight> records({{1, 10, 2}, {3, 20, 4}}, queue());
    const kiln::vector<int> weights({5, 7}, queue());
    const guarded<int> output({0, 0});
    const char* const helpers = R"(
        #define WEIGHT(at) load(weights, at)
        int first_weight(void);
        int plain(int x) { return x + 1; }
        int first_weight(void) { return WEIGHT(0); }
        tight record_at(uint at) { return load(records, at); }
        void put(uint at, out_value value) { store(out, at, plain(value) + first_weight()); })";
    kiln::launch({"const tight own = record_at(i); put(i, own.code * WEIGHT(i) + own.rest);", helpers}, 2,
                 {{"records", records}, {"weights", kiln::view(weights)}, {"out", kiln::span(output)}}, queue());
    BOOST_TEST(output.holds({58, 150}));

    // The helpers' own names come first.
    kiln::launch({"const tight own = twice(3); store(out, i, own);",
                  "typedef int tight;\nint load(int x) { return x; }\n"
                  "int twice(int x) { return 2 * load(x); }"},
                 2, {{"records", records}, {"out", kiln::span(output)}}, queue());
    BOOST_TEST(output.holds({6, 6}));
}

BOOST_AUTO_TEST_CASE(a_strong_type_called_as_one_of_kilns) {
    const guarded<source> ids({kiln::cast<source>(3), kiln::cast<source>(-1)});
    kiln::sort(ids.begin(), ids.end(), queue());
    BOOST_TEST(ids.holds({kiln::cast<source>(-1), kiln::cast<source>(3)}));
}

BOOST_AUTO_TEST_SUITE_END()
