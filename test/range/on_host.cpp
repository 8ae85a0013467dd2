// Host ranges where the host's own rules, or a failing device, decide the outcome.
#include <kiln/algorithm/sort.hpp>

#include <boost/test/unit_test.hpp>

#include <functional>
#include <vector>

namespace {

/// Its > is not its < turned round.
struct bid {
    int price, time;

    bool operator<(const bid& other) const { return time < other.time; }
    bool operator>(const bid& other) const { return price > other.price; }
    bool operator==(const bid& other) const { return price == other.price && time == other.time; }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(host_ranges)

BOOST_AUTO_TEST_CASE(a_type_is_sorted_by_its_own_operators) {
    std::vector<bid> bids{{5, 2}, {9, 0}, {7, 1}};
    kiln::sort(bids.begin(), bids.end(), std::greater<>());
    BOOST_CHECK((bids == std::vector<bid>{{9, 0}, {7, 1}, {5, 2}}));
    bids = {{5, 0}, {9, 2}, {7, 1}};
    kiln::sort(bids.begin(), bids.end());
    BOOST_CHECK((bids == std::vector<bid>{{5, 0}, {7, 1}, {9, 2}}));
}

BOOST_AUTO_TEST_SUITE_END()
