// The frame of a public call on host ranges. An algorithm names its version for the host, which is often the standard
// library's, and says what each argument is:
//
//     host::call call("merge", where);
//     const auto a = call.reads(first, last);
//     ...
//     return call.run(host::effort::light, KILN_DETAIL_VERSIONS(std::merge, merge), a, b, output, host::orders(order));
//
// The rest is the same for all. The host's version gets the user's iterators. On a device, the ranges are staged, the
// public call is made again with device iterators, and the positions that it returns become the user's.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/host/function.hpp>
#include <kiln/detail/host/piece.hpp>
#include <kiln/detail/host/range.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/detail/small_vector.hpp>
#include <kiln/on.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

/// Makes an object of a set of overloads.
#define KILN_DETAIL_OVERLOADS(name) [](auto&&... kiln_each) { return name(kiln_each...); }

/// The host's version of a call, and the public call that a device gets.
#define KILN_DETAIL_VERSIONS(on_host, name) KILN_DETAIL_OVERLOADS(on_host), KILN_DETAIL_OVERLOADS(kiln::name)

namespace kiln::detail::host {

/// How much an algorithm does with each element, beside calling its functions.
enum class effort {
    none,         // The host is the better place at any size, or the result may differ on a device.
    light,        // It is bound by memory.
    elementwise,  // So is this, and it can be done in pieces of all its ranges.
    packing,      // So is this, and even a device that shares the host's memory must copy out the result.
    sorting,
};

/// An element that is no number may have an == of its own.
template <class Element>
constexpr effort compares(effort kind) {
    return std::is_arithmetic_v<Element> ? kind : effort::none;
}

/// The part of a call that does not depend on its types.
class call_base {
public:
    /// Waits for the events that the call was given.
    call_base(const char* algorithm, const execution& where);

    const char* algorithm() const { return algorithm_; }
    [[noreturn]] void reject(text_parts reason) const { reject_call(algorithm_, reason); }

    /// Calls work(the last argument for a public call on memory that `device` holds).
    void nest(device_call& device, function_ref<void(const execution&)> work) const;

protected:
    using range_uses = small_vector<range_use, std::tuple_size_v<host_spans>>;
    using nested_work =
        function_ref<void(std::size_t first, std::size_t size, const staged_spans&, const execution& nested)>;

    /// Checks that a range has room, and overlaps no earlier one that it must not.
    void check(const range_use& added);

    /// Returns whether a device has done the work. `in_pieces` takes over if it has no room for all of it.
    bool try_device(effort kind, const needs& needed, const range_uses& ranges, build_debt& debt,
                    std::optional<function_ref<void(device_call&)>> on_device,
                    std::optional<function_ref<void(device_call&)>> in_pieces) const;

    void stage(device_call& device, effort kind, const range_uses& ranges, nested_work work) const;

private:
    const char* algorithm_;
    execution where_;
    range_uses checked_;
};

class call : public call_base {
public:
    call(const char* algorithm, const execution& where) : call_base(algorithm, where) {}

    template <class Iterator>
    call(const char* algorithm, const execution_into<Iterator>& misplaced) : call_base(algorithm, misplaced.where) {
        static_assert(never<Iterator>, "kiln: `into` needs device ranges. Take the result that the call returns");
    }

    /// These check a range and return it as an argument. It is given by its ends, or by its begin and its length.
    /// DeviceCan is false if the device's version would not compile for its elements.
    template <bool DeviceCan = true, class Iterator>
    auto reads(Iterator first, Iterator last) {
        return add<DeviceCan>(std::array{first, last}, count_of(first, last), host_access::read);
    }

    template <class Iterator>
    auto reads(Iterator first, std::size_t count) {
        return add<true>(std::array<Iterator, 1>{first}, count, host_access::read);
    }

    /// `end` is nullptr if the range has `count` elements, as the first one does.
    template <class Iterator, class End>
    auto reads_second(Iterator first, [[maybe_unused]] End end, [[maybe_unused]] std::size_t count) {
        if constexpr (std::is_null_pointer_v<End>) {
            return reads(first, count);
        } else {
            return reads(first, end);
        }
    }

    template <bool DeviceCan = true, class Iterator>
    auto updates(Iterator first, Iterator last, host_access access = host_access::update) {
        return add<DeviceCan>(std::array{first, last}, count_of(first, last), access);
    }

    template <class Iterator>
    auto around(host_access access, Iterator first, Iterator middle, Iterator last) {
        const std::size_t count = count_of(first, last);
        if (static_cast<std::size_t>(std::distance(first, middle)) > count)
            reject({"the middle iterator lies outside the range"});
        return add<true>(std::array{first, middle, last}, count, access);
    }

    /// An output of Values. With `update`, the call leaves some of it as it is.
    template <class Value, class Iterator>
    auto writes(Iterator first, std::size_t count, host_access access = host_access::write) {
        return add<device_converts<Value, Iterator>>(std::array<Iterator, 1>{first}, count, access);
    }

    /// The same, for an output that may be one of the inputs.
    template <class Value, class Iterator>
    auto writes_in_step(Iterator first, std::size_t count, host_access access = host_access::write) {
        return add<device_converts<Value, Iterator>>(std::array<Iterator, 1>{first}, count, access, true);
    }

    template <class Value, class Iterator>
    auto appends(Iterator first, std::size_t most) {
        constexpr bool converts = device_converts<Value, Iterator>;
        appended_range<Iterator, converts> range{
            add<converts>(std::array<Iterator, 1>{first}, most, host_access::append), first, 0, nullptr};
        range.spill_if_short();
        return range;
    }

    /// A range from which a map picks elements. It ends after the last of those, or where its container does.
    template <class Value, class Iterator, class Map>
    auto indexed(host_access access, Iterator first, Map map, std::size_t count) {
        std::size_t room = PTRDIFF_MAX, end = 0;
        if constexpr (is_contiguous<Iterator>) {
            detail::check_room(algorithm(), "indexed range", first, (std::min<std::size_t>)(count, 1));
            room = (std::min)(room, known_room::at(detail::address_of(first)));
        }
        for (; count != 0; --count, ++map) {
            const auto index = static_cast<std::uint64_t>(detail::to_number<host_element<Map>>(*map));
            if (index < room) end = (std::max)(end, static_cast<std::size_t>(index) + 1);
        }
        auto range = writes<Value>(first, end, access);
        range.use.span.is_indexed = true;
        return range;
    }

    template <class OnHost, class OnDevice, class... Arguments>
    auto run(effort kind, const OnHost& on_host, const OnDevice& on_device, const Arguments&... arguments) const {
        return run_or_split(kind, on_host, on_device, nullptr, arguments...);
    }

    /// If a device must do the work and has no room for it, this returns in_pieces(device_call&).
    template <class OnHost, class OnDevice, class InPieces, class... Arguments>
    auto run_or_split(effort kind, const OnHost& on_host, [[maybe_unused]] const OnDevice& on_device,
                      [[maybe_unused]] const InPieces& in_pieces, const Arguments&... arguments) const {
        needs needed;
        range_uses ranges;
        (arguments.add_needs(needed), ...);
        (list(ranges, arguments), ...);
        const auto run_on_host = [&](auto stand_ins) {
            return value_of(
                [&] { return std::apply(on_host, std::tuple_cat(arguments.template on_host<stand_ins()>()...)); });
        };
        using result_type = decltype(run_on_host(std::false_type()));
        std::optional<result_type> result;

        static build_debt debt{0};
        if constexpr ((Arguments::runs_on_device && ...)) {
            const auto at_once = [&](device_call& device) {
                stage(device, kind, ranges, [&](auto first, auto size, const auto& staged, const execution& nested) {
                    const staged_piece piece{device, staged, first, size};
                    const auto given = with_numbers(
                        [&](const auto&... each) { return std::tuple_cat(piece.on_device(each)..., std::tie(nested)); },
                        arguments...);
                    const auto found = value_of([&] { return std::apply(on_device, given); });
                    if constexpr (std::is_same_v<result_type, std::size_t>) {
                        result = found + (first == 0 ? 0 : result.value_or(0));  // The counts of pieces add up.
                    } else {
                        result.emplace(with_numbers(
                            [&](const auto&... each) { return piece.template to_host<result_type>(found, each...); },
                            arguments...));
                    }
                });
            };
            if constexpr (std::is_null_pointer_v<InPieces>) {
                if (!try_device(kind, needed, ranges, debt, at_once, std::nullopt)) result.reset();
            } else {
                const auto split = [&](device_call& device) {
                    result.emplace(value_of([&] { return in_pieces(device); }));
                };
                if (!try_device(kind, needed, ranges, debt, at_once, split)) result.reset();
            }
        } else {
            try_device(kind, needed, ranges, debt, std::nullopt, std::nullopt);
        }

        if constexpr ((Arguments::may_need_stand_ins || ...)) {
            if (!result && needed.stand_ins) result.emplace(run_on_host(std::true_type()));
        }
        if (!result) result.emplace(run_on_host(std::false_type()));
        if constexpr (!std::is_same_v<result_type, nothing>)
            return std::apply([&](const auto&... each) { return deliver(std::move(*result), each...); },
                              std::tuple_cat(if_appended(arguments)...));
    }

private:
    template <class Iterator>
    std::size_t count_of(const Iterator& first, const Iterator& last) const {
        using category = typename std::iterator_traits<Iterator>::iterator_category;
        static_assert(std::is_base_of_v<std::forward_iterator_tag, category>,
                      "kiln: this range can be read only once. Copy it to a std::vector first");
        return detail::host_count(algorithm(), "range", first, last);
    }

    template <bool Converts, class Iterator, std::size_t Iterators>
    range_argument<Iterator, Iterators, Converts> add(const std::array<Iterator, Iterators>& at, std::size_t count,
                                                      host_access access, bool may_be_input = false) {
        range_use use{{nullptr, count, 0, access}, may_be_input};
        if constexpr (is_contiguous<Iterator>) {
            use.span = detail::span_of(detail::address_of(at[0]), count, access);
            check(use);
        }
        return {at, count, use};
    }

    template <class Argument>
    static void list([[maybe_unused]] range_uses& ranges, [[maybe_unused]] const Argument& argument) {
        if constexpr (is_range<Argument>) ranges.push_back(argument.use);
    }

    template <class Function>
    static auto value_of(const Function& function) {
        if constexpr (std::is_void_v<decltype(function())>) {
            function();
            return nothing{};
        } else {
            return function();
        }
    }

    template <class Argument>
    static auto if_appended([[maybe_unused]] const Argument& argument) {
        if constexpr (is_appended<Argument>) {
            return std::tie(argument);
        } else {
            return std::tuple<>();
        }
    }

    template <class Result>
    Result deliver(Result result) const {
        return result;
    }

    template <class End, class Output>
    End deliver(End end, const Output& output) const {
        output.check_end(algorithm(), end);
        return output.deliver(end);
    }

    template <class Ends, class First, class Second>
    Ends deliver(Ends ends, const First& first, const Second& second) const {
        first.check_end(algorithm(), ends.first);
        second.check_end(algorithm(), ends.second);
        return {first.deliver(ends.first), second.deliver(ends.second)};
    }
};

}  // namespace kiln::detail::host

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/host/call.ipp>
#endif
