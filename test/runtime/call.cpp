// Scratch, ordering, and the cost of a warm call.
#include <kiln/kiln.hpp>

#include "support/allocations.hpp"
#include "support/driver.hpp"
#include "support/guarded.hpp"
#include "support/sorting.hpp"

#include <boost/compute/user_event.hpp>
#include <boost/test/unit_test.hpp>

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

using namespace support;
namespace detail = kiln::detail;

namespace {

detail::device_memory bytes_in(cl_mem buffer) { return {buffer, nullptr, 0, 1}; }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(call, private_context)

BOOST_AUTO_TEST_CASE(a_warm_call_allocates_nothing) {
    const guarded<float> keys(random_bits<float>(120000), 0, queue);
    const guarded<float> values(random_bits<float>(120000), 0, queue);
    const guarded<kiln::ball<float, 3>> balls(std::vector<kiln::ball<float, 3>>(100), 0, queue);
    const auto everything = [&](std::ptrdiff_t shorter) {
        kiln::reverse(keys.begin() + shorter, keys.end(), queue);
        kiln::reverse_copy(keys.begin() + shorter, keys.end(), values.begin(), queue);
        kiln::sort_by_key(keys.begin() + shorter, keys.end(), values.begin(), queue);
        kiln::sequence(values.begin() + shorter, values.end(), shorter, queue);
        kiln::miniball<3>(values.begin() + shorter, values.begin() + shorter + 1800, 6, balls.begin(), queue);
        queue.finish();
    };
    state_of(queue).profile.compiles_at_launch = false;  // the exit guard's list may grow at any call
    everything(0);
    const std::size_t scratch = state_of(queue).scratch.idle_bytes();
    BOOST_TEST(allocations_during([&] { everything(1234); }) == 0U);
    BOOST_TEST(state_of(queue).scratch.idle_bytes() == scratch);
}

using key_types = std::tuple<std::uint8_t, std::uint32_t, double>;
BOOST_AUTO_TEST_CASE_TEMPLATE(sort_scratch_is_one_copy_and_15_percent, Key, key_types) {
    const std::size_t count = (target_of(queue).device.is_cpu ? 4 : 64) * 1000003 / sizeof(Key);
    const guarded<Key> keys(random_bits<Key>(count), 0, queue);
    kiln::sort(keys.begin(), keys.end(), queue);
    BOOST_TEST(state_of(queue).scratch.idle_bytes() >= count * sizeof(Key));
    BOOST_TEST(state_of(queue).scratch.idle_bytes() <= count * sizeof(Key) * 115 / 100);
}

BOOST_AUTO_TEST_CASE(a_growing_input_replaces_its_scratch) {
    for (std::size_t bytes = 1000; bytes <= 100000; bytes += 1000) detail::device_call(queue).scratch(bytes);
    BOOST_TEST(state_of(queue).scratch.idle_bytes() < 102000U);
}

BOOST_AUTO_TEST_CASE(scratch_in_use_goes_only_to_its_own_queue) {
    const compute::command_queue other(queue.get_context(), queue.get_device());
    const compute::buffer source(queue.get_context(), 4096);
    compute::user_event gate(queue.get_context());
    queue.enqueue_barrier(gate);
    cl_mem busy = nullptr;
    {
        detail::device_call call(queue);
        busy = call.scratch(4096);
        call.copy(bytes_in(source.get()), bytes_in(busy), 4096);
    }
    BOOST_TEST(detail::device_call(queue).scratch(4096) == busy);
    BOOST_TEST(detail::device_call(other).scratch(4096) != busy);
    gate.set_status(CL_COMPLETE);
    queue.finish();

    detail::device_call later(other);
    cl_mem first = later.scratch(4096);
    BOOST_TEST((first == busy || later.scratch(4096) == busy));
}

BOOST_AUTO_TEST_CASE(a_chain_stays_with_its_queue_and_gets_a_new_epoch_each_time) {
    const compute::command_queue other(queue.get_context(), queue.get_device());
    const detail::tile_chain first = detail::device_call(queue).scratch_for_chain(100);
    const detail::tile_chain second = detail::device_call(queue).scratch_for_chain(10);
    BOOST_TEST(second.words == first.words);
    BOOST_TEST(second.epoch == first.epoch + 1);
    queue.finish();
    BOOST_TEST(detail::device_call(other).scratch_for_chain(10).words != first.words);
    BOOST_TEST(detail::device_call(queue).scratch(80) != first.words);
}

BOOST_AUTO_TEST_CASE(a_chain_is_cleared_when_its_epochs_run_out) {
    const compute::buffer words(detail::device_call(queue).scratch_for_chain(1).words);
    const std::array<cl_ulong, 2> stale{1, 2};
    queue.enqueue_write_buffer(words, 0, sizeof(stale), stale.data());
    detail::scratch_blocks lent;
    BOOST_TEST_REQUIRE(state_of(queue).scratch.lend(lent, {8, true}, {queue.get(), nullptr}));
    lent.back().epoch = detail::scratch_block::last_epoch;
    state_of(queue).scratch.take_back(lent);

    BOOST_TEST(detail::device_call(queue).scratch_for_chain(1).epoch == 1U);
    std::array<cl_ulong, 2> found = stale;
    queue.enqueue_read_buffer(words, 0, sizeof(found), found.data());
    BOOST_TEST(found == (std::array<cl_ulong, 2>{}));
}

BOOST_AUTO_TEST_CASE(queues_that_come_and_go_leave_few_chains) {
    for (int i = 0; i < 100; ++i)
        detail::device_call(compute::command_queue(context, queue.get_device())).scratch_for_chain(127);
    BOOST_TEST(state_of(queue).scratch.idle_bytes() < 20 * 1024U);
}

BOOST_AUTO_TEST_CASE(scratch_is_free_for_all_once_the_call_has_waited) {
    const compute::command_queue other(queue.get_context(), queue.get_device());
    const compute::buffer source(queue.get_context(), 4096);
    const auto refuse_markers = [](std::string_view function, std::size_t /*bytes*/) {
        return function == "clEnqueueMarkerWithWaitList" ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    };
    cl_mem used = nullptr;
    const auto use = [&](bool reads) {
        detail::device_call call(queue);
        used = call.scratch(4096);
        call.copy(bytes_in(source.get()), bytes_in(used), 4096);
        char first = 0;
        if (reads) call.read(used, &first, 1);
    };
    BOOST_TEST(driver_calls_during("clEnqueueMarker", [&] { use(true); }) == 0U);
    BOOST_TEST(detail::device_call(other).scratch(4096) == used);
    with_driver_hook(refuse_markers, [&] { use(false); });
    BOOST_TEST(detail::device_call(other).scratch(4096) == used);
}

BOOST_AUTO_TEST_CASE(scratch_that_cannot_be_had) {
    const std::size_t bytes = std::size_t{1} << 60;
    BOOST_CHECK_EXCEPTION(
        detail::device_call(queue).scratch(bytes), kiln::out_of_memory,
        [&](const kiln::out_of_memory& error) { return error.bytes_needed() == bytes && error.limit() < bytes; });
}

BOOST_AUTO_TEST_CASE(an_out_of_order_queue) {
    const private_context unordered(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const std::vector<int> keys = random_bits<int>(100000);
    const guarded<int> data(keys, 0, unordered.queue);
    kiln::sort(data.begin(), data.end(), unordered.queue);
    kiln::reverse(data.begin(), data.end(), unordered.queue);
    BOOST_TEST(data.holds(sorted(keys, true)));
}

BOOST_AUTO_TEST_SUITE_END()
