// kiln::reduce_by_key, kiln::inclusive_scan_by_key and kiln::exclusive_scan_by_key, on device ranges. They work on each
// run of equal neighbouring keys as kiln::reduce and the scans do on a range, and floats round as in a scan. The
// operator comes before the predicate that compares keys, as in Boost.Compute's reduce_by_key.
//
// Cost: that of a scan. A scan's output may be its values. reduce_by_key waits for the number of runs, unless
// kiln::into keeps it on the device. If its outputs could not take a run for each key, it first counts the runs, and
// waits for that.
// Throws kiln::invalid_argument for a bad range, an output that is too short, or any other overlap, and
// kiln::out_of_memory.
#pragma once

#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/range/total_type.hpp>
#include <kiln/detail/algorithm/answered_call.hpp>
#include <kiln/detail/strategy/by_key.hpp>
#include <kiln/detail/strategy/select.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

/// Checks the inputs and functions, and calls work(keyed_values).
template <class Total, class Keys, class Values, class Operator, class Predicate, class Work>
auto with_keyed_values(checked_call& the, Keys keys_first, Keys keys_last, Values values_first, const Operator& combine,
                       const Predicate& are_equal, const Work& work) {
    using key = element_of<Keys>;
    constexpr bool is_swapped = std::is_same_v<result_of_call<Operator, Total, Total>, bool> &&
                                !std::is_same_v<result_of_call<Predicate, key, key>, bool> && is_commutative<Predicate>;
    static_assert(!is_swapped, "kiln: pass the operator for the values first, and then the predicate for the keys");
    const auto keys = the.reads("key range", keys_first, keys_last);
    const auto values = the.reads_in_step("value range", values_first, keys.count);
    const auto joined = the.function<Total, Total, Total>("operator's view", combine);
    const auto differ = the.function<bool, key, key>("predicate's view", detail::negation_of(are_equal));
    return work(
        {detail::erase_input(keys.range), detail::erase_input<Total>(values.range), keys.count, differ, joined});
}

/// With `init`, the scan is exclusive.
template <class Total, class Keys, class Values, class Output, class Operator, class Predicate>
Output scan_runs(const char* algorithm, Keys keys_first, Keys keys_last, Values values_first, Output result,
                 const std::optional<Total>& init, const Operator& combine, const Predicate& are_equal,
                 optional_queue queue) {
    checked_call the(algorithm, queue);
    const auto work = [&](const keyed_values& input) {
        const auto output = the.writes_in_step("output range", result, input.count);
        const auto start = [&] { return detail::symbol_of(detail::lift(*init)); };
        scan_by_key(the.run, input, init ? std::optional<function_ref<symbol()>>(start) : std::nullopt,
                    detail::erase_output<Total>(output.range));
        return detail::advanced(result, input.count);
    };
    return detail::with_keyed_values<Total>(the, keys_first, keys_last, values_first, combine, are_equal, work);
}

}  // namespace detail

/// Writes the first key and the total of each run. Returns the ends of both outputs.
template <class Keys, class Values, class KeyOutput, class ValueOutput, class Operator, class Predicate,
          class Ending = detail::optional_queue, detail::unless_ending<Predicate> = 0>
auto reduce_by_key(Keys keys_first, Keys keys_last, Values values_first, KeyOutput keys_result,
                   ValueOutput values_result, Operator combine, Predicate are_equal, const Ending& queue = {}) {
    using total = detail::total_t<Operator, detail::element_of<Values>, detail::element_of<ValueOutput>>;
    detail::answered_call the("reduce_by_key", queue);
    const auto work = [&](const detail::keyed_values& input) {
        the.writes_up_to(
            input.count,
            [&] {
                return detail::await_kept(the.run, input.keys, input.count, {1, input.differ});
            },
            [&](detail::argument_checker& check, std::size_t runs) {
                check.writes("key output", keys_result, runs);
                check.writes("value output", values_result, runs);
            });
        const auto reduce = [&](const detail::any_range& answer) {
            detail::reduce_runs(the.run, input,
                                detail::erase_output<detail::element_of<Keys>>(detail::as_range(keys_result)),
                                detail::erase_output<total>(detail::as_range(values_result)), answer);
        };
        return the.number(reduce, [&](std::uint64_t runs) {
            return std::pair(detail::advanced(keys_result, runs), detail::advanced(values_result, runs));
        });
    };
    return detail::with_keyed_values<total>(the, keys_first, keys_last, values_first, combine, are_equal, work);
}

template <class Keys, class Values, class KeyOutput, class ValueOutput, class Operator,
          class Ending = detail::optional_queue, detail::unless_ending<Operator> = 0, detail::if_ending<Ending> = 0>
auto reduce_by_key(Keys keys_first, Keys keys_last, Values values_first, KeyOutput keys_result,
                   ValueOutput values_result, Operator combine, const Ending& queue = {}) {
    return kiln::reduce_by_key(keys_first, keys_last, values_first, keys_result, values_result, combine,
                               detail::equality(), queue);
}

template <class Keys, class Values, class KeyOutput, class ValueOutput, class Ending = detail::optional_queue,
          detail::if_ending<Ending> = 0>
auto reduce_by_key(Keys keys_first, Keys keys_last, Values values_first, KeyOutput keys_result,
                   ValueOutput values_result, const Ending& queue = {}) {
    return kiln::reduce_by_key(keys_first, keys_last, values_first, keys_result, values_result,
                               detail::plus_for<detail::element_of<Values>>(), queue);
}

/// Returns the end of the output.
template <class Keys, class Values, class Output, class Operator, class Predicate, detail::unless_queue<Predicate> = 0>
Output inclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, Operator combine,
                             Predicate are_equal, detail::optional_queue queue = {}) {
    using total = detail::total_t<Operator, detail::element_of<Values>, detail::element_of<Output>>;
    return detail::scan_runs<total>("inclusive_scan_by_key", keys_first, keys_last, values_first, result, std::nullopt,
                                    combine, are_equal, queue);
}

template <class Keys, class Values, class Output, class Operator, detail::unless_queue<Operator> = 0>
Output inclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, Operator combine,
                             detail::optional_queue queue = {}) {
    return kiln::inclusive_scan_by_key(keys_first, keys_last, values_first, result, combine, detail::equality(), queue);
}

template <class Keys, class Values, class Output>
Output inclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result,
                             detail::optional_queue queue = {}) {
    return kiln::inclusive_scan_by_key(keys_first, keys_last, values_first, result,
                                       detail::plus_for<detail::element_of<Values>>(), queue);
}

/// Each run starts from `init`. Returns the end of the output.
template <class Keys, class Values, class Output, class T, class Operator, class Predicate,
          detail::unless_queue<Predicate> = 0>
Output exclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, const T& init,
                             Operator combine, Predicate are_equal, detail::optional_queue queue = {}) {
    using total = detail::total_t<Operator, detail::element_of<Values>, detail::element_of<Output>, T>;
    return detail::scan_runs<total>("exclusive_scan_by_key", keys_first, keys_last, values_first, result,
                                    detail::to_element<total>(init), combine, are_equal, queue);
}

template <class Keys, class Values, class Output, class T, class Operator, detail::unless_queue<Operator> = 0>
Output exclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, const T& init,
                             Operator combine, detail::optional_queue queue = {}) {
    return kiln::exclusive_scan_by_key(keys_first, keys_last, values_first, result, init, combine, detail::equality(),
                                       queue);
}

template <class Keys, class Values, class Output, class T, detail::unless_queue<T> = 0>
Output exclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, const T& init,
                             detail::optional_queue queue = {}) {
    return kiln::exclusive_scan_by_key(keys_first, keys_last, values_first, result, init,
                                       detail::plus_for<detail::element_of<Values>>(), queue);
}

template <class Keys, class Values, class Output>
Output exclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result,
                             detail::optional_queue queue = {}) {
    return kiln::exclusive_scan_by_key(keys_first, keys_last, values_first, result,
                                       detail::zero<detail::element_of<Values>>(), queue);
}

}  // namespace kiln
