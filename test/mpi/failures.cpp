// One rank fails, in each way and at each point. All ranks must throw the same, and keep all elements between them.
#include "harness/random.hpp"
#include "mpi/world.hpp"
#include "support/driver.hpp"

#include <kiln/kiln.hpp>

#include <algorithm>
#include <numeric>

namespace {

using support::guarded;
using world::deal;
using numbers = std::vector<std::uint32_t>;
using iterator = const boost::compute::buffer_iterator<std::uint32_t>&;
using boost::compute::command_queue;

std::size_t culprit() { return world::size() / 2; }
bool is_culprit() { return world::rank() == culprit(); }
std::string blame() { return "rank " + std::to_string(culprit()) + " failed: "; }

const numbers& input() {
    static const numbers keys = world::generate(1200, perf::uniform<std::uint32_t>);
    return keys;
}

numbers sorted(numbers all) {
    std::sort(all.begin(), all.end());
    return all;
}

template <class Exception, class Action>
void check_throws(const std::string& words, const Action& action) {
    std::string message = "nothing was thrown";
    try {
        action();
    } catch (const Exception& failure) {
        message = failure.what();
    }
    BOOST_TEST(message.find(words) != std::string::npos, "'" << message << "' lacks '" << words << "'");
}

/// A call on keys, and on values that start as a copy of them.
struct trial {
    const char* name;
    numbers expected;
    std::function<void(iterator first, iterator last, iterator values, const command_queue&)> call;
    bool moves_values = false;
    bool moves_keys = true;  // Otherwise they must end as `expected` or as they were.
};

std::vector<trial> trials() {
    numbers sums = input();
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const numbers reversed(input().rbegin(), input().rend());
    using kiln::mpi::inclusive_scan, kiln::mpi::reverse, kiln::mpi::sort, kiln::mpi::sort_by_key;
    MPI_Comm comm = MPI_COMM_WORLD;
    const auto sort_backward = [=](iterator first, iterator last, iterator, const command_queue& queue) {
        sort(std::make_reverse_iterator(last), std::make_reverse_iterator(first), comm, queue);
    };
    numbers backward = sorted(input());
    for (std::size_t rank = 0; rank < world::size(); ++rank) {
        std::reverse(backward.data() + world::start_of(rank, backward.size(), deal::even),
                     backward.data() + world::start_of(rank + 1, backward.size(), deal::even));
    }
    return {
        {"sort of a composed range", backward, sort_backward},
        {"sort", sorted(input()), [=](auto first, auto last, auto, auto& queue) { sort(first, last, comm, queue); }},
        {"sort_by_key", sorted(input()),
         [=](auto first, auto last, auto values, auto& queue) { sort_by_key(first, last, values, comm, queue); }, true},
        {"reverse", reversed, [=](auto first, auto last, auto, auto& queue) { reverse(first, last, comm, queue); }},
        {"inclusive_scan", sums,
         [=](auto first, auto last, auto, auto& queue) { inclusive_scan(first, last, first, comm, queue); }, false,
         false},
        {"reduce and miniball", input(),
         [=](iterator first, iterator last, iterator, const command_queue& queue) {
             std::uint32_t total = 0;
             kiln::mpi::reduce(first, last, &total, comm, queue);
             const boost::compute::buffer_iterator<float> points(first.get_buffer(), first.get_index());
             kiln::mpi::miniball<3>(points, points + 3, comm, queue);
         },
         false, false}};
}

/// Runs `action` so that the step with this number fails, and returns whether there was such a step.
using saboteur = std::function<bool(std::size_t number, const std::function<void()>& action)>;

/// Returns how many of the runs threw.
std::size_t fail_each_step(
    const trial& tried, const saboteur& sabotage, const std::function<void()>& before = [] {}) {
    BOOST_TEST_INFO_SCOPE(tried.name);
    const numbers own = world::share_of(input(), deal::even), all_sorted = sorted(input());
    std::size_t throws = 0;
    for (std::size_t number = 0;; ++number) {
        BOOST_TEST_INFO_SCOPE("step " << number);
        const guarded<std::uint32_t> keys(own), values(own);
        std::exception_ptr thrown;
        const std::function<void()> action = [&] {
            try {
                tried.call(keys.begin(), keys.end(), values.begin(), support::queue());
            } catch (...) {
                thrown = std::current_exception();
            }
        };
        before();
        const bool was_reached = is_culprit() ? sabotage(number, action) : (action(), false);

        const numbers result = world::join(keys.to_host());
        if (tried.moves_values) BOOST_TEST(values.holds(keys.to_host()));
        BOOST_TEST(world::sum_of_ranks(thrown ? 1 : 0) == (thrown ? world::size() : 0));
        try {
            if (thrown) std::rethrow_exception(thrown);
            BOOST_TEST((result == tried.expected));
        } catch (const std::exception& failure) {
            ++throws;
            BOOST_TEST(std::string(failure.what()).find(blame()) != std::string::npos, failure.what());
            if (dynamic_cast<const kiln::out_of_memory*>(&failure) != nullptr) BOOST_TEST((result == input()));
            BOOST_TEST(
                (tried.moves_keys ? sorted(result) == all_sorted : result == input() || result == tried.expected));
        }
        if (world::sum_of_ranks(was_reached ? 1 : 0) == 0) return throws;
    }
}

/// Fails `how_many` calls of this function of the driver in a row.
saboteur failing(std::string_view name, cl_int status, std::size_t how_many) {
    return [=](std::size_t number, const std::function<void()>& action) {
        std::size_t calls = 0;
        const auto hook = [&](std::string_view function, std::size_t /*bytes*/) {
            return function == name && calls++ >= number && calls - number <= how_many ? status : CL_SUCCESS;
        };
        support::with_driver_hook(hook, action);
        return calls > number;
    };
}

void free_scratch() {
    support::queue().finish();
    kiln::detail::runtime::instance().free_idle_scratch(support::queue().get_device().id());
}

const auto each_allocation = boost::unit_test::label("each_allocation");

}  // namespace

BOOST_AUTO_TEST_SUITE(failures)

BOOST_AUTO_TEST_CASE(a_bad_range_on_one_rank_changes_nothing) {
    const numbers own = world::share_of(input(), deal::even);
    for (const trial& tried : trials()) {
        const guarded<std::uint32_t> keys(own), values(own);
        check_throws<kiln::invalid_argument>(blame() + "the ", [&] {
            tried.call(keys.begin(), keys.end() + (is_culprit() ? 1000 : 0), values.begin(), support::queue());
        });
        BOOST_TEST(keys.holds(own));
    }
    numbers on_host = own;
    check_throws<kiln::invalid_argument>(blame() + "the range is reversed", [&] {
        kiln::mpi::sequence(on_host.begin() + (is_culprit() ? 2 : 0), on_host.begin() + 1, MPI_COMM_WORLD);
    });
    BOOST_TEST((on_host == own));
}

BOOST_AUTO_TEST_CASE(calls_that_cannot_meet_are_refused) {
    std::uint32_t key = 1;
    check_throws<kiln::invalid_argument>("MPI_COMM_NULL", [&] { kiln::mpi::reverse(&key, &key + 1, MPI_COMM_NULL); });
    if (world::size() == 1) return;
    check_throws<kiln::invalid_argument>("makes another call", [&] {
        if (is_culprit()) return kiln::mpi::reverse(&key, &key + 1, MPI_COMM_WORLD);
        kiln::mpi::sequence(&key, &key + 1, MPI_COMM_WORLD);
    });
}

BOOST_AUTO_TEST_CASE(an_exception_of_the_users_reaches_every_rank) {
    numbers own = world::share_of(input(), deal::even);
    const auto order = [](std::uint32_t a, std::uint32_t b) {
        return is_culprit() ? throw std::domain_error("no order today") : a < b;
    };
    check_throws<kiln::error>(blame() + "no order today",
                              [&] { kiln::mpi::sort(own.begin(), own.end(), order, MPI_COMM_WORLD, kiln::on_host); });
}

BOOST_AUTO_TEST_CASE(each_device_allocation, *each_allocation) {
    for (const trial& tried : trials()) {
        const std::size_t throws =
            fail_each_step(tried, failing("clCreateBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE, SIZE_MAX), free_scratch);
        if (world::size() > 1) BOOST_TEST(throws != 0U);
    }
}

/// The first of the two runs only builds the programs. A driver's compiler does not survive a failing operator new.
BOOST_AUTO_TEST_CASE(each_host_allocation, *each_allocation) {
    for (const trial& tried : trials()) {
        fail_each_step(tried, [](std::size_t /*number*/, const auto& action) { return action(), false; });
        const std::size_t throws = fail_each_step(tried, world::with_failing_new);
        if (world::size() > 1) BOOST_TEST(throws != 0U);
    }
}

BOOST_AUTO_TEST_CASE(each_allocation_for_host_ranges, *each_allocation) {
    const numbers own = world::share_of(input(), deal::even);
    numbers on_host;
    const auto sort_on_host = [&](iterator first, iterator /*last*/, iterator /*values*/, const command_queue& queue) {
        const auto publish = [&] {
            clEnqueueWriteBuffer(queue.get(), first.get_buffer().get(), CL_TRUE, 4 * first.get_index(), 4 * own.size(),
                                 on_host.data(), 0, nullptr, nullptr);
        };
        try {
            kiln::mpi::sort(on_host.begin(), on_host.end(), MPI_COMM_WORLD, queue);
        } catch (...) {
            publish();
            throw;
        }
        publish();
    };
    const std::size_t throws =
        fail_each_step({"sort", sorted(input()), sort_on_host}, world::with_failing_new, [&] { on_host = own; });
    if (world::size() > 1) BOOST_TEST(throws != 0U);
}

/// Reads feed the search and the exchange, and launches are the search and the merges. The sort's own first launch
/// is its only one at this size, so it has nothing to leave half done.
BOOST_AUTO_TEST_CASE(each_transfer_and_launch, *each_allocation) {
    const world::short_messages chunks(400);
    const world::separate_memory buffered;
    for (const char* const function :
         {"clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer", "clEnqueueNDRangeKernel"}) {
        BOOST_TEST_INFO_SCOPE(function);
        for (const trial& tried : trials()) fail_each_step(tried, failing(function, CL_INVALID_OPERATION, 1));
    }
}

/// The culprit forgets its programs before each run, and cannot build the next one.
BOOST_AUTO_TEST_CASE(each_build, *each_allocation) {
    const auto forget = [] {
        if (is_culprit()) kiln::cache::release(support::queue().get_context());
    };
    for (const trial& tried : trials())
        BOOST_TEST(fail_each_step(tried, failing("clBuildProgram", CL_BUILD_PROGRAM_FAILURE, SIZE_MAX), forget) != 0U);
}

BOOST_AUTO_TEST_SUITE_END()
