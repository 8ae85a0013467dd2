/// \file
/// Reductions and scans of each run of equal neighbouring keys. The operator comes before the predicate that compares
/// keys, as in Boost.Compute and unlike Thrust. The operator defaults to `+`, and must be associative. The predicate
/// defaults to `==`, and must be an equivalence. Floats round as in kiln::inclusive_scan.
#pragma once

#include <kiln/detail/host/algorithms.hpp>
#include <kiln/detail/host/totals.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/range/in_place.hpp>
#include <kiln/detail/range/operator.hpp>
#include <kiln/detail/reduce/accumulator.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>
#include <kiln/detail/scan/flags.hpp>
#include <kiln/detail/scan/scan.hpp>
#include <kiln/detail/scan/select.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace kiln {
namespace detail {

/// Checks the inputs and functions, and calls work(keyed_values, accumulator).
template <class Result, class Init, class Keys, class Values, class Operator, class Predicate, class Work, class Call,
          class... Outputs>
auto with_keyed_values(Call& call, Keys keys_first, Keys keys_last, Values values_first, const Operator& combine,
                       const Predicate& are_equal, const Work& work, const Outputs&... in_step) {
    using key = element_of<Keys>;
    using total = total_t<Operator, element_of<Values>, Result, Init>;
    constexpr bool is_swapped = std::is_same_v<result_of_call<Operator, total, total>, bool> &&
                                !std::is_same_v<result_of_call<Predicate, key, key>, bool> && is_commutative<Predicate>;
    static_assert(!is_swapped, "kiln: pass the operator for the values first, and then the predicate for the keys");
    const auto keys = call.reads_in_step("key range", keys_first, keys_last);
    const item_count count = call.limited(keys.count, values_first, in_step...);
    const auto values = call.reads_in_step("value range", values_first, count.most);
    const accumulator<Operator, element_of<Values>, Result, Init> totals(call, combine, keys.count);
    const auto differ = call.template function<bool, key, key>("predicate's view", detail::negation_of(are_equal));
    return work({detail::erase_input(keys.range), totals.erase_input(values.range), count, differ, totals}, totals);
}

/// The scan is exclusive unless Init is void.
template <class Init, class Keys, class Values, class Output, class Operator, class Predicate>
Output scan_runs(const char* algorithm, Keys keys_first, Keys keys_last, Values values_first, Output result,
                 const Init* init, const Operator& combine, const Predicate& are_equal, const execution& where) {
    if constexpr (are_on_host<Keys, Values, Output>) {
        using totals = host::totals_of<Operator, host_element<Values>, host_element<Output>, Init>;
        host::call call(algorithm, where);
        const auto host_version = [&](auto key, auto keys_end, auto value, auto output, const auto& step,
                                      const auto& same) {
            const auto sums = totals::with(call, step);
            while (key != keys_end) host::scan(sums, value, host::take_run(key, keys_end, same), output, init);
            return output;
        };
        const auto device_version = [&](auto key, auto keys_end, auto value, auto output, const auto&... rest) {
            return detail::scan_runs(algorithm, key, keys_end, value, output, init, rest...);
        };
        const auto keys = call.reads(keys_first, keys_last);
        const auto values = call.reads(values_first, keys.count);
        return call.run(totals::kind, host_version, device_version, keys, values,
                        call.writes_in_step<typename totals::total>(result, keys.count), totals::calls(combine),
                        host::calls<host_element<Keys>, host_element<Keys>>(are_equal));
    } else {
        checked_call call(algorithm, where);
        const auto work = [&](const keyed_values& input, const auto& totals) {
            const auto output = call.writes_in_step("output range", result, input.count.most);
            const bool is_onto_keys = detail::is_in_place(detail::as_range(keys_first), output.range, input.count.most);
            const auto scan = is_onto_keys ? scan_onto_keys : scan_by_key;
            if constexpr (std::is_void_v<Init>) {
                scan(call, input, std::nullopt, totals.erase_output(output.range));
            } else {
                const auto start = [&] { return totals.start(*init); };
                scan(call, input, start, totals.erase_output(output.range));
            }
            return detail::advanced(result, input.count.most);
        };
        return detail::with_keyed_values<element_of<Output>, Init>(call, keys_first, keys_last, values_first, combine,
                                                                   are_equal, work, result);
    }
}

/// Checks the outputs, and writes the first key and the total of each run. `totals` is the second output, erased.
template <class Key, class Execution, class KeyOutput, class ValueOutput>
auto write_runs(result_call<Execution>& call, const keyed_values& input, KeyOutput keys_result,
                ValueOutput values_result, const any_range& totals) {
    const auto count_runs = [&] { return await_kept(call, input.keys, input.count, {1, input.differ}); };
    const auto claim = [&](std::size_t runs) {
        call.writes("key output", keys_result, runs);
        call.writes("value output", values_result, runs);
    };
    const std::size_t most = input.count.most;
    const std::size_t room = call.writes_up_to(most, count_runs, claim, keys_result, values_result);
    const auto reduce = [&](const any_range& result) {
        reduce_runs(call, input, cut_off(detail::erase_output<Key>(detail::as_range(keys_result)), room, most),
                    cut_off(totals, room, most), result);
    };
    const auto ends = [&](const auto& runs) {
        return std::pair(detail::advanced(keys_result, runs[0]), detail::advanced(values_result, runs[0]));
    };
    return call.template counts<1>(most, reduce, ends, count_runs);
}

}  // namespace detail

/// Writes the first key and the total of the values for each run of equal neighbouring keys. The operator comes before
/// the predicate, unlike in Thrust.
///
///     kiln::vector<int> keys{7, 7, 4}, values{1, 2, 5}, run_keys(2), totals(2);
///     kiln::reduce_by_key(keys, values, run_keys, totals);
///     assert((run_keys.to_host() == std::vector{7, 4} && totals.to_host() == std::vector{3, 5}));
///
/// \return A pair of the ends of both outputs. With kiln::into, it writes the number of runs.
/// \cost It costs what kiln::inclusive_scan does. If the outputs could not take a run for each key, it first counts the
/// runs, as kiln::copy_if does.
/// \shared_errors It also throws kiln::invalid_argument if an output is too short for the runs.
template <class Keys, class Values, class KeyOutput, class ValueOutput, class Operator, class Predicate,
          class Execution = execution, detail::unless_execution<Predicate> = 0, detail::unless_container<Keys> = 0>
auto reduce_by_key(Keys keys_first, Keys keys_last, Values values_first, KeyOutput keys_result,
                   ValueOutput values_result, Operator combine, Predicate are_equal, const Execution& where = {}) {
    if constexpr (detail::are_on_host<Keys, Values, KeyOutput, ValueOutput>) {
        using key = detail::host_element<Keys>;
        using totals =
            detail::host::totals_of<Operator, detail::host_element<Values>, detail::host_element<ValueOutput>>;
        detail::host::call call("reduce_by_key", where);
        const auto host_version = [&](auto first, auto last, auto value, auto run_keys, auto run_totals,
                                      const auto& step, const auto& same) {
            const auto sums = totals::with(call, step);
            while (first != last) {
                detail::host::put<KeyOutput, key>(run_keys, *first);
                detail::host::put(run_totals,
                                  sums.leave(detail::host::total_of(sums, detail::host::take_run(first, last, same),
                                                                    detail::host::reader_of(value))));
            }
            return std::pair(run_keys, run_totals);
        };
        const auto keys = call.reads(keys_first, keys_last);
        const auto values = call.reads(values_first, keys.count);
        return call.run(totals::kind, host_version, KILN_DETAIL_OVERLOADS(kiln::reduce_by_key), keys, values,
                        call.appends<key>(keys_result, keys.count),
                        call.appends<typename totals::total>(values_result, keys.count), totals::calls(combine),
                        detail::host::calls<key, key>(are_equal));
    } else {
        detail::result_call call("reduce_by_key", where);
        const auto work = [&](const detail::keyed_values& input, const auto& totals) {
            return detail::write_runs<detail::element_of<Keys>>(call, input, keys_result, values_result,
                                                                totals.erase_output(detail::as_range(values_result)));
        };
        return detail::with_keyed_values<detail::element_of<ValueOutput>, void>(call, keys_first, keys_last,
                                                                                values_first, combine, are_equal, work);
    }
}

/// \overload
template <class Keys, class Values, class KeyOutput, class ValueOutput, class Operator, class Execution = execution,
          detail::unless_execution<Operator> = 0, detail::if_execution<Execution> = 0,
          detail::unless_container<Keys> = 0>
auto reduce_by_key(Keys keys_first, Keys keys_last, Values values_first, KeyOutput keys_result,
                   ValueOutput values_result, Operator combine, const Execution& where = {}) {
    return kiln::reduce_by_key(keys_first, keys_last, values_first, keys_result, values_result, combine,
                               detail::equality(), where);
}

/// \overload
template <class Keys, class Values, class KeyOutput, class ValueOutput, class Execution = execution,
          detail::if_execution<Execution> = 0, detail::unless_container<Keys> = 0>
auto reduce_by_key(Keys keys_first, Keys keys_last, Values values_first, KeyOutput keys_result,
                   ValueOutput values_result, const Execution& where = {}) {
    return kiln::reduce_by_key(keys_first, keys_last, values_first, keys_result, values_result,
                               detail::plus_for<detail::any_element_of<Values>>(), where);
}

/// Scans the values of each run of equal neighbouring keys, including each value in its own total. The output may be
/// the values or the keys.
///
///     kiln::vector<int> keys{7, 7, 4}, values{1, 2, 5};
///     kiln::inclusive_scan_by_key(keys, values, values);
///     assert((values.to_host() == std::vector{1, 3, 5}));
///
/// \return The end of the output.
/// \cost It costs what kiln::inclusive_scan does. Writing over the keys takes a byte of scratch for each.
/// \shared_errors
template <class Keys, class Values, class Output, class Operator, class Predicate,
          detail::unless_execution<Predicate> = 0, detail::unless_container<Keys> = 0>
Output inclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, Operator combine,
                             Predicate are_equal, const execution& where = {}) {
    return detail::scan_runs<void>("inclusive_scan_by_key", keys_first, keys_last, values_first, result, nullptr,
                                   combine, are_equal, where);
}

/// \overload
template <class Keys, class Values, class Output, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Keys> = 0>
Output inclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, Operator combine,
                             const execution& where = {}) {
    return kiln::inclusive_scan_by_key(keys_first, keys_last, values_first, result, combine, detail::equality(), where);
}

/// \overload
template <class Keys, class Values, class Output, detail::unless_container<Keys> = 0>
Output inclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result,
                             const execution& where = {}) {
    return kiln::inclusive_scan_by_key(keys_first, keys_last, values_first, result,
                                       detail::plus_for<detail::any_element_of<Values>>(), where);
}

/// Scans the values of each run of equal neighbouring keys, starting each run from `init`. That defaults to zero. The
/// output may be the values or the keys.
///
///     kiln::vector<int> keys{7, 7, 4}, values{1, 2, 5};
///     kiln::exclusive_scan_by_key(keys, values, values, 10);
///     assert((values.to_host() == std::vector{10, 11, 10}));
///
/// \return The end of the output.
/// \cost It costs what kiln::inclusive_scan_by_key does.
/// \shared_errors
template <class Keys, class Values, class Output, class T, class Operator, class Predicate,
          detail::unless_execution<Predicate> = 0, detail::unless_container<Keys> = 0>
Output exclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, const T& init,
                             Operator combine, Predicate are_equal, const execution& where = {}) {
    return detail::scan_runs("exclusive_scan_by_key", keys_first, keys_last, values_first, result, std::addressof(init),
                             combine, are_equal, where);
}

/// \overload
template <class Keys, class Values, class Output, class T, class Operator, detail::unless_execution<Operator> = 0,
          detail::unless_container<Keys> = 0>
Output exclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, const T& init,
                             Operator combine, const execution& where = {}) {
    return kiln::exclusive_scan_by_key(keys_first, keys_last, values_first, result, init, combine, detail::equality(),
                                       where);
}

/// \overload
template <class Keys, class Values, class Output, class T, detail::unless_execution<T> = 0,
          detail::unless_container<Keys> = 0>
Output exclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result, const T& init,
                             const execution& where = {}) {
    return kiln::exclusive_scan_by_key(keys_first, keys_last, values_first, result, init,
                                       detail::plus_for<detail::any_element_of<Values>>(), where);
}

/// \overload
template <class Keys, class Values, class Output, detail::unless_container<Keys> = 0>
Output exclusive_scan_by_key(Keys keys_first, Keys keys_last, Values values_first, Output result,
                             const execution& where = {}) {
    return kiln::exclusive_scan_by_key(keys_first, keys_last, values_first, result,
                                       detail::zero<detail::any_element_of<Values>>(), where);
}

KILN_DETAIL_TAKES_CONTAINERS(reduce_by_key, "[]nii")
KILN_DETAIL_TAKES_CONTAINERS(inclusive_scan_by_key, "[]nn")
KILN_DETAIL_TAKES_CONTAINERS(exclusive_scan_by_key, "[]nn")

}  // namespace kiln
