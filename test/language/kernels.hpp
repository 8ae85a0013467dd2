// Runs a body of kiln::for_each_index in both of its places.
#pragma once

#include <kiln/algorithm/for_each_index.hpp>
#include <kiln/error.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <string>
#include <vector>

namespace support {

/// Calls body(i, a span that starts as `initial`), and expects the same result on the device and with kiln::on_host.
template <class T, class Body>
void check_kernel(int count, const std::vector<T>& initial, const std::vector<T>& expected, const Body& body) {
    for (const auto& place : {kiln::on_device(queue()), kiln::on_host(queue())}) {
        const guarded<T> data(initial);
        kiln::for_each_index(
            count, [&body, all = kiln::span(data)](auto i) { body(i, all); }, place);
        BOOST_TEST(data.holds(expected), (place.where == kiln::place::host ? "on the host" : "on the device"));
    }
}

/// Whether the call throws kiln::invalid_argument with these words.
template <class Call>
boost::test_tools::predicate_result is_refused(const char* words, const Call& call) {
    boost::test_tools::predicate_result result(false);
    try {
        call();
        result.message() << "nothing was thrown";
    } catch (const kiln::invalid_argument& refusal) {
        result = std::string(refusal.what()).find(words) != std::string::npos;
        result.message() << refusal.what();
    }
    return result;
}

}  // namespace support
