// Ways to reach the elements of a device range: wrapped iterators, single reads in the order of a queue, and
// placeholder expressions that write their arguments.
#include <kiln/kiln.hpp>

#include "support/guarded.hpp"

#include <boost/compute/iterator/constant_buffer_iterator.hpp>
#include <boost/compute/iterator/function_input_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/user_event.hpp>
#include <boost/iterator/reverse_iterator.hpp>
#include <boost/test/unit_test.hpp>

#include <chrono>
#include <functional>
#include <future>
#include <iterator>
#include <thread>
#include <vector>

using namespace support;
namespace lambda = compute::lambda;

namespace {

using ints = std::vector<int>;

/// Holds up a queue for a moment, so that a read which does not wait for it gets stale data. Returns what must be kept
/// until then.
std::future<void> keep_busy(compute::command_queue& busy) {
    compute::user_event gate(busy.get_context());
    busy.enqueue_barrier(gate);
    return std::async(std::launch::async, [gate]() mutable {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        gate.set_status(CL_COMPLETE);
    });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ranges)

BOOST_AUTO_TEST_CASE(reverse_iterators_wait_for_the_queue) {
    const auto check = [](auto reverse) {
        const guarded<int> data(ints(5));
        const std::future<void> busy = keep_busy(queue());
        kiln::sequence(data.begin(), data.end(), 1, queue());
        ints copied(5);
        kiln::copy(reverse(data.end()), reverse(data.begin()), copied.begin(), queue());
        BOOST_TEST((copied == ints{5, 4, 3, 2, 1}));
        BOOST_TEST(kiln::read(reverse(data.end()) + 1, queue()) == 4);
    };
    check([](auto it) { return std::make_reverse_iterator(it); });
    check([](auto it) { return boost::make_reverse_iterator(it); });
    check([](auto it) { return kiln::make_reverse_iterator(it); });
}

BOOST_AUTO_TEST_CASE(a_reversed_range_is_sorted_and_checked) {
    const guarded<int> data({2, 5, 1, 4, 3});
    const auto first = std::make_reverse_iterator(data.end()), last = std::make_reverse_iterator(data.begin());
    kiln::sort(first, last, queue());
    BOOST_TEST(data.holds({5, 4, 3, 2, 1}));
    BOOST_CHECK_THROW(kiln::sort(last, first, queue()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::sort(first, last + 100, queue()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::copy(data.begin(), data.end(), first, queue()), kiln::invalid_argument);
    BOOST_TEST(data.holds({5, 4, 3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(move_and_constant_buffer_iterators_are_their_buffers) {
    const kiln::vector<int> data({1, 2, 3}, queue());
    const guarded<int> copies(ints(4));
    const auto constants = compute::make_constant_buffer_iterator<int>(data.get_buffer(), 1);
    kiln::copy(std::make_move_iterator(data.begin()), std::make_move_iterator(data.end() - 1), copies.begin(), queue());
    kiln::copy(constants, constants + 2, copies.begin() + 2, queue());
    BOOST_TEST(copies.holds({1, 2, 2, 3}));
}

BOOST_AUTO_TEST_CASE(a_function_input_iterator_calls_its_function) {
    BOOST_COMPUTE_FUNCTION(int, answer, (), { return 42; });
    const guarded<int> data(ints(3));
    kiln::copy(compute::make_function_input_iterator(answer, 1), compute::make_function_input_iterator(answer, 3),
               data.begin(), queue());
    BOOST_TEST(data.holds({42, 42, 0}));
}

BOOST_AUTO_TEST_CASE(a_view_keeps_a_temporary_alive) {
    const auto look_up = [table = kiln::view(kiln::vector<int>({10, 20, 30}, queue()))](auto i) { return table[i]; };
    const guarded<int> data({2, 0, 1});
    kiln::transform(data.begin(), data.end(), data.begin(), look_up, queue());
    BOOST_TEST(data.holds({30, 10, 20}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(vector)

BOOST_AUTO_TEST_CASE(reads_wait_for_the_queue) {
    const kiln::vector<int> data(3, queue());
    compute::command_queue other(queue().get_context(), queue().get_device());
    int first = 0;
    const auto after_a_write = [&](compute::command_queue& on, const std::function<int()>& read) {
        const std::future<void> busy = keep_busy(on);
        kiln::sequence(data.begin(), data.end(), first += 10, on);
        return read() - first;
    };
    BOOST_TEST(after_a_write(queue(), [&] { return data.front(); }) == 0);
    BOOST_TEST(after_a_write(queue(), [&] { return data.at(1); }) == 1);
    BOOST_TEST(after_a_write(queue(), [&] { return data.back(); }) == 2);
    BOOST_TEST(after_a_write(other, [&] { return data.front(other); }) == 0);
    BOOST_TEST(after_a_write(other, [&] { return data.at(1, other); }) == 1);
    BOOST_TEST(after_a_write(other, [&] { return data.back(other); }) == 2);
    BOOST_TEST(after_a_write(other, [&] { return data.to_host(other).at(1); }) == 1);
    BOOST_TEST(after_a_write(other, [&] { return kiln::read(data.end() - 1, other); }) == 2);
}

BOOST_AUTO_TEST_CASE(reads_outside_are_refused) {
    const kiln::vector<int> data(3, queue()), empty;
    BOOST_CHECK_THROW(data.at(3), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::read(data.end(), queue()), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::read(data.begin() - 1, queue()), kiln::invalid_argument);
    BOOST_CHECK_THROW(data.back(private_context().queue), kiln::invalid_argument);
    BOOST_CHECK_THROW(empty.front(), kiln::invalid_argument);
    BOOST_CHECK_THROW(empty.back(queue()), kiln::invalid_argument);
    BOOST_TEST(empty.to_host(queue()).empty());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(boost_compute)

BOOST_AUTO_TEST_CASE(a_built_in_writes_its_second_result) {
    const guarded<float> input({2.25F, -7.5F}), whole({0, 0}), fraction({0, 0});
    const auto split = lambda::modf(lambda::_1, lambda::_2);
    kiln::transform(input.begin(), input.end(), whole.begin(), fraction.begin(), split, queue());
    BOOST_TEST(whole.holds({2, -7}));
    BOOST_TEST(fraction.holds({0.25F, -0.5F}));

    BOOST_CHECK_THROW(kiln::transform(input.begin(), input.end(), whole.begin(), whole.begin(), split, queue()),
                      kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::transform(input.begin(), input.end(), kiln::make_constant_iterator(0.0F), fraction.begin(),
                                      split, queue()),
                      kiln::invalid_argument);
    BOOST_TEST(whole.holds({2, -7}));
}

BOOST_AUTO_TEST_CASE(a_part_of_a_zip_is_assigned) {
    const guarded<int> from({1, 2, 3});
    const guarded<float> to({0, 0, 0});
    const auto both = kiln::make_zip_iterator(from.begin(), to.begin());
    kiln::for_each(both, both + 3, lambda::get<1>(lambda::_1) = lambda::get<0>(lambda::_1), queue());
    BOOST_TEST(from.holds({1, 2, 3}));
    BOOST_TEST(to.holds({1, 2, 3}));
}

BOOST_AUTO_TEST_SUITE_END()
