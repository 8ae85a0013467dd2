// What a Boost.Compute program passes to its algorithms, passed to Kiln's.
#include <kiln/kiln.hpp>

#include "support/evaluate.hpp"
#include "support/guarded.hpp"

#include <boost/compute/container/array.hpp>
#include <boost/compute/container/mapped_view.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/functional/bind.hpp>
#include <boost/compute/iterator.hpp>
#include <boost/compute/iterator/strided_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/svm.hpp>
#include <boost/compute/types/struct.hpp>
#include <boost/test/unit_test.hpp>

// Kiln's kernels have a `segment` and a `tile_storage` of their own.
struct segment {
    int first, count;
};
struct tile_storage {
    float weight;
};
BOOST_COMPUTE_ADAPT_STRUCT(segment, segment, (first, count))
BOOST_COMPUTE_ADAPT_STRUCT(tile_storage, tile_storage, (weight))

using namespace support;
using compute::lambda::_1;
using compute::lambda::_2;
using ints = std::vector<int>;
using floats = std::vector<float>;

namespace {

template <class T, class Order>
std::vector<T> sorted_by(const std::vector<T>& input, const Order& order) {
    const guarded<T> data(input);
    kiln::stable_sort(data.begin(), data.end(), order, queue());
    return data.to_host();
}

bool has_svm(boost::unit_test::test_unit_id /*test*/) {
    const compute::device device = queue().get_device();
    return device.check_version(2, 0) && device.get_info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) != 0;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(boost_compute)

BOOST_AUTO_TEST_CASE(containers) {
    compute::array<int, 3> array(queue().get_context());
    kiln::sequence(array.begin(), array.end(), 5, queue());
    ints host(3);
    compute::mapped_view<int> mapped(host.data(), host.size(), queue().get_context());
    kiln::reverse_copy(array.begin(), array.end(), mapped.begin(), queue());
    mapped.map(CL_MAP_READ, queue());
    BOOST_CHECK((host == ints{7, 6, 5}));
    mapped.unmap(queue());
    queue().finish();
}

BOOST_AUTO_TEST_CASE(shared_virtual_memory, *boost::unit_test::precondition(has_svm)) {
    auto first = compute::svm_alloc<int>(queue().get_context(), 5);
    kiln::sequence(first, first + 5, queue());
    kiln::sort(first + 1, first + 5, std::greater<>{}, queue());
    kiln::reverse(first, first + 2, queue());
    BOOST_CHECK((read(first, first + 5) == ints{4, 0, 3, 2, 1}));
    BOOST_CHECK_THROW(kiln::reverse_copy(first, first + 3, first + 2, queue()), kiln::invalid_argument);
    compute::svm_free(first);
}

BOOST_AUTO_TEST_CASE(iterators) {
    const guarded<int> a({1, 2, 3});
    const guarded<int> b({4, 5, 6});
    const guarded<int> map({1, 1, 0});
    kiln::reverse(compute::make_zip_iterator(boost::make_tuple(a.begin(), b.begin())),
                  compute::make_zip_iterator(boost::make_tuple(a.end(), b.end())), queue());
    BOOST_TEST(a.holds({3, 2, 1}));
    BOOST_TEST(b.holds({6, 5, 4}));

    BOOST_CHECK((read(compute::make_counting_iterator(4), compute::make_counting_iterator(6)) == ints{4, 5}));
    BOOST_CHECK((read(compute::make_constant_iterator(1234567.F, 0), compute::make_constant_iterator(1234567.F, 1)) ==
                 floats{1234567}));
    BOOST_CHECK((read(compute::make_transform_iterator(a.begin() + 1, _1 * 2),
                      compute::make_transform_iterator(a.end(), _1 * 2)) == ints{4, 2}));
    BOOST_CHECK((read(compute::make_strided_iterator(b.begin(), 2),
                      compute::make_strided_iterator_end(b.begin(), b.end(), 2)) == ints{6, 4}));
    const auto permuted = compute::make_permutation_iterator(b.begin(), map.begin());
    BOOST_CHECK((read(permuted, compute::make_permutation_iterator(b.end(), map.end())) == ints{5, 5, 6}));
    BOOST_CHECK((read(permuted + 1, permuted + 3) == ints{4, 4}));  // it advances its elements, not its map
    BOOST_CHECK(kiln::reverse_copy(a.begin(), a.end(), compute::discard_iterator(), queue()) ==
                compute::discard_iterator(3));
}

BOOST_AUTO_TEST_CASE(functions_of_one_name_are_told_apart_by_their_text) {
    const auto with = [](const char* sign) {
        return compute::make_function_from_source<bool(int, int)>(
            "compare", std::string("int helper(int x) { return x ") + sign +
                           "; }\nbool compare(int a, int b) { return helper(a) < helper(b); }");
    };
    BOOST_CHECK((sorted_by<int>({11, 2, 30}, with("% 10")) == ints{30, 11, 2}));
    BOOST_CHECK((sorted_by<int>({11, 2, 30}, with("/ 10")) == ints{2, 11, 30}));

    const auto adding = [](const char* amount) {
        auto function = compute::make_function_from_source<int(int)>(
            "add", "int helper() { return RADIX; } int add(int x) { return x + helper(); }");
        function.define("RADIX", amount);
        return function;
    };
    const auto both = kiln::make_transform_iterator(
        kiln::make_transform_iterator(kiln::make_counting_iterator(0), adding("1")), adding("10"));
    BOOST_CHECK((read(both, both + 1) == ints{11}));
}

BOOST_AUTO_TEST_CASE(functions_may_have_any_name) {
    BOOST_COMPUTE_FUNCTION(bool, local, (int a, int b), { return a > b; });
    BOOST_COMPUTE_FUNCTION(int, half, (int x), { return x / 2; });
    BOOST_COMPUTE_FUNCTION(float, length, (compute::float2_ v), { return round(length(v)) + 1; });
    BOOST_CHECK((sorted_by<int>({1, 3, 2}, local) == ints{3, 2, 1}));
    BOOST_CHECK((sorted_by<int>({5, 4, 1}, kiln::by(half)) == ints{1, 5, 4}));
    BOOST_CHECK((on_device<compute::float2_>({{3, 4}}, length) == floats{6}));
}

BOOST_AUTO_TEST_CASE(adapted_structs) {
    BOOST_COMPUTE_FUNCTION(int, end_of, (segment s), { return s.first + s.count; });
    BOOST_TEST(sorted_by<segment>({{5, 5}, {7, 1}}, kiln::by(end_of)).at(0).first == 7);
    BOOST_TEST(sorted_by<segment>({{5, 5}, {7, 1}}, kiln::by(compute::field<int>("count"))).at(0).first == 7);
    BOOST_COMPUTE_FUNCTION(bool, lighter, (tile_storage a, tile_storage b), { return a.weight < b.weight; });
    BOOST_TEST(sorted_by<tile_storage>({{2}, {1}}, lighter).at(0).weight == 1);
    BOOST_CHECK_THROW(on_device<segment>({{1, 2}}, compute::field<int>("count; }")), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(pairs_and_tuples) {
    using pair = std::pair<char, float>;
    BOOST_COMPUTE_FUNCTION(pair, halved, (pair p), { return boost_make_pair(char, p.first + 1, float, p.second / 2); });
    BOOST_CHECK((on_device<pair>({{'a', 3}}, halved) == std::vector<pair>{{'b', 1.5F}}));
    BOOST_COMPUTE_FUNCTION(pair, tagged, (float x), { return boost_make_pair(char, 'x', float, x); });
    BOOST_CHECK((on_device<float>({3}, tagged) == std::vector<pair>{{'x', 3.F}}));
    BOOST_CHECK((sorted_by<pair>({{'b', 1}, {'a', 2}, {'a', 1}}, compute::less<pair>()) ==
                 std::vector<pair>{{'a', 1}, {'a', 2}, {'b', 1}}));
    BOOST_COMPUTE_FUNCTION(float, product, (boost::tuple<char, compute::float4_> t),
                           { return boost_tuple_get(t, 0) * t.v1.w; });
    BOOST_CHECK((on_device<boost::tuple<char, compute::float4_>>({{char{2}, compute::float4_(1, 2, 3, 4)}}, product) ==
                 floats{8}));
}

BOOST_AUTO_TEST_CASE(closures_capture_as_arguments) {
    compute::vector<int> table(ints{30, 10, 20}, queue());
    int sign = 1;
    BOOST_COMPUTE_CLOSURE(bool, by_table, (int a, int b), (table, sign), { return sign * table[a] < sign * table[b]; });
    BOOST_CHECK((sorted_by<int>({0, 1, 2}, by_table) == ints{1, 2, 0}));
    const std::uint64_t builds = kiln::cache::statistics().source_builds;
    sign = -1;
    BOOST_CHECK((sorted_by<int>({0, 1, 2}, by_table) == ints{0, 2, 1}));
    BOOST_TEST(kiln::cache::statistics().source_builds == builds);
    BOOST_CHECK_THROW(kiln::sort(table.begin(), table.end(), by_table, queue()), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(functional_objects) {
    BOOST_CHECK((on_device<int>({-3}, compute::abs<int>()) == ints{3}));
    BOOST_CHECK((on_device<int>({7}, compute::popcount<int>()) == ints{3}));
    BOOST_CHECK((on_device<int>({7, 0}, compute::logical_not<int>()) == ints{0, 1}));
    BOOST_CHECK((on_device<int>({7}, compute::identity<int>()) == ints{7}));
    BOOST_CHECK((on_device<float>({2.5F}, compute::convert<int>()) == ints{2}));
    BOOST_CHECK((on_device<float>({1}, compute::as<int>()) == ints{0x3f800000}));
    BOOST_CHECK((on_device<compute::int4_>({{1, 2, 3, 4}}, compute::get<2>()) == ints{3}));
    BOOST_CHECK((on_device<int>({7}, compute::bind(compute::minus<int>(), 10, compute::placeholders::_1)) == ints{3}));
    BOOST_CHECK((sorted_by<int>({1, 3, 2}, compute::not2(compute::less_equal<int>())) == ints{3, 2, 1}));
    const ints hashed = sorted_by<int>({1, 1}, kiln::by(compute::hash<int>()));
    BOOST_CHECK((hashed == ints{1, 1}));
}

BOOST_AUTO_TEST_CASE(placeholders) {
    namespace lambda = compute::lambda;
    BOOST_CHECK((sorted_by<int>({-3, 1, -2}, lambda::abs(_1) < lambda::abs(_2)) == ints{1, -2, -3}));
    BOOST_CHECK((on_device<float>({1}, _1 * 1234567.F) == floats{1234567}));
    BOOST_CHECK((on_device<int>({1}, _1 / 2.0F) == floats{0.5F}));
    BOOST_CHECK((on_device<float>({9}, lambda::clamp(_1 + 1, 0.F, 4.F)) == floats{4}));
    BOOST_CHECK((on_device<compute::float2_>({{1, 2}}, lambda::dot(_1 + _1, _1) + lambda::get<1>(_1)) == floats{12}));
    BOOST_CHECK((on_device<compute::float2_>({{1, 2}}, _1 * 2).at(0) == compute::float2_(2, 4)));
    BOOST_CHECK((on_device<int>({3}, lambda::make_pair(_1, _1 > 2 && _1 != 5)) == std::vector{std::pair{3, true}}));

    const std::uint64_t builds = kiln::cache::statistics().source_builds;
    for (int i = 0; i < 5; ++i) BOOST_CHECK((on_device<int>({1}, _1 - i) == ints{1 - i}));
    BOOST_TEST(kiln::cache::statistics().source_builds - builds == 1U);
}

BOOST_AUTO_TEST_SUITE_END()
