#include <kiln/cache.hpp>
#include <kiln/iterator.hpp>
#include <kiln/launch.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>

using namespace support;

BOOST_AUTO_TEST_SUITE(launch)

BOOST_AUTO_TEST_CASE(values_and_sizes_cause_no_build) {
    const guarded<float> y({0, 0, 0});
    const auto x = kiln::make_counting_iterator(1);
    const std::uint64_t before = kiln::cache::statistics().source_builds;
    for (std::size_t count = 0; count <= 3; ++count) {
        kiln::launch("store(y, i, a * load(x, i) + load(y, i));", count,
                     {{"x", x, x + 3}, {"y", y.begin(), y.end()}, {"a", static_cast<float>(count)}}, queue());
    }
    BOOST_TEST(kiln::cache::statistics().source_builds - before == 1U);
    BOOST_TEST(y.holds({6, 10, 9}));
}

BOOST_AUTO_TEST_CASE(each_text_is_its_own_program) {
    const guarded<int> data({0, 0});
    for (const char* body : {"store(data, 0, 1);", "store(data, 1, 2);"}) {
        kiln::launch(body, 1, {{"data", data.begin(), data.end()}}, queue());
    }
    BOOST_TEST(data.holds({1, 2}));
}

BOOST_AUTO_TEST_CASE(accesses_stay_within_the_range) {
    const guarded<int> data({1, 2});
    kiln::launch("store(data, i, load(data, i) + load(data, -1) + load(data, 2) + 1);", 5,
                 {{"data", data.begin(), data.end()}}, queue());
    BOOST_TEST(data.holds({2, 3}));
}

BOOST_AUTO_TEST_CASE(helpers_may_use_the_names_of_kilns_own) {
    const guarded<int> counts({0, 0, 0});
    const std::string helpers =
        "#define GROUP_SIZE 3\n"
        "int global_id(int x) { return x % GROUP_SIZE; }\n"
        "int for_each_index(int x) { return global_id(x); } // no line end";
    kiln::launch({"atomic_inc(counts + for_each_index(i));", helpers}, 1000,
                 {kiln::argument::pointer("counts", counts.begin())}, queue());
    BOOST_TEST(counts.holds({334, 333, 333}));
}

BOOST_AUTO_TEST_CASE(vectors_and_tuples) {
    const guarded<compute::float4_> points({{1, 2, 3, 4}});
    const guarded<char> tags({'a'});
    const auto both = kiln::make_zip_iterator(tags.begin(), points.begin());
    kiln::launch("both_value v = load(both, i); ++v.v0; v.v1 = v.v1.wzyx * scale; store(both, i, v);", 1,
                 {{"both", both, both + 1}, {"scale", compute::float4_(1, 1, 1, 10)}}, queue());
    BOOST_TEST(points.holds({{4, 3, 2, 10}}));
    BOOST_TEST(tags.holds({'b'}));
}

BOOST_AUTO_TEST_CASE(bad_arguments) {
    for (const char* name : {"", "2x", "a b", "a; int b", "i", "local", "kiln_visit"}) {
        BOOST_CHECK_THROW(kiln::launch("", 1, {{name, 1}}, queue()), kiln::invalid_argument);
    }
    BOOST_CHECK_THROW(kiln::launch("", 1, {{"a", 1}, {"a", 2}}, queue()), kiln::invalid_argument);
    const private_context foreign;
    const guarded<int> data({1}, 0, foreign.queue);
    BOOST_CHECK_THROW(kiln::launch("", 1, {{"data", data.begin(), data.end()}}, queue()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::argument("data", data.end(), data.begin()), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_mistake_in_the_text) {
    BOOST_CHECK_EXCEPTION(
        kiln::launch("\nno_such_name = 1;", 1, {}, queue()), kiln::build_error,
        [](const kiln::build_error& error) { return error.log().find("no_such_name") != std::string::npos; });
}

BOOST_AUTO_TEST_SUITE_END()
