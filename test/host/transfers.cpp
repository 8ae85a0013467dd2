// Large copies to and from a device with memory of its own, which pass through pinned chunks on several threads.
#include <kiln/kiln.hpp>

#include "host/places.hpp"
#include "support/driver.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <thread>
#include <vector>

using namespace support;

namespace {

constexpr std::size_t chunk_bytes = small_chunks::bytes, threads = small_chunks::threads;

bool survives_round_trip(const compute::command_queue& device, std::size_t count, std::size_t seed = 1) {
    const std::vector<double> given = random_bits<double>(count, seed);
    const guarded<double> on_device(std::vector<double>(count), 3, device);
    kiln::copy(given.begin(), given.end(), on_device.begin(), device);
    std::vector<double> back(count + 2);
    kiln::copy(on_device.begin(), on_device.end(), back.begin() + 1, device);
    return static_cast<bool>(on_device.holds(given)) &&
           static_cast<bool>(on_device.holds({back.begin() + 1, back.end() - 1})) && back.front() == 0 &&
           back.back() == 0;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(host_transfers)

BOOST_AUTO_TEST_CASE(every_byte_arrives_through_bounded_memory) {
    const small_chunks own;
    std::size_t pinned_bytes = 0;
    const auto count_chunks = [&](std::string_view function, std::size_t bytes) {
        if (function == "clCreateBuffer" && bytes == 2 * chunk_bytes) pinned_bytes += bytes;
        return CL_SUCCESS;
    };
    with_driver_hook(count_chunks, [&] {
        for (const std::size_t count : sizes_around({125, 250, 375, 750, 875, 100000}))
            BOOST_TEST(survives_round_trip(own.queue, count), count);
    });
    BOOST_TEST(pinned_bytes == threads * 2 * chunk_bytes);
}

BOOST_AUTO_TEST_CASE(vectors_and_staged_ranges_keep_the_order_of_their_queue) {
    const bool has_out_of_order =
        (queue().get_device().get_info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES) &
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    const small_chunks own(has_out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    ints given = ints_below(1000, 100001);
    const ints reversed(given.rbegin(), given.rend());
    const kiln::vector<int> on_device(given.begin(), given.end(), own.queue);
    kiln::reverse(on_device, own.queue);
    BOOST_TEST(on_device.to_host() == reversed);
    kiln::reverse(given, kiln::on_device(own.queue));
    BOOST_TEST(given == reversed);
}

/// Intel's CPU runtime returns from a small blocking write before it has run it, as OpenCL 1.2 allows.
BOOST_AUTO_TEST_CASE(another_queue_sees_a_copy_from_the_host_once_it_has_returned) {
    const private_context own;
    const compute::command_queue other(own.context, own.queue.get_device());
    for (int round = 0; round < 200; ++round) {
        const ints first{round, 1, 2}, second{3, round, 4};
        const kiln::vector<int> on_device(first, own.queue);
        BOOST_TEST_REQUIRE(on_device.to_host(other) == first, "after the constructor");
        kiln::copy(second, on_device, own.queue);
        BOOST_TEST_REQUIRE(on_device.to_host(other) == second, "after a plain copy");
        kiln::copy(first.begin(), first.end(), std::make_reverse_iterator(on_device.end()), own.queue);
        BOOST_TEST_REQUIRE(on_device.to_host(other) == ints(first.rbegin(), first.rend()), "after a copy by a kernel");
    }
}

BOOST_AUTO_TEST_CASE(two_threads_transfer_at_once) {
    const small_chunks own;
    const auto repeat = [&](std::size_t seed) {
        const compute::command_queue device(own.context, own.queue.get_device());
        bool all_arrived = true;
        for (std::size_t round = 0; round < 10; ++round) {
            ints given(50000);
            std::fill(given.begin(), given.end(), static_cast<int>(2 * round + seed));
            all_arrived = all_arrived && kiln::vector<int>(given, device).to_host() == given;
        }
        return all_arrived;
    };
    bool other_arrived = false;
    std::thread other([&] { other_arrived = repeat(1); });
    const bool own_arrived = repeat(0);
    other.join();
    BOOST_TEST((own_arrived && other_arrived));
}

BOOST_AUTO_TEST_CASE(a_lack_of_pinned_memory_only_slows_it) {
    for (const std::size_t granted : {0U, 1U}) {
        const small_chunks own;
        std::size_t asked = 0;
        const auto refuse = [&](std::string_view function, std::size_t bytes) {
            const bool is_refused = function == "clCreateBuffer" && bytes == 2 * chunk_bytes && asked++ >= granted;
            return is_refused ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
        };
        with_driver_hook(refuse, [&] { BOOST_TEST(survives_round_trip(own.queue, 10000)); });
        BOOST_TEST(asked > granted);
    }
}

BOOST_AUTO_TEST_CASE(a_failed_chunk_is_reported) {
    const small_chunks own;
    // Only this thread's calls can be made to fail, so it gets the only chunks.
    const auto fail = [asked = std::make_shared<std::size_t>(0)](std::string_view function, std::size_t bytes) {
        if (function == "clCreateBuffer" && bytes == 2 * chunk_bytes && (*asked)++ != 0)
            return CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return function == "clEnqueueWriteBuffer" && ++*asked > 5 ? CL_INVALID_OPERATION : CL_SUCCESS;
    };
    BOOST_CHECK_THROW(with_driver_hook(fail, [&] { const kiln::vector<int> lost(ints(10000), own.queue); }),
                      kiln::error);
    BOOST_TEST(survives_round_trip(own.queue, 10000));
}

BOOST_AUTO_TEST_SUITE_END()
