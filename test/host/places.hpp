// The places in which a call on host ranges can run.
#pragma once

#include <kiln/on.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <vector>

namespace support {

using ints = std::vector<int>;

/// Makes a device look as if it shared the host's memory or had its own, until the end of the scope.
class scoped_sharing {
public:
    scoped_sharing(const compute::command_queue& device, bool shares)
        : flag_(state_of(device).profile.shares_host_memory), before_(std::exchange(flag_, shares)) {}
    ~scoped_sharing() { flag_ = before_; }
    scoped_sharing(const scoped_sharing&) = delete;
    scoped_sharing& operator=(const scoped_sharing&) = delete;

private:
    bool& flag_;
    bool before_;
};

/// A device with memory of its own, to which even short transfers go in pinned chunks.
struct small_chunks : private_context {
    static constexpr std::size_t bytes = 1000, threads = 3;  // A chunk need not end where an element does.

    explicit small_chunks(cl_command_queue_properties properties = 0) : private_context(properties) {
        kiln::detail::device_state& state = state_of(queue);
        state.profile.shares_host_memory = false;
        for (kiln::detail::pinned_chunks* each : {&state.pinned, &state.pinned_for_downloads}) {
            each->chunk_bytes = each->least_bytes = bytes;
            each->most_threads = threads;
        }
    }
};

/// Kiln's choice, the host, the device as it is, and the device with copies.
inline void everywhere(const std::function<void(const kiln::execution&)>& check) {
    BOOST_TEST_CONTEXT("automatic") check(queue());
    BOOST_TEST_CONTEXT("on the host") check(kiln::on_host);
    BOOST_TEST_CONTEXT("on the device") check(kiln::on_device(queue()));
    const scoped_sharing separate(queue(), false);
    BOOST_TEST_CONTEXT("on the device, with copies") check(kiln::on_device(queue()));
}

/// Numbers from 0 up to `bound`.
inline ints ints_below(int bound, std::size_t count, std::size_t seed = 1) {
    ints numbers = random_bits<int>(count, seed);
    for (int& each : numbers) each = (each & 0xffffff) % bound;
    return numbers;
}

}  // namespace support
