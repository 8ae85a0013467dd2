// The frame of a public call on device ranges: its queue, the checks of its arguments, and the way back for its result.
#pragma once

#include <kiln/detail/adapter/argument_checker.hpp>
#include <kiln/detail/adapter/queue.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/answer.hpp>
#include <kiln/detail/strategy/counting.hpp>
#include <kiln/functional.hpp>
#include <kiln/into.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace kiln::detail {

template <class Iterator>
Iterator advanced(const Iterator& it, std::uint64_t distance) {
    return it + static_cast<std::ptrdiff_t>(distance);
}

/// A user's value as an element. The host converts it, so a `double` needs no fp64 to become a float.
template <class Element, class T>
Element to_element(const T& value) {
    if constexpr (is_number<Element> && is_number<T>) {
        return kiln::cast<Element>(value);
    } else {
        return static_cast<Element>(value);
    }
}

/// A user's value to compare with elements. Numbers keep their own type, as they do on the host.
template <class Element, class T>
auto to_comparable(const T& value) {
    if constexpr (!is_number<T> && std::is_convertible_v<const T&, Element>) {
        return static_cast<Element>(value);
    } else {
        return value;
    }
}

/// Returns the values that `work` leaves in scratch.
template <class T, std::size_t Count>
std::array<T, Count> await_values(call& run, function_ref<void(const any_range&)> work) {
    std::array<unsigned char, Count * sizeof(T)> bytes;
    await_elements(run, Count, sizeof(T), bytes.data(), work);
    return kiln::bit_cast<std::array<T, Count>>(bytes);
}

struct checked_call : argument_checker {
    checked_call(const char* algorithm, optional_queue queue)
        : argument_checker(algorithm, queue.get()), run(queue.get()) {}

    call run;
};

/// A call with a result, which goes where its last argument says. Each way to ask for one returns nothing if it stays
/// on the device.
template <class Ending>
class answered_call : public checked_call {
public:
    answered_call(const char* algorithm, const Ending& ending)
        : checked_call(algorithm, queue_of(ending)), ending_(ending) {}

    /// work(answer) writes Count values of the type T to a range. The host gets shape(an array of those).
    template <class T, std::size_t Count, class Work, class Shape>
    auto answer(const Work& work, [[maybe_unused]] const Shape& shape) {
        if constexpr (is_destination<Ending>) {
            work(detail::erase_output<T>(writes("result", ending_.result, Count).range));
        } else {
            return shape(detail::await_values<T, Count>(run, work));
        }
    }

    /// For one number, of which the host gets shape(number).
    template <class Work, class Shape>
    auto number(const Work& work, const Shape& shape) {
        return answer<std::uint64_t, 1>(work, [&](const auto& numbers) { return shape(numbers[0]); });
    }

    /// For a place in the range that begins at `first`.
    template <class Iterator, class Work>
    auto place(const Iterator& first, const Work& work) {
        return number(work, [&](std::uint64_t distance) { return detail::advanced(first, distance); });
    }

    /// The place of the first match, or the end.
    template <class Iterator>
    auto first_match(const Iterator& first, std::size_t count, load_hook matches) {
        if constexpr (is_destination<Ending>) {
            place(first, [&](const any_range& found) { find_match(run, 0, count, matches, found); });
        } else {
            return detail::advanced(first, await_match(run, count, matches));
        }
    }

    /// Whether it is as `expected` that there is a match.
    auto has_match(bool expected, std::size_t count, load_hook matches) {
        if constexpr (is_destination<Ending>) {
            const auto result = writes("result", ending_.result, std::size_t{1});
            const auto store = [&](const index_expr& i, symbol found) {
                result.range.store(i, (index_expr(found) != std::uint64_t{count}) == expected);
            };
            find_match(run, 0, count, matches, {sizeof(std::uint64_t), std::nullopt, {}, store});
        } else {
            return (await_match(run, count, matches) != count) == expected;
        }
    }

private:
    static optional_queue queue_of(const Ending& ending) {
        if constexpr (is_destination<Ending>) {
            return ending.queue;
        } else {
            return ending;
        }
    }

    const Ending& ending_;
};

}  // namespace kiln::detail
