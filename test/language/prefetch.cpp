#include <kiln/detail/language/prefetch.hpp>

#include <kiln/detail/language/raw.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/memory.hpp>

#include <boost/test/unit_test.hpp>

#include <cstddef>
#include <vector>

using namespace kiln::detail;

namespace {

using sizes = std::vector<std::size_t>;

/// Each read has a size of its own, to be known by.
symbol read(std::size_t bytes, const index_expr& i) { return load_bytes({nullptr, nullptr, 0, bytes}, i); }

sizes foreseen(load_hook load, std::size_t bytes = 1) {
    sizes found;
    for (const node& each : foreseeable_reads(trace_load(load, bytes))) found.push_back(each.type.bytes);
    return found;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(codegen)

BOOST_AUTO_TEST_CASE(each_side_of_a_zip_is_prefetched) {
    const auto zip = [](const index_expr& i) {
        const symbol first = read(2, i);
        return raw_pair{2, 4}.make(first, read(4, next_index(i)));
    };
    BOOST_TEST((foreseen(zip, raw_pair{2, 4}.bytes()) == sizes{2, 4}));
}

BOOST_AUTO_TEST_CASE(a_prefetch_makes_no_read_to_find_its_address) {
    BOOST_TEST(foreseen([](const index_expr& i) { return read(4, index_expr(read(8, i))); }) == sizes{8});
}

BOOST_AUTO_TEST_CASE(a_read_that_may_not_happen_is_not_prefetched) {
    const auto guarded = [](const index_expr& i) {
        read(16, i);  // never used
        return choose_raw(expr<bool>(read(1, i)), read(2, i), read(4, i), 1);
    };
    BOOST_TEST(foreseen(guarded) == sizes{1});
}

BOOST_AUTO_TEST_SUITE_END()
