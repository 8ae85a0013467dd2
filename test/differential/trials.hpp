// One trial of each algorithm against the standard library, on a size and data of the dice's choosing.
#pragma once

#include <kiln/kiln.hpp>

#include "differential/draw.hpp"
#include "support/sorting.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace differential {

struct trial {
    std::string name;
    std::function<void(dice&, const boost::compute::command_queue&)> run;
};

/// Those of each element type, in all range kinds and orders. Each type has a source file.
std::vector<trial> trials_of_bytes();
std::vector<trial> trials_of_longs();
std::vector<trial> trials_of_floats();

/// Those of several types at once, and of wrapped and proxy iterators.
std::vector<trial> mixed_trials();

/// Those of the sets, ranks, histograms, segments and patterns.
std::vector<trial> composed_trials();

template <class T, range_kind Kind>
class trials {
public:
    trials(dice& random, const boost::compute::command_queue& queue)
        : random_(random), on_(queue), size_(random.size()) {}

    static void add_to(std::vector<trial>& all, const std::string& of) {
        const auto add = [&](const std::string& name, auto member, auto... arguments) {
            all.push_back({name + of, [=](dice& random, const boost::compute::command_queue& queue) {
                               trials one(random, queue);
                               BOOST_TEST_CONTEXT(one.size_ << " elements") { (one.*member)(arguments...); }
                           }});
        };
        const auto add_ordered = [&](const std::string& name, auto order, auto on_host) {
            using pair = std::pair<decltype(order), decltype(on_host)>;
            add("sort " + name, &trials::sort<pair>, pair{order, on_host});
            add("sort_by_key " + name, &trials::sort_by_key<pair>, pair{order, on_host});
            add("segmented_sort " + name, &trials::segmented_sort<pair>, pair{order, on_host});
            if constexpr (!is_on_host) {
                add("merge and search " + name, &trials::merge<pair>, pair{order, on_host});
                add("minmax_element " + name, &trials::minmax<pair>, pair{order, on_host});
            }
        };
        const auto by_sign = [](auto a, auto b) { return (a > 20) < (b > 20); };
        const auto by_key = kiln::by([](auto x) { return kiln::keys(x > 5, kiln::descending(x)); });
        add_ordered("ascending", std::less<>(), [](T a, T b) { return support::key_less(a, b); });
        add_ordered("descending", std::greater<>(), [](T a, T b) { return support::key_less(b, a); });
        add_ordered("by a comparator", by_sign, by_sign);
        add_ordered("by a key", by_key, by_key);
        add("reverse", &trials::reverse);
        add("sequence", &trials::sequence);
        if constexpr (!is_on_host) {
            add("transform", &trials::transform);
            add("reduce, count and find", &trials::reduce);
            add("scan", &trials::scan);
            add("copy_if and partition", &trials::select);
            add("reduce_by_key and unique", &trials::by_key);
        }
    }

private:
    using host = std::vector<T>;
    static constexpr bool is_on_host = Kind == range_kind::host;

    /// For the values or the offsets that go with a range of the kind.
    template <class Element>
    using beside = placed<Element, is_on_host ? Kind : range_kind::plain>;

    /// For host ranges: Kiln's choice, the host or the device.
    kiln::execution anywhere() {
        const std::array<kiln::execution, 3> places{on_, kiln::on_host, kiln::on_device(on_)};
        return places.at(is_on_host ? random_.below(places.size()) : 0);
    }

    placed<T, Kind> place(const host& values) { return {values, random_, on_}; }

    template <class Orders>
    void sort(Orders orders) {
        host keys = random_.keys<T>(size_);
        const auto data = place(keys);
        kiln::stable_sort(data.begin(), data.end(), orders.first, anywhere());
        std::stable_sort(keys.begin(), keys.end(), orders.second);
        BOOST_TEST(data.holds(keys));
    }

    template <class Orders>
    void sort_by_key(Orders orders) {
        const host keys = random_.keys<T>(size_);
        std::vector<std::size_t> order(size_);
        std::iota(order.begin(), order.end(), std::size_t{0});
        const auto data = place(keys);
        const beside<std::size_t> values(order, random_, on_);
        kiln::stable_sort_by_key(data.begin(), data.end(), values.begin(), orders.first, anywhere());
        std::stable_sort(order.begin(), order.end(),
                         [&](std::size_t a, std::size_t b) { return orders.second(keys[a], keys[b]); });
        BOOST_TEST(data.holds(support::permuted(keys, order)));
        BOOST_TEST(values.holds(order));
    }

    template <class Orders>
    void segmented_sort(Orders orders) {
        host keys = random_.keys<T>(size_);
        std::vector<int> offsets(1 + random_.size() % (size_ + 3));
        for (int& each : offsets) each = static_cast<int>(random_.below(size_ + 1));
        std::sort(offsets.begin(), offsets.end());
        const auto data = place(keys);
        const beside<int> cuts(offsets, random_, on_);
        // Not anywhere(): a device that is asked for must hold all of a host range.
        kiln::segmented_sort(data.begin(), data.end(), cuts.begin(), cuts.end(), orders.first, on_);
        for (std::size_t i = 1; i < offsets.size(); ++i)
            std::stable_sort(keys.begin() + offsets[i - 1], keys.begin() + offsets[i], orders.second);
        BOOST_TEST(data.holds(keys));
    }

    template <class Orders>
    void merge(Orders orders) {
        host keys = random_.keys<T>(size_);
        const auto cut = static_cast<std::ptrdiff_t>(random_.below(size_ + 1));
        std::stable_sort(keys.begin(), keys.begin() + cut, orders.second);
        std::stable_sort(keys.begin() + cut, keys.end(), orders.second);
        const auto input = place(keys);
        const auto output = place(host(size_));
        kiln::merge(input.begin(), input.begin() + cut, input.begin() + cut, input.end(), output.begin(), orders.first,
                    on_);
        std::inplace_merge(keys.begin(), keys.begin() + cut, keys.end(), orders.second);
        BOOST_TEST(output.holds(keys));

        const T value = size_ == 0 ? T{1} : keys[random_.below(size_)];
        const std::ptrdiff_t bound =
            kiln::upper_bound(output.begin(), output.end(), value, orders.first, on_) - output.begin();
        BOOST_TEST(bound == std::upper_bound(keys.begin(), keys.end(), value, orders.second) - keys.begin());
    }

    template <class Orders>
    void minmax(Orders orders) {
        const host keys = random_.keys<T>(size_);
        const auto data = place(keys);
        const auto found = kiln::minmax_element(data.begin(), data.end(), orders.first, on_);
        const auto expected = std::minmax_element(keys.begin(), keys.end(), orders.second);
        BOOST_CHECK_EQUAL(found.first - data.begin(), expected.first - keys.begin());
        BOOST_CHECK_EQUAL(found.second - data.begin(), expected.second - keys.begin());
    }

    void reverse() {
        host keys = random_.keys<T>(size_);
        const auto data = place(keys);
        const auto copy = place(keys);
        kiln::reverse_copy(data.begin(), data.end(), copy.begin(), anywhere());
        kiln::reverse(data.begin(), data.end(), anywhere());
        std::reverse(keys.begin(), keys.end());
        BOOST_TEST(data.holds(keys));
        BOOST_TEST(copy.holds(keys));
    }

    void sequence() {
        host numbers(size_);
        const auto data = place(numbers);
        kiln::sequence(data.begin(), data.end(), 3, anywhere());
        std::iota(numbers.begin(), numbers.end(), T{3});
        BOOST_TEST(data.holds(numbers));
    }

    void transform() {
        const auto function = [](auto a, auto b) { return kiln::cast<T>(a * 2 + b); };
        host numbers = random_.small_numbers<T>(size_);
        const host others = random_.small_numbers<T>(size_);
        const auto data = place(numbers);
        const auto second = place(others);
        kiln::transform(data.begin(), data.end(), second.begin(), data.begin(), function, on_);
        std::transform(numbers.begin(), numbers.end(), others.begin(), numbers.begin(), function);
        BOOST_TEST(data.holds(numbers));
    }

    void reduce() {
        const host numbers = random_.small_numbers<T>(size_);
        const auto data = place(numbers);
        T sum = 0;
        kiln::reduce(data.begin(), data.end(), &sum, on_);
        BOOST_TEST(sum == std::accumulate(numbers.begin(), numbers.end(), T{0}, std::plus<T>()));
        BOOST_CHECK_EQUAL(kiln::count(data.begin(), data.end(), 7, on_), std::count(numbers.begin(), numbers.end(), 7));
        BOOST_CHECK_EQUAL(kiln::find(data.begin(), data.end(), 7, on_) - data.begin(),
                          std::find(numbers.begin(), numbers.end(), 7) - numbers.begin());
    }

    void scan() {
        const auto last_but_zero = [](auto a, auto b) { return kiln::select(b != 0, b, a); };
        host numbers = random_.small_numbers<T>(size_);
        host sums(size_);
        const auto data = place(numbers);
        const auto output = place(sums);
        kiln::exclusive_scan(data.begin(), data.end(), output.begin(), T{5}, on_);
        kiln::inclusive_scan(data.begin(), data.end(), data.begin(), last_but_zero, on_);
        std::exclusive_scan(numbers.begin(), numbers.end(), sums.begin(), T{5}, std::plus<T>());
        std::partial_sum(numbers.begin(), numbers.end(), numbers.begin(), last_but_zero);
        BOOST_TEST(output.holds(sums));
        BOOST_TEST(data.holds(numbers));
    }

    void select() {
        host keys = random_.keys<T>(size_);
        host kept(size_);
        const auto is_large = [limit = size_ == 0 ? T{0} : keys[0]](auto x) { return x > limit; };
        const auto data = place(keys);
        const auto output = place(kept);
        const std::ptrdiff_t count = std::copy_if(keys.begin(), keys.end(), kept.begin(), is_large) - kept.begin();
        std::stable_partition(keys.begin(), keys.end(), is_large);
        BOOST_CHECK_EQUAL(kiln::copy_if(data.begin(), data.end(), output.begin(), is_large, on_) - output.begin(),
                          count);
        BOOST_CHECK_EQUAL(kiln::stable_partition(data.begin(), data.end(), is_large, on_) - data.begin(), count);
        BOOST_TEST(output.holds(kept));
        BOOST_TEST(data.holds(keys));
    }

    void by_key() {
        const host keys = random_.small_numbers<T>(size_);
        const host values = random_.small_numbers<T>(size_);
        host firsts = keys;
        host sums(size_);
        const std::ptrdiff_t runs = std::unique_copy(keys.begin(), keys.end(), firsts.begin()) - firsts.begin();
        for (std::size_t i = 0, run = 0; i < size_; ++i) {
            if (i != 0 && keys[i] != keys[i - 1]) ++run;
            sums[run] = std::plus<T>()(sums[run], values[i]);
        }
        const auto data = place(keys);
        const auto input = place(values);
        const auto output = place(host(size_));
        kiln::reduce_by_key(data.begin(), data.end(), input.begin(), kiln::make_discard_iterator(), output.begin(),
                            on_);
        BOOST_CHECK_EQUAL(kiln::unique(data.begin(), data.end(), on_) - data.begin(), runs);
        BOOST_TEST(output.holds(sums));
        BOOST_TEST(data.holds(firsts));
    }

    dice& random_;
    const boost::compute::command_queue& on_;
    std::size_t size_;
};

template <class T>
std::vector<trial> trials_of(const std::string& type) {
    std::vector<trial> all;
    trials<T, range_kind::plain>::add_to(all, " of plain " + type);
    trials<T, range_kind::strided>::add_to(all, " of strided " + type);
    trials<T, range_kind::permuted>::add_to(all, " of permuted " + type);
    trials<T, range_kind::host>::add_to(all, " of host " + type);
    return all;
}

}  // namespace differential
