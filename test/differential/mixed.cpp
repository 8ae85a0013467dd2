// Trials whose elements, values and results differ in type, and trials through wrapped and proxy iterators.
#include "differential/trials.hpp"

#include <boost/iterator/zip_iterator.hpp>

#include <iterator>

namespace differential {
namespace {

using queue_type = boost::compute::command_queue;

template <class T>
using plain = placed<T, range_kind::plain>;

/// Searches for Values among Elements, and merges the two, comparing them as Results.
template <class Element, class Value, class Result>
void search_and_merge(dice& random, const queue_type& queue) {
    std::vector<Element> elements = random.numbers<Element>(random.size());
    std::vector<Value> values = random.numbers<Value>(random.size());
    std::sort(elements.begin(), elements.end());
    std::sort(values.begin(), values.end());
    const auto less = [](auto a, auto b) { return kiln::cast<Result>(a) < kiln::cast<Result>(b); };
    const plain<Element> a(elements, random, queue);
    const plain<Value> b(values, random, queue);

    std::vector<Result> merged(elements.size() + values.size());
    const plain<Result> output(merged, random, queue);
    kiln::merge(a.begin(), a.end(), b.begin(), b.end(), output.begin(), less, queue);
    std::merge(elements.begin(), elements.end(), values.begin(), values.end(), merged.begin(), less);
    BOOST_TEST(output.holds(merged));

    std::vector<std::uint8_t> places(values.size());
    const plain<std::uint8_t> found(places, random, queue);
    const auto place_of = [&](Value value) {
        return std::lower_bound(elements.begin(), elements.end(), value, less) - elements.begin();
    };
    const auto search = [&] { kiln::lower_bound(a.begin(), a.end(), b.begin(), b.end(), found.begin(), less, queue); };
    if (!values.empty() && place_of(values.back()) > 255) {
        BOOST_CHECK_THROW(search(), kiln::invalid_argument);
    } else {
        search();
        for (std::size_t i = 0; i < values.size(); ++i) places[i] = static_cast<std::uint8_t>(place_of(values[i]));
    }
    BOOST_TEST(found.holds(places));
}

/// Sums Elements into wider Results, from the last to the first.
template <class Element, class Result>
void sum_backward(dice& random, const queue_type& queue) {
    const std::vector<Element> numbers = random.numbers<Element>(random.size());
    std::vector<Result> sums(numbers.size());
    const placed<Element, range_kind::strided> input(numbers, random, queue);
    const plain<Result> output(sums, random, queue);
    const auto first = kiln::make_reverse_iterator(input.end()), last = kiln::make_reverse_iterator(input.begin());
    Result total = 0;
    kiln::reduce(first, last, &total, queue);
    kiln::inclusive_scan(first, last, std::make_reverse_iterator(output.end()), queue);
    std::int64_t exact = 0;
    for (std::size_t i = numbers.size(); i-- != 0;) sums[i] = static_cast<Result>(exact += numbers[i]);
    BOOST_TEST(total == static_cast<Result>(exact));
    BOOST_TEST(output.holds(sums));
}

/// Sorts host ranges through a reverse iterator, with a zip of a number and a bit as each value.
void sort_proxies(dice& random, const queue_type& queue) {
    const std::vector<std::int16_t> given = random.keys<std::int16_t>(random.size());
    std::vector<std::int16_t> keys(given.rbegin(), given.rend());
    std::vector<std::size_t> numbers(given.size());
    std::vector<bool> bits(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) bits[i] = (numbers[i] = i) % 3 == 0;
    const auto values = boost::make_zip_iterator(boost::make_tuple(numbers.begin(), bits.begin()));
    kiln::stable_sort_by_key(keys.rbegin(), keys.rend(), values,
                             random.below(2) == 0 ? kiln::on(queue) : kiln::on_device(queue));
    const std::vector<std::size_t> order = support::stable_order(given);
    std::reverse(keys.begin(), keys.end());
    BOOST_TEST((keys == support::permuted(given, order) && numbers == order));
    BOOST_TEST(std::equal(bits.begin(), bits.end(), order.begin(),
                          [](bool bit, std::size_t origin) { return bit == (origin % 3 == 0); }));
}

}  // namespace

std::vector<trial> mixed_trials() {
    return {{"search and merge of int32 and uint32", search_and_merge<std::int32_t, std::uint32_t, std::int64_t>},
            {"search and merge of int16 and float", search_and_merge<std::int16_t, float, float>},
            {"backward sums of int8 as int64", sum_backward<std::int8_t, std::int64_t>},
            {"backward sums of uint32 as float", sum_backward<std::uint32_t, float>},
            {"sort_by_key of host proxies", sort_proxies}};
}

}  // namespace differential
