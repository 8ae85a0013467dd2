// Every call rejects a bad range before it changes anything.
#include <kiln/kiln.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <functional>
#include <string>

using namespace support;

namespace {

using iterator = compute::buffer_iterator<float>;
using ball = kiln::ball<float, 1>;

constexpr auto is_small = [](auto x) { return x < 1; };

struct fixture {
    std::vector<float> input = random_bits<float>(64);
    guarded<float> data{input, 0};
    guarded<float> other{input, 0};
    guarded<ball> balls{std::vector<ball>(200)};
    guarded<int> offsets{{0, 1, 2}};

    void check_rejected(const std::string& reason, const std::function<void()>& call) const {
        BOOST_CHECK_EXCEPTION(call(), kiln::invalid_argument, [&](const kiln::invalid_argument& error) {
            BOOST_TEST_INFO(error.what());
            return std::string(error.what()).find(reason) != std::string::npos;
        });
        BOOST_TEST(data.holds(input));
        BOOST_TEST(other.holds(input));
        BOOST_TEST(balls.holds(std::vector<ball>(200)));
    }

    void check_all_reject(const std::string& reason, const iterator& first, const iterator& last,
                          const compute::command_queue& on = queue()) const {
        check_rejected(reason, [&] { kiln::reverse(first, last, on); });
        check_rejected(reason, [&] { kiln::reverse_copy(first, last, other.begin(), on); });
        check_rejected(reason, [&] { kiln::sequence(first, last, on); });
        check_rejected(reason, [&] { kiln::sort(first, last, on); });
        check_rejected(reason, [&] { kiln::sort_by_key(first, last, other.begin(), on); });
        check_rejected(reason, [&] { kiln::miniball<1>(first, last, 1, balls.begin(), on); });
        check_rejected(reason,
                       [&] { kiln::miniball<1>(first, last, offsets.begin(), offsets.end(), balls.begin(), on); });

        float host = 0;
        const auto to = other.begin();
        const auto nowhere = kiln::make_discard_iterator();
        for (const std::function<void()>& call : std::vector<std::function<void()>>{
                 [&] { kiln::copy(first, last, to, on); },
                 [&] { kiln::copy(first, last, &host, on); },
                 [&] { kiln::fill(first, last, 1, on); },
                 [&] { kiln::replace(first, last, 1.F, 2, on); },
                 [&] { kiln::transform(first, last, to, is_small, on); },
                 [&] { kiln::for_each(first, last, is_small, on); },
                 [&] { kiln::scatter(first, last, kiln::make_counting_iterator(0), to, on); },
                 [&] { kiln::reduce(first, last, &host, on); },
                 [&] { kiln::inner_product(first, last, to, 0.F, on); },
                 [&] { kiln::count_if(first, last, is_small, on); },
                 [&] { kiln::find_if(first, last, is_small, on); },
                 [&] { kiln::equal(first, last, to, on); },
                 [&] { kiln::is_sorted(first, last, on); },
                 [&] { kiln::min_element(first, last, on); },
                 [&] { kiln::inclusive_scan(first, last, to, on); },
                 [&] { kiln::exclusive_scan_by_key(first, last, to, to, on); },
                 [&] { kiln::copy_if(first, last, to, is_small, on); },
                 [&] { kiln::unique(first, last, on); },
                 [&] { kiln::partition(first, last, is_small, on); },
                 [&] { kiln::merge(first, last, first, first, to, on); },
                 [&] { kiln::lower_bound(first, last, 1.F, on); },
                 [&] { kiln::accumulate(first, last, 0.F, on); },
                 [&] { kiln::adjacent_difference(first, last, to, on); },
                 [&] { kiln::partial_sum(first, last, to, on); },
                 [&] { kiln::generate(first, last, is_small, on); },
                 [&] { kiln::copy_async(first, last, to, on); },
                 [&] { kiln::fill_async(first, last, 1, on); },
                 [&] { kiln::mismatch(first, last, to, on); },
                 [&] { kiln::lexicographical_compare(first, last, to, to, on); },
                 [&] { kiln::adjacent_find(first, last, on); },
                 [&] { kiln::is_partitioned(first, last, is_small, on); },
                 [&] { kiln::search(first, last, to, to, on); },
                 [&] { kiln::search_n(first, last, 2, 1.F, on); },
                 [&] { kiln::binary_search(first, last, 1.F, on); },
                 [&] { kiln::equal_range(first, last, 1.F, on); },
                 [&] { kiln::partition_point(first, last, is_small, on); },
                 [&] { kiln::set_union(first, last, first, first, to, on); },
                 [&] { kiln::includes(first, last, first, first, on); },
                 [&] { kiln::rotate(first, first, last, on); },
                 [&] { kiln::rotate_copy(first, first, last, to, on); },
                 [&] { kiln::swap_ranges(first, last, to, on); },
                 [&] { kiln::inplace_merge(first, first, last, on); },
                 [&] { kiln::next_permutation(first, last, on); },
                 [&] { kiln::is_permutation(first, last, to, on); },
                 [&] { kiln::shuffle(first, last, 1, on); },
                 [&] { kiln::remove(first, last, 1.F, on); },
                 [&] { kiln::transform_if(first, last, to, is_small, is_small, on); },
                 [&] { kiln::partition_copy(first, last, to, nowhere, is_small, on); },
                 [&] { kiln::replace_copy(first, last, to, 1.F, 2, on); },
                 [&] { kiln::scatter_if(first, last, kiln::make_counting_iterator(0), first, to, on); },
                 [&] { kiln::argsort(first, last, offsets.begin(), on); },
                 [&] { kiln::top_k(first, last, 1, to, on); },
                 [&] { kiln::nth_element(first, first, last, on); },
                 [&] { kiln::histogram_even(first, last, 0, 1, offsets.begin(), offsets.end(), on); },
                 [&] { kiln::segmented_reduce(first, last, offsets.begin(), offsets.end(), to, on); },
                 [&] { kiln::segmented_inclusive_scan(first, last, offsets.begin(), offsets.end(), to, on); },
                 [&] { kiln::run_length_encode(first, last, to, nowhere, on); }}) {
            check_rejected(reason, call);
        }
    }

    /// `second` cannot take the 32 elements that go with the first half of the data.
    void check_second_rejected(const std::string& reason, const iterator& second) const {
        check_rejected(reason, [&] { kiln::reverse_copy(data.begin(), data.begin() + 32, second, queue()); });
        check_rejected(reason, [&] { kiln::sort_by_key(data.begin(), data.begin() + 32, second, queue()); });
        check_rejected(reason,
                       [&] { kiln::merge(data.begin(), data.begin() + 32, data.end(), data.end(), second, queue()); });
        check_rejected(reason, [&] {
            kiln::inclusive_scan_by_key(data.begin() + 1, data.begin() + 33, other.begin(), second, queue());
        });
        check_rejected(reason, [&] { kiln::swap_ranges(data.begin(), data.begin() + 32, second, queue()); });
        check_rejected(reason, [&] { kiln::top_k(data.begin(), data.begin() + 32, 32, second, queue()); });
        check_rejected(
            reason, [&] { kiln::set_union(data.begin(), data.begin() + 32, data.end(), data.end(), second, queue()); });
        const auto as_balls = compute::make_buffer_iterator<ball>(second.get_buffer(), second.get_index() / 2);
        check_rejected(reason, [&] { kiln::miniball<1>(data.begin(), data.begin() + 32, 2, as_balls, queue()); });
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(bad_input, fixture)

BOOST_AUTO_TEST_CASE(reversed_range) { check_all_reject("reversed", data.end(), data.begin()); }

BOOST_AUTO_TEST_CASE(range_outside_its_buffer) {
    check_all_reject("its buffer holds", data.begin(), data.end() + 20);
    check_all_reject("its buffer holds", data.begin() - 1, data.end());
    check_all_reject("its buffer holds 0", iterator(), iterator() + 1);
    check_second_rejected("its buffer holds", other.end());
}

BOOST_AUTO_TEST_CASE(range_across_two_buffers) { check_all_reject("ends in another", data.begin(), other.end()); }

BOOST_AUTO_TEST_CASE(two_contexts) {
    const private_context foreign;
    check_all_reject("another context", data.begin(), data.end(), foreign.queue);
    check_second_rejected("another context", guarded<float>(input, 0, foreign.queue).begin());
}

BOOST_AUTO_TEST_CASE(null_queue) { check_all_reject("queue is null", data.begin(), data.end(), {}); }

BOOST_AUTO_TEST_CASE(overlap) {
    check_second_rejected("overlaps", data.begin());
    check_second_rejected("overlaps", data.begin() + 31);
    const auto over_offsets = compute::make_buffer_iterator<ball>(offsets.begin().get_buffer(), 1);
    check_rejected("overlaps the offset", [&] {
        kiln::miniball<1>(data.begin(), data.end(), offsets.begin(), offsets.end(), over_offsets, queue());
    });
}

BOOST_AUTO_TEST_CASE(an_output_may_be_its_input_but_not_lie_across_it) {
    const iterator first = data.begin();
    const iterator last = first + 32;
    const auto as_bytes = compute::make_buffer_iterator<char>(first.get_buffer());
    const auto looks_around = [all = kiln::view(first, last)](auto x) { return all[0] + x; };
    const auto looking = kiln::make_transform_iterator(first, looks_around);
    const auto numbers = kiln::make_counting_iterator(0);
    check_rejected("overlaps", [&] { kiln::copy(first + 1, last, first, queue()); });
    check_rejected("overlaps", [&] { kiln::inclusive_scan(first, last, first + 1, queue()); });
    check_rejected("overlaps", [&] { kiln::transform(first, last, as_bytes, is_small, queue()); });
    check_rejected("view overlaps", [&] { kiln::transform(first, last, first, looks_around, queue()); });
    check_rejected("overlaps", [&] { kiln::copy(looking, looking + 32, first, queue()); });
    check_rejected("overlaps",
                   [&] { kiln::copy(looking, looking + 32, kiln::make_strided_iterator(first, 2), queue()); });
    check_rejected("view overlaps", [&] {
        kiln::for_each(
            first, last, [&](auto& x) { x = looks_around(x); }, queue());
    });
    check_rejected("overlaps", [&] { kiln::gather(numbers, numbers + 32, first, first, queue()); });
    check_rejected("result overlaps", [&] { kiln::count_if(first, last, is_small, kiln::into(first, queue())); });
    check_rejected("its buffer holds", [&] { kiln::copy(input.begin(), input.end(), last, queue()); });
    check_rejected("reversed", [&] { kiln::copy(input.end(), input.begin(), first, queue()); });
}

BOOST_AUTO_TEST_CASE(overlap_through_a_sub_buffer) {
    compute::buffer parent = data.begin().get_buffer();
    check_second_rejected("overlaps", {parent.create_subbuffer(CL_MEM_READ_WRITE, 0, 256), 0});
}

BOOST_AUTO_TEST_CASE(a_sub_buffer_overlaps_only_where_it_lies) {
    constexpr std::size_t origin = 1024;  // This many floats are aligned on every device.
    std::vector<float> host = random_bits<float>(2 * origin);
    const guarded<float> whole(host, 0);
    compute::buffer parent = whole.begin().get_buffer();
    const compute::buffer part = parent.create_subbuffer(CL_MEM_READ_WRITE, origin * sizeof(float), 128);
    const auto reverse_from = [&](std::ptrdiff_t first) {
        kiln::reverse_copy(whole.begin() + first, whole.begin() + first + 32, iterator(part, 0), queue());
    };
    check_rejected("overlaps", [&] { reverse_from(origin + 31); });
    reverse_from(0);
    std::reverse_copy(host.begin(), host.begin() + 32, host.begin() + origin);
    BOOST_TEST(whole.holds(host));
}

BOOST_AUTO_TEST_CASE(overlap_through_a_host_pointer) {
    std::vector<float> host(64);
    const compute::buffer a(queue().get_context(), 256, CL_MEM_USE_HOST_PTR, host.data());
    const compute::buffer b(queue().get_context(), 128, CL_MEM_USE_HOST_PTR, &host[16]);
    check_rejected("overlaps", [&] { kiln::reverse_copy(iterator(a, 0), iterator(a, 32), iterator(b, 0), queue()); });
}

BOOST_AUTO_TEST_CASE(read_only_output) {
    check_second_rejected("read-only", {compute::buffer(queue().get_context(), 256, CL_MEM_READ_ONLY), 0});
}

BOOST_AUTO_TEST_CASE(a_middle_outside_its_range) {
    const iterator first = data.begin() + 1, last = data.end() - 1;
    for (const iterator& middle : {data.begin(), data.end(), other.begin() + 5}) {
        check_rejected("", [&] { kiln::rotate(first, middle, last, queue()); });
        check_rejected("", [&] { kiln::nth_element(first, middle, last, queue()); });
        check_rejected("", [&] { kiln::inplace_merge(first, middle, last, queue()); });
    }
}

BOOST_AUTO_TEST_CASE(bad_bins_and_offsets) {
    const auto first = offsets.begin(), last = offsets.end();
    check_rejected("overlaps", [&] { kiln::histogram(first, last, first, last, queue()); });
    check_rejected("overlaps",
                   [&] { kiln::histogram_by_key(first, last, data.begin(), data.begin(), data.end(), queue()); });
    const auto moves_offsets = [all = kiln::span(first, last)](auto segment, auto rank) { all[segment] = rank; };
    check_rejected("overlaps", [&] { kiln::expand(first, last, moves_offsets, queue()); });
    check_rejected("reversed", [&] { kiln::expand(last, first, moves_offsets, queue()); });
}

BOOST_AUTO_TEST_CASE(coordinates_that_do_not_divide) {
    check_rejected("sets of 0", [&] { kiln::miniball<1>(data.begin(), data.end(), 0, balls.begin(), queue()); });
    check_rejected("sets of 5", [&] { kiln::miniball<1>(data.begin(), data.end(), 5, balls.begin(), queue()); });
    const auto spatial = compute::make_buffer_iterator<kiln::ball<float, 3>>(balls.begin().get_buffer());
    check_rejected("whole number of points", [&] { kiln::miniball<3>(data.begin(), data.end(), 1, spatial, queue()); });
}

BOOST_AUTO_TEST_CASE(an_empty_range_needs_no_buffer) {
    BOOST_CHECK_NO_THROW(kiln::sort(iterator(), iterator(), queue()));
    BOOST_CHECK(kiln::reverse_copy(iterator(), iterator(), other.begin(), queue()) == other.begin());
}

BOOST_AUTO_TEST_SUITE_END()
