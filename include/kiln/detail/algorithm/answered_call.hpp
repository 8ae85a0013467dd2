// The frame of a public call that has a result, and the way back for that: to the host, or where kiln::into says.
#pragma once

#include <kiln/detail/algorithm/checked_call.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/strategy/answer.hpp>
#include <kiln/detail/strategy/counting.hpp>
#include <kiln/functional.hpp>
#include <kiln/into.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace kiln::detail {

/// Returns the values that `work` leaves in scratch.
template <class T, std::size_t Count>
std::array<T, Count> await_values(call& run, function_ref<void(const any_range&)> work) {
    std::array<unsigned char, Count * sizeof(T)> bytes;
    await_elements(run, Count, sizeof(T), bytes.data(), work);
    return kiln::bit_cast<std::array<T, Count>>(bytes);
}

/// `Ending` is the call's last argument. Each way to ask for a result returns nothing if that stays on the device.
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
