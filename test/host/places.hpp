// The places in which a call on host ranges can run.
#pragma once

#include <kiln/on.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <cstddef>
#include <functional>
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
