// Reductions and scans on the host, in the types that a device would use, and in pieces on a device that is too small.
#pragma once

#include <kiln/detail/host/call.hpp>
#include <kiln/detail/reduce/accumulator.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln::detail::host {

template <class Operator, class Value, class Result, class Init>
auto choose_total() {
    using as_given = caller<const Operator, const Value&, const Value&>;
    if constexpr (as_given::runs_on_device) {
        return type_holder<total_t<Operator, Value, Result, Init>>{};
    } else if constexpr (is_text_function<Operator> && is_complex<Value>) {
        return type_holder<Value>{};
    } else {
        using start = std::conditional_t<std::is_void_v<Init>, Value, Init>;
        return std::decay<std::invoke_result_t<const Operator&, const start&, const Value&>>{};
    }
}

template <class Totals, class Combine, bool MayWrap = Totals::may_wrap>
class accumulator;

/// The types of a reduction or a scan, as detail::accumulator has them.
template <class Operator, class Value, class Result, class Init = void>
struct totals_of {
    static constexpr bool is_long_double = std::is_same_v<Result, long double>;
    using result = std::conditional_t<is_long_double, double, Result>;
    using total = typename decltype(host::choose_total<Operator, Value, result, Init>())::type;

    /// Integers that go to a floating output must not wrap around.
    static constexpr bool may_wrap = std::is_integral_v<total> && std::is_floating_point_v<number_t<result>> &&
                                     !is_typed_operator<Operator> &&
                                     caller<const Operator, const Value&, const Value&>::runs_on_device;
    using real = std::conditional_t<is_long_double, long double, number_t<result>>;

    /// A device groups the values in its own way, which only integers are sure not to show.
    static constexpr effort kind = std::is_integral_v<number_t<total>> && !may_wrap ? effort::light : effort::none;

    /// Whether a device can make a Result of a total.
    static constexpr bool converts = std::is_same_v<total, result> || (is_number<total> && is_number<result>);

    static auto calls(const Operator& combine) { return host::calls<total, total>(combine); }

    template <class Combine>
    static auto with(const call_base& call, const Combine& combine) {
        return accumulator<totals_of, Combine>(call.algorithm(), combine);
    }
};

/// Combines the values in the total's type. `Combine` is a host_function.
template <class Totals, class Combine, bool MayWrap>
class accumulator {
public:
    using state = typename Totals::total;
    static constexpr bool rounds = std::is_floating_point_v<number_t<state>> || is_complex<state>;

    accumulator(const char* algorithm, const Combine& combine) : algorithm_(algorithm), combine_(combine) {}

    template <class T>
    state enter(const T& value) const {
        return detail::to_element<state>(value);
    }

    template <class T>
    state start(const T& init) const {
        return detail::initial_total<state, typename Totals::result>(algorithm_, init);
    }

    state operator()(const state& a, const state& b) const { return detail::to_element<state>(combine_(a, b)); }
    const state& leave(const state& total) const { return total; }

private:
    const char* algorithm_;
    Combine combine_;
};

/// A sum is kept exactly in 128 bits, and a product in the output's type.
template <class Totals, class Combine>
class accumulator<Totals, Combine, true> {
    using total = typename Totals::total;
    using real = typename Totals::real;

public:
    struct state {
        total narrow;
        std::uint64_t low, high;
        real product;
    };
    static constexpr bool rounds = false;

    accumulator(const char* /*algorithm*/, const Combine& combine) : combine_(combine) {
        const auto hook = [&](symbol a, symbol b) {
            return detail::symbol_of(
                detail::convert<total>(detail::call_function(*combine.given, expr<total>(a), expr<total>(b))));
        };
        const trace traced = trace_binary(hook, sizeof(total), sizeof(total));
        adds_ = is_formula(traced, "$0 + $1");
        multiplies_ = is_formula(traced, "$0 * $1");
    }

    template <class T>
    state enter(const T& value) const {
        const auto number = detail::to_number(value);
        const auto low = static_cast<std::uint64_t>(number);
        const std::uint64_t high = std::is_signed_v<number_t<T>> ? 0 - (low >> 63) : 0;
        return {static_cast<total>(number), low, high, static_cast<real>(number)};
    }

    template <class T>
    state start(const T& init) const {
        return enter(init);
    }

    state operator()(const state& a, const state& b) const {
        const std::uint64_t low = a.low + b.low;
        return {adds_ || multiplies_ ? total{} : detail::to_element<total>(combine_(a.narrow, b.narrow)), low,
                a.high + b.high + (low < a.low ? 1 : 0), multiplies_ ? a.product * b.product : real{}};
    }

    real leave(const state& all) const {
        if (!adds_) return multiplies_ ? all.product : static_cast<real>(all.narrow);
        const auto high = static_cast<std::int64_t>(all.high + (all.low >> 63));
        return static_cast<real>(high) * real{0x1p64F} + static_cast<real>(static_cast<std::int64_t>(all.low));
    }

private:
    Combine combine_;
    bool adds_, multiplies_;
};

/// Combines `total` with `count` values of next(), and shows visit the total before and after each. Floats are added in
/// blocks, since a running sum of them would stop growing where a device's does not.
template <class Accumulator, class Next, class Visit>
auto fold(const Accumulator& totals, typename Accumulator::state total, std::size_t count, const Next& next,
          const Visit& visit) {
    using state = typename Accumulator::state;
    constexpr std::size_t block = 1024;
    for (std::size_t plain = Accumulator::rounds ? (std::min)(count, block) : count; plain != 0; --plain, --count) {
        state after = totals(total, totals.enter(next()));
        visit(total, after);
        total = std::move(after);
    }
    if constexpr (Accumulator::rounds) {
        while (count != 0) {
            const state before = total;
            state own = totals.enter(next());
            for (std::size_t done = 1;; ++done) {
                const state after = totals(before, own);
                visit(total, after);
                total = after;
                if (--count == 0 || done == block) break;
                own = totals(own, totals.enter(next()));
            }
        }
    }
    return total;
}

template <class Accumulator, class Next>
auto fold(const Accumulator& totals, typename Accumulator::state total, std::size_t count, const Next& next) {
    return host::fold(totals, std::move(total), count, next, [](const auto& /*before*/, const auto& /*after*/) {});
}

/// Returns a function that gives the elements from `first` on, and moves that along.
template <class Iterator>
auto reader_of(Iterator& first) {
    return [&first]() -> host_element<Iterator> { return *first++; };
}

/// Returns the total of one value or more.
template <class Accumulator, class Next>
auto total_of(const Accumulator& totals, std::size_t count, const Next& next) {
    auto first = totals.enter(next());
    return host::fold(totals, std::move(first), count - 1, next);
}

/// A reduction's result is written by the call itself, on either side.
template <class Output>
auto result_at(const call_base& call, const Output& result, std::size_t count) {
    detail::check_room(call.algorithm(), "result", result, (std::min<std::size_t>)(count, 1));
    return host::passes(result);
}

template <class Accumulator, class Next, class Output>
void reduce(const Accumulator& totals, std::size_t count, const Next& next, Output result) {
    if (count != 0) host::put(result, totals.leave(host::total_of(totals, count, next)));
}

/// Scans `count` elements, and moves both iterators past them. The scan is exclusive unless Init is void.
template <class Accumulator, class Input, class Output, class Init>
void scan(const Accumulator& totals, Input& first, std::size_t count, Output& result,
          [[maybe_unused]] const Init* init) {
    if (count == 0) return;
    if constexpr (std::is_void_v<Init>) {
        const auto total = totals.enter(host::reader_of(first)());
        host::put(result, totals.leave(total));
        host::fold(totals, total, count - 1, host::reader_of(first),
                   [&](const auto& /*before*/, const auto& after) { host::put(result, totals.leave(after)); });
    } else {
        host::fold(totals, totals.start(*init), count, host::reader_of(first),
                   [&](const auto& before, const auto& /*after*/) { host::put(result, totals.leave(before)); });
    }
}

/// Takes a range through a device in pieces, as totals. Each begins with the total of all before it, if there is any.
/// work(begin, end, the number of elements, the last argument) returns the total up to its end.
/// A total that may wrap around is not all that the next piece needs, so such a range stays whole.
template <class Totals, class Total, class Input, class Work>
Total carry_through(const call_base& call, device_call& device, Input first, std::size_t count,
                    std::optional<Total> carry, bool writes, const Work& work) {
    if (Totals::may_wrap) throw out_of_memory(count * sizeof(host_element<Input>), device.device().memory_bytes);
    std::vector<bytes_of<Total>> totals;
    for_each_piece(device, {count, least_piece, writes}, [&](std::size_t done, std::size_t size) {
        const std::size_t length = size + (carry ? 1 : 0);
        const compute::buffer buffer(device.scratch(length * sizeof(Total)));
        totals.clear();
        if (carry) totals.push_back(kiln::bit_cast<bytes_of<Total>>(*carry));
        for (std::size_t i = done; i < done + size; ++i)
            totals.push_back(kiln::bit_cast<bytes_of<Total>>(detail::to_element<Total>(*detail::advanced(first, i))));
        upload(device, totals.data(), buffer.get(), length * sizeof(Total));
        call.nest(device, [&](const execution& nested) {
            carry = work(compute::buffer_iterator<Total>(buffer, 0), compute::buffer_iterator<Total>(buffer, length),
                         size, nested);
        });
    });
    return *carry;
}

/// reduce(begin, end, a pointer to the total, the last argument) is the call on device ranges.
template <class Totals, class Input, class Output, class Reduce>
void reduce_in_pieces(const call_base& call, device_call& device, Input first, std::size_t count, Output result,
                      const Reduce& reduce) {
    using total = typename Totals::total;
    const auto work = [&](auto begin, auto end, std::size_t /*size*/, const execution& nested) {
        auto found = detail::zero<total>();
        reduce(begin, end, std::addressof(found), nested);
        return found;
    };
    host::put(result, host::carry_through<Totals, total>(call, device, first, count, std::nullopt, false, work));
}

/// scan(begin, end, the last argument) is an inclusive scan in place. An exclusive one is that from its start, less the
/// last total.
template <class Totals, class Input, class Output, class Init, class Scan>
Output scan_in_pieces(const call_base& call, device_call& device, Input first, std::size_t count, Output result,
                      [[maybe_unused]] const Init* init, const Scan& scan) {
    using total = typename Totals::total;
    std::optional<total> start;
    if constexpr (!std::is_void_v<Init>)
        start = detail::initial_total<total, typename Totals::result>(call.algorithm(), *init);
    std::vector<bytes_of<total>> found;
    const auto work = [&](auto begin, auto end, std::size_t size, const execution& nested) {
        scan(begin, end, nested);
        found.resize(end.get_index());
        download(device, begin.get_buffer().get(), found.data(), found.size() * sizeof(total));
        const std::size_t skipped = std::is_void_v<Init> ? found.size() - size : 0;
        for (std::size_t i = 0; i < size; ++i) host::put(result, kiln::bit_cast<total>(found[skipped + i]));
        return kiln::bit_cast<total>(found.back());
    };
    host::carry_through<Totals, total>(call, device, first, count, start, true, work);
    return result;
}

}  // namespace kiln::detail::host
