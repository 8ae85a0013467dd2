// What the tests across ranks share. Every rank makes the whole input and the standard library's result for it, and
// compares its own share. No check may end a case early, since the other ranks would wait for this one.
#pragma once

#include "support/guarded.hpp"

#include <kiln/mpi.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <vector>

namespace world {

std::size_t rank();
std::size_t size();

/// The examples of kiln/mpi.hpp have this fixture and this precondition.
struct own_rank {
    unsigned rank = static_cast<unsigned>(world::rank());
};
inline boost::test_tools::assertion_result has_two_ranks(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result result(size() == 2);
    result.message() << "the examples are for two ranks";
    return result;
}

/// How the elements are dealt out: evenly, at random with every third rank empty, or all to one rank.
enum class deal { even, uneven, first_only, last_only };
inline constexpr std::array deals{deal::even, deal::uneven, deal::first_only, deal::last_only};

/// Where a rank's share of `count` elements starts.
std::size_t start_of(std::size_t rank, std::size_t count, deal how);

template <class T>
std::vector<T> share_of(const std::vector<T>& all, deal how) {
    return {all.data() + start_of(rank(), all.size(), how), all.data() + start_of(rank() + 1, all.size(), how)};
}

template <class Element>
auto generate(std::size_t count, const Element& element) {
    std::vector<decltype(element(count))> all;
    for (std::size_t i = 0; i < count; ++i) all.push_back(element(i));
    return all;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

/// Runs call(first, last) on this rank's share, on the device and on the host, and compares each with `expected`.
template <class T, class Call>
void check_in_both_places(const std::vector<T>& input, const std::vector<T>& expected, deal how, const Call& call) {
    std::vector<T> on_host = share_of(input, how);
    const support::guarded<T> on_device(on_host);
    call(on_device.begin(), on_device.end());
    BOOST_TEST(on_device.holds(share_of(expected, how)));
    call(on_host.begin(), on_host.end());
    BOOST_TEST(same_bits(on_host, share_of(expected, how)));
}

std::uint64_t sum_of_ranks(std::uint64_t value);

/// Returns all ranks' shares, in rank order.
std::vector<std::uint32_t> join(const std::vector<std::uint32_t>& share);

/// What this rank has handed to MPI.
struct traffic {
    std::size_t collectives = 0, collective_bytes = 0;  // The bytes are those of each operation's result.
    std::size_t messages = 0, message_bytes = 0, longest_message = 0;
};

traffic traffic_during(const std::function<void()>& action);

/// Runs `action`, in which this thread's use of operator new with that number fails. Returns whether it got that far.
bool with_failing_new(std::size_t number, const std::function<void()>& action);

/// Until the end of the scope, this rank's elements pass through buffers on the host, as those of a GPU do.
class separate_memory {
public:
    explicit separate_memory(bool is_wanted = true)
        : state_(kiln::detail::runtime::instance().state_of(support::queue().get())),
          usual_(state_->profile.shares_host_memory) {
        if (is_wanted) state_->profile.shares_host_memory = false;
    }
    ~separate_memory() { state_->profile.shares_host_memory = usual_; }
    separate_memory(const separate_memory&) = delete;
    separate_memory& operator=(const separate_memory&) = delete;

private:
    std::shared_ptr<kiln::detail::device_state> state_;
    bool usual_;
};

/// Makes messages short until the end of the scope.
class short_messages {
public:
    explicit short_messages(std::size_t bytes) : usual_(std::exchange(kiln::detail::mpi::message_bytes, bytes)) {}
    ~short_messages() { kiln::detail::mpi::message_bytes = usual_; }
    short_messages(const short_messages&) = delete;
    short_messages& operator=(const short_messages&) = delete;

private:
    std::size_t usual_;
};

}  // namespace world
