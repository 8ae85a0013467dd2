// The frame of a public call on device ranges, and the way back for its result.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/argument_checker.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/functional.hpp>
#include <kiln/into.hpp>
#include <kiln/on.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace kiln::detail {

/// Each range and function goes through the checker, so all overlaps are known before any data changes.
struct checked_call : device_call, argument_checker {
    checked_call(const char* algorithm, const execution& where)
        : device_call(where.queue()), argument_checker(algorithm, context()) {}
};

/// An engine writes its result to a short range. That is the user's own, or scratch that the host then reads.
using result_writer = function_ref<void(const any_range&)>;

/// Waits for the values that `work` writes, and returns them.
template <class T, std::size_t Count>
std::array<T, Count> await_values(device_call& call, result_writer work) {
    const device_call::scratch_scope scope(call);
    const device_memory result = call.scratch_elements(Count, sizeof(T));
    work(plain_range(result));
    bytes_of<std::array<T, Count>> bytes;
    call.read(result.buffer(), bytes.data(), bytes.size());
    return kiln::bit_cast<std::array<T, Count>>(bytes);
}

/// Engines write counts and positions as 64-bit numbers.
inline std::size_t await_count(device_call& call, result_writer work) {
    return static_cast<std::size_t>(await_values<std::uint64_t, 1>(call, work)[0]);
}

/// A call that has a result. Each way to ask for that returns nothing if the last argument has `into`.
template <class Execution>
class result_call : public checked_call {
public:
    static constexpr bool stays_on_device = has_into<Execution>;

    result_call(const char* algorithm, const Execution& where) : checked_call(algorithm, plain(where)), where_(where) {}

    /// `work` writes Count values of the type T. The host gets shape(an array of those).
    template <class T, std::size_t Count, class Shape>
    auto values(result_writer work, [[maybe_unused]] const Shape& shape) {
        if constexpr (stays_on_device) {
            work(detail::erase_output<T>(output<Count>()));
        } else {
            return shape(detail::await_values<T, Count>(*this, work));
        }
    }

    /// `work` writes Count numbers of at most `largest`. If the output might not hold them, they are worked out and
    /// checked first: by `measure` if `work` changes data, and otherwise by `work` itself.
    template <std::size_t Count, class Shape>
    auto counts([[maybe_unused]] std::size_t largest, result_writer work, const Shape& shape,
                [[maybe_unused]] std::optional<function_ref<std::size_t()>> measure = {}) {
        if constexpr (stays_on_device) {
            constexpr std::uint64_t most = largest_position<range_of<decltype(where_.result)>>();
            if (largest > most && (measure ? (*measure)() : largest_of<Count>(work)) > most)
                reject_position("result", most);
        }
        return values<std::uint64_t, Count>(work, shape);
    }

    /// Does the same for one position in the range that begins at `first`.
    template <class Iterator>
    auto position(const Iterator& first, std::size_t largest, result_writer work,
                  std::optional<function_ref<std::size_t()>> measure = {}) {
        return counts<1>(
            largest, work, [&](const auto& found) { return detail::advanced(first, found[0]); }, measure);
    }

    /// Checks the range that `into` names, and returns it.
    template <std::size_t Count>
    auto output() {
        return writes("result", where_.result, Count).range;
    }

private:
    static decltype(auto) plain(const Execution& where) {
        if constexpr (stays_on_device) {
            return (where.where);
        } else {
            return (where);
        }
    }

    template <std::size_t Count>
    std::uint64_t largest_of(result_writer work) {
        const auto found = detail::await_values<std::uint64_t, Count>(*this, work);
        return *std::max_element(found.begin(), found.end());
    }

    const Execution& where_;
};

}  // namespace kiln::detail
