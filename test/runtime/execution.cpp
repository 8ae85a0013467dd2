// The members of kiln::on() other than `limit`, raw handles, kiln::finish and KILN_CHECK.
#include <kiln/kiln.hpp>

#include "support/driver.hpp"
#include "support/primitives.hpp"
#include "support/sorting.hpp"

#include <boost/compute/user_event.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

using namespace support;

namespace {

using numbers = std::vector<std::uint32_t>;

/// This has what Kiln needs of the classes of opencl.hpp.
template <class Handle>
struct wrapper {
    using cl_type = Handle;
    const Handle& operator()() const { return handle; }
    Handle handle;
};

std::string error_of(const std::function<void()>& action) try {
    action();
    return "no error";
} catch (const kiln::invalid_argument& error) {
    return error.what();
}

std::string fault_of(const compute::command_queue& queue) {
    return error_of([&] { kiln::finish(queue); });
}

/// Keeps the odd numbers, sorts them and adds them up, with each call after the one before.
struct pipeline {
    explicit pipeline(compute::command_queue& own) : queue(own) {}

    compute::event enqueue(compute::event last) const {
        const auto next = [&] { return kiln::on(queue).after(last).signal(last); };
        kiln::copy_if(input.begin(), input.end(), kept.begin(), is_odd, next().into(count.begin()));
        kiln::sort(kept.begin(), kept.end(), next().limit(count.begin()));
        kiln::inclusive_scan(kept.begin(), kept.end(), kept.begin(), next().limit(count.begin()));
        return last;
    }

    void check() const {
        numbers expected;
        std::copy_if(host.begin(), host.end(), std::back_inserter(expected), is_odd);
        std::sort(expected.begin(), expected.end());
        std::partial_sum(expected.begin(), expected.end(), expected.begin());
        expected.resize(kept.size());
        BOOST_TEST(kept.to_host() == expected);
    }

    compute::command_queue& queue;
    numbers host = random_bits<std::uint32_t>(100000);
    kiln::vector<std::uint32_t> input{host, queue}, kept{numbers(60000), queue};
    kiln::vector<std::uint16_t> count = kiln::vector<std::uint16_t>(1, queue);
};

auto has_out_of_order_queues(boost::unit_test::test_unit_id /*test*/) {
    const auto properties = queue().get_device().get_info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES);
    return holds_or_skips((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0, "it has no out-of-order queue");
}

/// NVIDIA's driver accepts such a queue, but runs it in order.
auto runs_out_of_order(boost::unit_test::test_unit_id test) {
    if (!state_of(queue()).profile.is_cpu) return holds_or_skips(false, "its queues run in their order");
    return has_out_of_order_queues(test);
}

compute::command_queue out_of_order_queue() {
    return {queue().get_context(), queue().get_device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(execution)

BOOST_AUTO_TEST_CASE(nothing_waits_behind_an_open_event) {
    const pipeline work(queue());
    compute::user_event gate(queue().get_context());
    const compute::event done = work.enqueue(work.enqueue(gate));
    queue().flush();
    BOOST_TEST(done.status() != CL_COMPLETE);
    gate.set_status(CL_COMPLETE);
    done.wait();
    BOOST_TEST(fault_of(queue()) == "no error");
    work.check();
}

BOOST_AUTO_TEST_CASE(a_chain_of_events_reuses_its_scratch, *boost::unit_test::precondition(has_out_of_order_queues)) {
    compute::command_queue unordered = out_of_order_queue();
    const pipeline work(unordered);
    compute::user_event gate(queue().get_context());
    compute::event done = work.enqueue(work.enqueue(gate));
    BOOST_TEST(driver_calls_during("clCreateBuffer", [&] { done = work.enqueue(work.enqueue(done)); }) == 0U);
    gate.set_status(CL_COMPLETE);
    done.wait();
    work.check();
}

BOOST_AUTO_TEST_CASE(a_call_waits_for_its_events_alone, *boost::unit_test::precondition(runs_out_of_order)) {
    compute::command_queue unordered = out_of_order_queue();
    const pipeline held_up(unordered), free(unordered);
    compute::user_event gate(queue().get_context());
    const compute::event late = held_up.enqueue(gate);
    free.enqueue({}).wait();
    BOOST_TEST(late.status() != CL_COMPLETE);
    gate.set_status(CL_COMPLETE);
    held_up.check();
    free.check();
}

BOOST_AUTO_TEST_CASE(a_call_with_nothing_to_do_passes_its_events_on) {
    const kiln::vector<int> none;
    compute::user_event gate(queue().get_context());
    compute::event done;
    kiln::sort(none.begin(), none.end(), kiln::on(queue()).after(gate).signal(done));
    BOOST_TEST(done.status() != CL_COMPLETE);
    gate.set_status(CL_COMPLETE);
    done.wait();

    std::vector<int> host{2, 1};
    compute::event sorted_on_host;
    kiln::sort(host.begin(), host.end(), kiln::on(queue()).after(done).signal(sorted_on_host));
    BOOST_TEST(sorted_on_host.status() == CL_COMPLETE);
    BOOST_TEST(host[0] == 1);
}

BOOST_AUTO_TEST_CASE(raw_handles_and_their_wrappers) {
    const kiln::vector<int> data({3, 1, 2}, queue());
    const compute::event ended = queue().enqueue_marker();
    cl_mem memory = data.get_buffer().get();
    const auto first = kiln::make_buffer_iterator<int>(memory);
    const auto last = kiln::make_buffer_iterator<int>(wrapper<cl_mem>{memory}, 3);
    kiln::sort(first, last, queue().get());
    kiln::reverse(first, last, kiln::on(queue().get()).after(ended.get()).after({ended, ended}));
    const std::vector<wrapper<cl_event>> events{{ended.get()}, {nullptr}};
    kiln::reverse(first + 1, last,
                  kiln::on(wrapper<cl_command_queue>{queue().get()}).after(events, compute::wait_list(ended)));
    BOOST_TEST(data.to_host() == (std::vector<int>{3, 1, 2}));
    BOOST_CHECK_THROW(kiln::on(cl_command_queue{}), kiln::invalid_argument);

    const private_context other;
    compute::user_event foreign(other.context);
    foreign.set_status(CL_COMPLETE);  // NVIDIA's driver waits for an open event when its context is released.
    BOOST_CHECK_THROW(kiln::sort(first, last, kiln::on(queue()).after(foreign)), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_is_left_to_finish) {
    const kiln::vector<std::uint32_t> input({1, 2, 3, 3, 7, 8}, queue()), two({0, 0}, queue()), count(1, queue());
    const auto into = kiln::on(queue()).into(count.begin());
    BOOST_TEST(driver_calls_during("clEnqueueRead", [&] {
                   kiln::copy_if(input.begin(), input.end(), two.begin(), is_odd, into);
               }) == 0U);
    BOOST_TEST(fault_of(queue()) == "kiln::copy_if: there are 4 results, but the output has room for 2");
    BOOST_TEST(fault_of(queue()) == "no error");
    BOOST_TEST(two.to_host() == (numbers{1, 3}));
    BOOST_TEST(count.front() == 4U);

    kiln::reduce_by_key(input.begin(), input.end(), input.begin(), kiln::make_discard_iterator(), two.begin(), into);
    BOOST_TEST(fault_of(queue()) == "kiln::reduce_by_key: there are 5 results, but the output has room for 2");
    BOOST_TEST(two.to_host() == (numbers{1, 2}));

    kiln::copy(input.begin() + 1, input.end(), two.begin(), kiln::on(queue()).limit(count.begin()));
    BOOST_TEST(fault_of(queue()) == "kiln::copy: the limit is 5, but one of the ranges has room for only 2");
    BOOST_TEST(two.to_host() == (numbers{2, 3}));

    BOOST_CHECK_THROW(
        kiln::copy_if(input.begin(), input.end(), two.begin(), is_odd, kiln::into(count.begin(), queue())),
        kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(an_output_may_end_where_the_input_begins) {
    const guarded<std::uint32_t> both({0, 0, 0, 1, 3, 5, 7, 9}), count({0});
    const auto into = kiln::on(queue()).into(count.begin());
    kiln::copy_if(both.begin() + 3, both.end(), both.begin(), is_odd, into);
    BOOST_TEST(fault_of(queue()) == "kiln::copy_if: there are 5 results, but the output has room for 3");
    BOOST_TEST(both.holds({1, 3, 5, 1, 3, 5, 7, 9}));
    BOOST_CHECK_THROW(kiln::copy_if(both.begin(), both.end(), both.begin(), is_odd, into), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_count_that_does_not_fit_its_type_is_not_written) {
    const kiln::vector<std::uint32_t> ones(numbers(300, 1), queue());
    const guarded<std::uint8_t> small({9});
    kiln::count_if(ones.begin(), ones.end(), is_odd, kiln::on(queue()).into(small.begin()));
    BOOST_TEST(fault_of(queue()).find("kiln::count_if: the position or count 300 is over 255") == 0U);
    kiln::upper_bound(ones.begin(), ones.end(), ones.begin(), ones.begin() + 1, small.begin(), kiln::on(queue()));
    BOOST_TEST(fault_of(queue()).find("kiln::upper_bound: the position or count 300 is over 255") == 0U);
    BOOST_TEST(small.holds({9}));
}

BOOST_AUTO_TEST_CASE(bad_offsets_are_reported_on_their_own_queue) {
    compute::command_queue other(queue().get_context(), queue().get_device());
    const kiln::vector<float> data({4, 3, 2, 1}, other);
    const kiln::vector<int> offsets({0, 3, 2}, other);
    const kiln::vector<kiln::ball<float, 1>> balls(2, other);
    kiln::segmented_sort(data.begin(), data.end(), offsets.begin(), offsets.end(), other);
    other.finish();
    fault_of(queue());  // Other cases may have left one.
    BOOST_TEST(fault_of(other).find("kiln::segmented_sort: the offsets of segment 1 decrease") == 0U);
    kiln::miniball<1>(data.begin(), data.end(), offsets.begin(), offsets.end(), balls.begin(), other);
    BOOST_TEST(fault_of(other) == "kiln::miniball: the offsets of set 1 decrease or leave the 4 points");
}

BOOST_AUTO_TEST_CASE(a_limit_is_never_ignored) {
    const kiln::vector<int> data({1, 2}, queue());
    const auto limited = kiln::on(queue()).limit(data.begin());
    std::vector<int> host{2, 1};
    BOOST_CHECK_THROW(kiln::sort(host.begin(), host.end(), limited), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::copy(host.begin(), host.end(), data.begin(), limited), kiln::invalid_argument);
    BOOST_CHECK_THROW(kiln::on(queue()).limit(data.end()), kiln::invalid_argument);
    BOOST_TEST(data.to_host() == (std::vector<int>{1, 2}));
}

BOOST_AUTO_TEST_CASE(a_reproducible_scan_has_the_same_bits_at_each_run) {
    std::vector<float> host(state_of(queue()).profile.is_cpu ? 200000 : 5000000);
    for (std::size_t i = 0; i < host.size(); ++i) host[i] = 1.0F / static_cast<float>(i % 1000 + 1);
    const kiln::vector<float> input(host, queue()), output(host.size(), queue());
    std::vector<float> first;
    for (int run = 0; run < 5; ++run) {
        kiln::inclusive_scan(input.begin(), input.end(), output.begin(), kiln::on(queue()).reproducible());
        if (run == 0) first = output.to_host();
        BOOST_TEST((output.to_host() == first));
    }
    BOOST_TEST(first.back() == std::accumulate(host.begin(), host.end(), 0.0), boost::test_tools::tolerance(1e-2));
}

BOOST_AUTO_TEST_CASE(with_checks_each_call_throws_at_once) {
    const scoped_variable checks("KILN_CHECK", "1");
    private_context own;
    const kiln::vector<int> data({-3, 2, 4}, own.queue), out(3, own.queue);
    const auto error_at = [&](int shift, int own_shift) {
        const auto body = [in = kiln::view(data), to = kiln::span(out).unchecked(), shift, own_shift](auto i) {
            kiln::var<std::array<int, 2>> pair;
            pair[i % 2 + own_shift] = kiln::select(i + 1 < 3, in[i + 1], 0);
            to[i + shift] = pair[0];
        };
        return error_of([&] { kiln::for_each_index(3, body, own.queue); });
    };
    BOOST_TEST(error_at(0, 0) == "no error");
    BOOST_TEST(error_at(1, 0) == "kiln::for_each_index: index 3 is out of range, as the size is 3");
    BOOST_TEST(error_at(-1, 0) == "kiln::for_each_index: index -1 is out of range, as the size is 3");
    BOOST_TEST(error_at(0, 1) == "kiln::for_each_index: index 2 is out of range, as the size is 2");
    BOOST_TEST(error_of([&] { kiln::gather(data.begin(), data.begin() + 2, data.begin(), out.begin(), own.queue); }) ==
               "kiln::gather: index -3 is out of range, as the size is 3");
    BOOST_TEST(error_of([&] {
                   kiln::launch("store(out, i, 1);", 4, {{"out", out}}, own.queue);
               }) == "kiln::launch: index 3 is out of range, as the size is 3");
}

BOOST_AUTO_TEST_SUITE_END()
