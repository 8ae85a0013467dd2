// KILN_MEMORY_LIMIT, and a driver that runs out of memory.
#include <kiln/kiln.hpp>

#include "support/driver.hpp"
#include "support/guarded.hpp"
#include "support/sorting.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

using namespace support;
namespace detail = kiln::detail;

namespace {

struct limited_context {
    explicit limited_context(std::size_t bytes) : limit("KILN_MEMORY_LIMIT", std::to_string(bytes)) {}

    scoped_variable limit;
    private_context context;
    const compute::command_queue& queue = context.queue;
};

/// Many equal keys, and values that show whether those kept their order.
struct pairs {
    pairs(std::size_t count, const compute::command_queue& queue)
        : given_keys(few_keys(count)),
          given_values(random_bits<int>(count, 2)),
          keys(given_keys, 3, queue),
          values(given_values, 5, queue) {}

    static std::vector<int> few_keys(std::size_t count) {
        std::vector<int> result = random_bits<int>(count);
        for (int& key : result) key = key % 100 * 20000003;
        return result;
    }

    void check_sorted(bool descending = false) const {
        static std::map<std::pair<std::size_t, bool>, std::vector<std::size_t>> orders;  // the count decides the keys
        std::vector<std::size_t>& order = orders[{given_keys.size(), descending}];
        if (order.empty()) order = stable_order(given_keys, descending);
        BOOST_TEST(keys.holds(permuted(given_keys, order)));
        BOOST_TEST(values.holds(permuted(given_values, order)));
    }

    void check_untouched() const {
        BOOST_TEST(keys.holds(given_keys));
        BOOST_TEST(values.holds(given_values));
    }

    std::vector<int> given_keys, given_values;
    guarded<int> keys, values;
};

using sort_of_pairs = std::function<void(const pairs&, const compute::command_queue&)>;

/// One for each way that sort_ranges.hpp has.
const std::vector<sort_of_pairs>& sorts() {
    static const std::vector<sort_of_pairs> all{
        [](const pairs& data, const compute::command_queue& queue) {
            kiln::stable_sort_by_key(data.keys.begin(), data.keys.end(), data.values.begin(), queue);
        },
        [](const pairs& data, const compute::command_queue& queue) {
            kiln::stable_sort_by_key(
                data.keys.begin(), data.keys.end(), data.values.begin(), [](auto a, auto b) { return a < b; }, queue);
        },
        [](const pairs& data, const compute::command_queue& queue) {
            const auto both = kiln::make_zip_iterator(data.keys.begin(), data.values.begin());
            const auto long_key = [](auto pair) {
                const auto key = kiln::get<0>(pair);
                return kiln::keys(kiln::cast<std::int64_t>(key >> 28), kiln::cast<std::int64_t>(key));
            };
            kiln::stable_sort(both, both + (data.keys.end() - data.keys.begin()), kiln::by(long_key), queue);
        }};
    return all;
}

bool needs_memory(std::string_view function) {
    return function == "clCreateBuffer" || function.substr(0, 9) == "clEnqueue";
}

/// A count that no sort does in one launch.
std::size_t several_launches() { return target_of(queue()).tuning.get<cpu_sort_tuning>().serial_items + 1000; }

void free_scratch(const compute::command_queue& queue) { detail::device_call(queue).make_room(); }

}  // namespace

BOOST_AUTO_TEST_SUITE(little_memory)

BOOST_AUTO_TEST_CASE(sorts_go_in_pieces_within_the_limit) {
    constexpr std::size_t limit = 40000;
    const limited_context own(limit);
    const detail::memory_account& account = *state_of(own.queue).scratch.account();
    std::size_t largest_buffer = 0;
    const auto watch = [&](std::string_view function, std::size_t bytes) {
        largest_buffer = std::max(largest_buffer, bytes);
        if (function == "clCreateBuffer") BOOST_TEST(account.booked <= limit);
        return CL_SUCCESS;
    };
    for (const sort_of_pairs& sort : sorts()) {
        for (const std::size_t count : {8191U, 8192U, 8193U, 30011U}) {
            const pairs data(count, own.queue);
            with_driver_hook(watch, [&] { sort(data, own.queue); });
            data.check_sorted();
            BOOST_TEST(state_of(own.queue).scratch.idle_bytes() <= limit);
        }
    }
    BOOST_TEST((largest_buffer != 0 && largest_buffer <= limit));

    const pairs data(20000, own.queue);
    kiln::sort_by_key(data.keys.begin(), data.keys.end(), data.values.begin(), std::greater<>(), own.queue);
    data.check_sorted(true);
}

BOOST_AUTO_TEST_CASE(pieces_shrink_when_memory_does) {
    const pairs data(33000, queue());
    detail::device_call call(queue());
    detail::argument_checker check("sort", call.context());
    const std::less<> less;
    const detail::device_order<int, std::less<>, true> order(less, check);
    const detail::sort_job job{detail::erase_range(detail::as_range(data.keys.begin())),
                               detail::erase_range(detail::as_range(data.values.begin())), 33000};
    std::size_t largest = 16384;
    const auto sort_piece = [&](const detail::sort_job& piece) {
        if (piece.count.most > largest) throw kiln::out_of_memory(piece.count.most, largest);
        order.sort_at_once(call, piece);
        largest -= largest > 1000 ? largest / 8 : 0;
    };
    detail::sort_in_pieces(call, job, sort_piece, [&](auto a, auto b) { return order.less(a, b); });
    data.check_sorted();
    BOOST_TEST(largest <= 1000U);
}

BOOST_AUTO_TEST_CASE(with_no_way_left_it_throws_and_the_data_is_untouched) {
    const limited_context own(7);
    for (const sort_of_pairs& sort : sorts()) {
        const pairs data(20000, own.queue);
        BOOST_CHECK_EXCEPTION(sort(data, own.queue), kiln::out_of_memory,
                              [](const auto& error) { return error.limit() == 7 && error.bytes_needed() > 7; });
        data.check_untouched();
    }
}

BOOST_AUTO_TEST_CASE(the_limit_is_for_all_contexts_and_idle_scratch_makes_way) {
    const limited_context first(1000);
    const limited_context second(1000);
    {
        detail::device_call holder(first.queue);
        holder.scratch(600);
        BOOST_CHECK_THROW(detail::device_call(second.queue).scratch(600), kiln::out_of_memory);
    }
    detail::device_call(second.queue).scratch(600);
    BOOST_TEST(state_of(first.queue).scratch.idle_bytes() == 0U);
    BOOST_TEST(kiln::vector<char>(5000, first.queue).size() == 5000U);  // the user's memory, not Kiln's
}

BOOST_AUTO_TEST_CASE(a_limit_that_is_no_number) {
    for (const char* text : {"1G", "-1", "1e9", "1,000", " 5", "99999999999999999999"}) {
        const scoped_variable limit("KILN_MEMORY_LIMIT", text);
        BOOST_CHECK_THROW(private_context(), kiln::invalid_argument);
    }
}

BOOST_AUTO_TEST_CASE(each_allocation_and_enqueue_fails_once_in_turn) {
    for (const bool is_in_order : {true, false}) {
        const compute::command_queue on(queue().get_context(), queue().get_device(),
                                        is_in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        for (const sort_of_pairs& sort : sorts()) {
            std::size_t calls = 1;
            for (std::size_t failing = 0; failing < calls; ++failing) {
                const pairs data(several_launches(), on);
                free_scratch(on);
                calls = 0;
                const auto fail_one = [&](std::string_view function, std::size_t /*bytes*/) {
                    return needs_memory(function) && calls++ == failing ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
                };
                with_driver_hook(fail_one, [&] { sort(data, on); });
                data.check_sorted();
            }
            BOOST_TEST(calls > 4U);
            if (!is_in_order) break;  // the barriers are the same for all
        }
    }
}

BOOST_AUTO_TEST_CASE(memory_runs_out_for_good_at_each_allocation_in_turn) {
    // Some drivers refuse a buffer, and others its first use.
    for (const std::string_view refused : {"clCreateBuffer", "clEnqueueFillBuffer"}) {
        for (const sort_of_pairs& sort : sorts()) {
            std::size_t granted = 0;
            for (;; ++granted) {
                const pairs data(33000, queue());
                free_scratch(queue());
                std::size_t calls = 0;
                const auto run_out = [&](std::string_view function, std::size_t /*bytes*/) {
                    return function == refused && calls++ >= granted ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
                };
                try {
                    with_driver_hook(run_out, [&] { sort(data, queue()); });
                    data.check_sorted();
                    break;
                } catch (const kiln::out_of_memory&) {
                    data.check_untouched();
                }
            }
            BOOST_TEST(granted != 0U);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_launch_that_keeps_failing_is_out_of_memory_only_if_nothing_has_changed) {
    for (std::size_t granted = 0; granted < 2; ++granted) {
        const pairs data(several_launches(), queue());
        std::size_t calls = 0;
        const auto run_out = [&](std::string_view function, std::size_t /*bytes*/) {
            return function == "clEnqueueNDRangeKernel" && calls++ >= granted ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
        };
        BOOST_CHECK_EXCEPTION(
            with_driver_hook(run_out, [&] { sorts()[0](data, queue()); }), kiln::error, [&](const kiln::error& error) {
                return (dynamic_cast<const kiln::out_of_memory*>(&error) != nullptr) == (granted == 0);
            });
        if (granted == 0) data.check_untouched();
    }
}

BOOST_AUTO_TEST_SUITE_END()
