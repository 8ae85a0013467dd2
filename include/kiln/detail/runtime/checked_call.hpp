// The frame of a public call on device ranges: its limit, its faults, and the way back for its result.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/faults.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/range/argument_checker.hpp>
#include <kiln/detail/range/item_count.hpp>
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
class checked_call : public device_call, public argument_checker {
public:
    checked_call(const char* algorithm, const execution& where);

    /// Under KILN_CHECK, this waits for the call and throws its fault.
    ~checked_call() noexcept(false);  // NOLINT(bugprone-exception-escape)
    checked_call(const checked_call&) = delete;
    checked_call& operator=(const checked_call&) = delete;

    /// Returns how many of the first range's `count` elements the call works on. A call that is given a limit and does
    /// not ask for this is refused.
    ///
    /// `others` begin the ranges that need an element for each of those. Under a limit they may be shorter than the
    /// first, and a count that goes beyond them is a fault. Check them for the result's `most`.
    template <class... Iterators>
    item_count limited(std::size_t count, const Iterators&... others) {
        if (limit_ == nullptr) return count;
        return take_limit(count, (std::min)({count, detail::as_range(others).capacity()...}));
    }

    /// Whether a fault that only the device can see is left to kiln::finish, where the call could also wait for it.
    bool defers_faults() const { return defers_faults_; }

    /// Records a test in the current trace, and returns it. If it fails, kiln::finish throws a message in which the two
    /// numbers stand for the format's "{}".
    expr<bool> expect(const expr<bool>& holds, const char* format, const index_expr& first, const index_expr& second);

    /// Returns an output of 64-bit positions or counts, to which one that is over `largest` is a fault and not written.
    /// The result refers to `output`.
    any_range positions_up_to(std::uint64_t largest, const any_range& output);

private:
    item_count take_limit(std::size_t count, std::size_t room);
    void settle_limit();

    const count_source* limit_;
    std::size_t whole_count_ = 0, room_ = 0;
    std::optional<device_memory> copy_of_limit_;
    bool is_limit_settled_ = false;
    bool defers_faults_;
    fault_site own_index_faults_{};
    const fault_site* outer_index_faults_ = index_faults;
    int outer_exceptions_ = 0;
};

/// Runs `body` in one work-item.
void run_once(device_call& call, function_ref<void()> body);

/// An engine writes its result to a short range. That is the user's own, or scratch that the host then reads.
using result_writer = function_ref<void(const any_range&)>;

/// Writes a count as a call's result.
inline void store_count(device_call& call, const any_range& result, const item_count& count) {
    run_once(call, [&] { result.store(first_index(), symbol_of(count.value())); });
}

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

/// Returns a count to the host, which waits only if it is limited. This is for a call that has to wait anyway.
inline std::size_t await_exact(device_call& call, const item_count& count) {
    if (!count.is_limited()) return count.most;
    return await_count(call, [&](const any_range& result) { store_count(call, result, count); });
}

/// A call that has a result. Each way to ask for that returns nothing if the last argument has `into`.
template <class Execution>
class result_call : public checked_call {
public:
    static constexpr bool stays_on_device = has_into<Execution>;

    result_call(const char* algorithm, const Execution& where) : checked_call(algorithm, plain(where)), where_(where) {}

    /// A call whose result goes to the host reads the limit, and gets an exact count.
    template <class... Iterators>
    item_count limited(std::size_t count, const Iterators&... others) {
        if constexpr (stays_on_device) {
            return checked_call::limited(count, others...);
        } else {
            return await_exact(*this, checked_call::limited(count));
        }
    }

    /// Checks outputs whose length is the call's result. claim(count) checks them for a length, and `outputs` are where
    /// they begin. Returns how many elements may be written, which is less than `most` only if the call may not wait.
    /// If it may, and the outputs cannot take the `most` that there may be, it calls `measure` for the true length.
    template <class... Iterators>
    std::size_t writes_up_to(std::size_t most, function_ref<std::size_t()> measure,
                             function_ref<void(std::size_t)> claim, const Iterators&... outputs) {
        if (stays_on_device && defers_faults()) {
            room_ = writes_most_of((std::min)({most, detail::as_range(outputs).capacity()...}), claim);
            return room_;
        }
        if (!try_claim(most, claim)) claim(measure());
        return most;
    }

    /// `work` writes Count values of the type T. The host gets shape(an array of those).
    template <class T, std::size_t Count, class Shape>
    auto values(result_writer work, [[maybe_unused]] const Shape& shape) {
        if constexpr (stays_on_device) {
            work(detail::erase_output<T>(output<Count>()));
        } else {
            return shape(detail::await_values<T, Count>(*this, work));
        }
    }

    /// `work` writes Count numbers of at most `largest`. If the output might not hold them and the call may wait, they
    /// are worked out and checked first: by `measure` if `work` changes data, and otherwise by `work` itself.
    template <std::size_t Count, class Shape>
    auto counts([[maybe_unused]] std::size_t largest, result_writer work, const Shape& shape,
                [[maybe_unused]] std::optional<function_ref<std::size_t()>> measure = {}) {
        if constexpr (stays_on_device) {
            constexpr std::uint64_t most = largest_position<range_of<decltype(where_.result)>>();
            if (defers_faults() && largest > (std::min<std::uint64_t>)(most, room_)) {
                const auto checked = [&](const any_range& result) { write_checked_counts(work, most, result); };
                return values<std::uint64_t, Count>(checked, shape);
            }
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

    /// A count that is more than the outputs had room for is written all the same, so that the user can make room.
    void write_checked_counts(result_writer work, std::uint64_t most, const any_range& result) {
        const any_range fitting = positions_up_to(most, result);
        const auto store = [&](const index_expr& i, symbol found) {
            const index_expr count(found), room = lift(std::uint64_t{room_});
            expect(count <= room, "there are {} results, but the output has room for {}", count, room);
            fitting.store(i, found);
        };
        work({sizeof(std::uint64_t), std::nullopt, {}, store});
    }

    const Execution& where_;
    std::size_t room_ = unbounded;
};

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/runtime/checked_call.ipp>
#endif
