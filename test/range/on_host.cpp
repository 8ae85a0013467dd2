// Host ranges where the host's own rules, or a failing device, decide the outcome.
#include <kiln/algorithm/reverse.hpp>
#include <kiln/algorithm/sequence.hpp>
#include <kiln/algorithm/sort.hpp>

#include "support/driver.hpp"
#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

using namespace support;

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

BOOST_AUTO_TEST_CASE(out_of_memory_is_not_thrown_once_a_piece_has_changed) {
    const private_context own;
    state_of(own.queue).profile.shares_host_memory = true;  // so each piece needs a new buffer, around its own memory
    const auto place = kiln::on_device(own.queue);
    alignas(64) std::array<int, 4096> given{}, data{};  // A GPU shares only whole cache lines.
    fill_randomly(given.data(), sizeof given, 1);
    for (const std::function<void()>& call : std::vector<std::function<void()>>{
             [&] { kiln::reverse(data.begin(), data.end(), place); },
             [&] { kiln::reverse_copy(given.begin(), given.end(), data.begin(), place); },
             [&] { kiln::sequence(data.begin(), data.end(), place); }}) {
        data = given;
        bool has_tried_all = false, has_done_a_piece = false;
        const auto grant_one_piece = [&](std::string_view function, std::size_t scratch_bytes) {
            if (function == "clEnqueueReadBuffer") has_done_a_piece = true;
            if (function != "clCreateBuffer") return CL_SUCCESS;
            const bool is_granted = std::exchange(has_tried_all, true) && !has_done_a_piece && scratch_bytes == 0;
            return is_granted ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
        };
        BOOST_CHECK_THROW(with_driver_hook(grant_one_piece, call), kiln::detail::interrupted_call);
        BOOST_TEST((data != given));
    }
}

BOOST_AUTO_TEST_SUITE_END()
