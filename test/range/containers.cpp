// Containers in the place of iterators, kiln::vector's changes of size, and the elements that need no declaration.
#include <kiln/kiln.hpp>

#include "support/limited.hpp"

#include <boost/compute/container/vector.hpp>
#include <boost/compute/detail/device_ptr.hpp>
#include <boost/compute/iterator/detail/swizzle_iterator.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <functional>
#include <list>
#include <numeric>
#include <vector>

using namespace support;

BOOST_AUTO_TEST_SUITE(containers)

BOOST_AUTO_TEST_CASE(a_container_stands_for_its_iterators) {
    kiln::vector<std::uint32_t> a({3, 1, 2}, queue());
    compute::vector<std::uint32_t> b(3, queue().get_context());
    kiln::sequence(b, queue());
    kiln::sort_by_key(a, b, queue());
    numbers host(3);
    BOOST_CHECK(kiln::copy(b, host, queue()) == host.end());
    BOOST_TEST(host == numbers({1, 2, 0}));
    kiln::sort(host, std::greater<>());
    BOOST_TEST(host == numbers({2, 1, 0}));

    kiln::vector<std::uint32_t> merged(6, queue());
    kiln::merge(a, a, merged, queue());
    BOOST_TEST(merged.to_host() == numbers({1, 1, 2, 2, 3, 3}));
    kiln::transform(a, merged.begin() + 3, is_odd, queue());
    BOOST_TEST(merged.to_host() == numbers({1, 1, 2, 1, 0, 1}));
    BOOST_TEST(kiln::count(merged, 1U, queue()) == 4U);
    BOOST_TEST(kiln::equal(a, a, queue()));
    BOOST_TEST(!kiln::equal(a, merged, queue()));
    BOOST_TEST(kiln::miniball<1>(std::vector<float>{0, 4}).center[0] == 2.F);
}

BOOST_AUTO_TEST_CASE(a_short_container_is_rejected) {
    const kiln::vector<std::uint32_t> three({3, 1, 2}, queue());
    numbers two(2);
    BOOST_CHECK_THROW(kiln::copy(three, two, queue()), kiln::invalid_argument);
    kiln::vector<std::uint32_t> shrunk(3, 7U, queue());
    shrunk.resize(2);
    BOOST_CHECK_THROW(kiln::copy(three, shrunk, queue()), kiln::invalid_argument);
    BOOST_TEST(shrunk.to_host() == numbers({7, 7}));
}

BOOST_AUTO_TEST_CASE(a_vector_changes_its_size) {
    kiln::vector<std::uint32_t> v(2, 7, queue()), other({1, 2, 3}, queue());
    v.resize(4, 8);
    v.resize(3);
    v.resize(5);
    BOOST_TEST(v.to_host() == numbers({7, 7, 8, 0, 0}));
    v.assign(v.begin() + 1, v.begin() + 3);
    BOOST_TEST(v.to_host() == numbers({7, 8}));
    swap(v, other);
    BOOST_TEST(v.to_host() == numbers({1, 2, 3}));
    other.assign(3, 4);
    BOOST_TEST(other.to_host() == numbers({4, 4, 4}));
    const std::list<int> listed{5, 6};
    other.assign(listed.begin(), listed.end());
    BOOST_TEST(other.to_host() == numbers({5, 6}));
    BOOST_CHECK_THROW(other.resize(SIZE_MAX / 16), kiln::out_of_memory);
    BOOST_TEST(other.to_host() == numbers({5, 6}));
    other.clear();
    BOOST_TEST(other.empty());
    other.assign({9});
    BOOST_TEST(other.to_host() == numbers({9}));
}

BOOST_AUTO_TEST_CASE(opencl_s_vector_types_are_elements) {
    kiln::vector<cl_float4> points({cl_float4{{3, 1, 0, 0}}, cl_float4{{2, 5, 0, 1}}}, queue());
    kiln::sort(points, kiln::by([](auto p) { return p.x; }), queue());
    BOOST_TEST(points.front().s[1] == 5.F);
    kiln::vector<float> sums(2, queue());
    kiln::transform(
        points, sums, [](auto p) { return p.x + p.y + p.w; }, queue());
    BOOST_TEST(sums.to_host() == std::vector<float>({8, 4}));

    kiln::vector<cl_int2> pairs(3, cl_int2{{1, 2}}, queue());
    kiln::for_each(
        pairs, [](auto& p) { p.y += 5; }, queue());
    BOOST_TEST(pairs.back().s[1] == 7);
}

BOOST_AUTO_TEST_CASE(a_swizzle_is_copied_to_a_device_pointer) {
    const kiln::vector<compute::int4_> all({compute::int4_(1, 2, 3, 4), compute::int4_(5, 6, 7, 8)}, queue());
    const kiln::vector<compute::int2_> picked(2, queue());
    const auto lanes = compute::detail::make_swizzle_iterator<2>(all.begin(), "wx");
    kiln::copy(lanes, lanes + 2, compute::detail::device_ptr<compute::int2_>(picked.get_buffer()), queue());
    BOOST_CHECK(picked.to_host() == std::vector({compute::int2_(4, 1), compute::int2_(8, 5)}));
}

BOOST_AUTO_TEST_CASE(complex_numbers_are_added_and_multiplied) {
    using complex = std::complex<float>;
    const kiln::vector<complex> values({complex(1, 2), complex(3, -4)}, queue());
    complex total;
    kiln::reduce(values, &total, queue());
    BOOST_TEST(total == complex(4, -2));
    kiln::transform_reduce(values, &total, compute::conj<float>(), compute::multiplies<complex>(), queue());
    BOOST_TEST(total == complex(11, -2));
    const kiln::vector<float> parts(2, queue());
    kiln::transform(values, parts, compute::imag<float>(), queue());
    BOOST_TEST(parts.to_host() == std::vector<float>({2, -4}));
}

#ifdef __SIZEOF_INT128__
BOOST_AUTO_TEST_CASE(integers_of_128_bits_are_keys) {
    __extension__ using wide = __int128;
    std::vector<wide> keys = random_bits<wide>(20000);
    for (std::size_t i = 0; i < keys.size(); i += 2) keys[i] >>= i % 128;
    const guarded<wide> data(keys);
    kiln::sort(data, queue());
    std::sort(keys.begin(), keys.end());
    BOOST_TEST(data.holds(keys));
    BOOST_TEST(data.index_of(kiln::lower_bound(data, keys[99], queue())) == 99);
    const std::ptrdiff_t distinct = std::unique(keys.begin(), keys.end()) - keys.begin();
    BOOST_TEST(data.index_of(kiln::unique(data, queue())) == distinct);

    __extension__ using natural = unsigned __int128;
    std::vector<natural> on_host = random_bits<natural>(300), expected = on_host;
    kiln::sort(on_host, std::greater<>(), kiln::on_device(queue()));
    std::sort(expected.begin(), expected.end(), std::greater<>());
    BOOST_CHECK(on_host == expected);
}
#endif

BOOST_AUTO_TEST_SUITE_END()
