// Reductions and scans across ranks. Each rank reduces its share, and all receive all those totals. The device then
// combines them in rank order, so the operator need not commute, and need not run on the host.
//
// Totals travel in the form that reduce/accumulator.hpp gives them, and so are rounded no sooner than on one device.
#pragma once

#include <kiln/detail/mpi/column.hpp>
#include <kiln/detail/mpi/device_share.hpp>
#include <kiln/detail/mpi/layout.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/reduce/accumulator.hpp>
#include <kiln/detail/reduce/reduce.hpp>
#include <kiln/detail/scan/scan.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <type_traits>

namespace kiln::detail::mpi {

inline device_memory reduce_to_scratch(device_call& call, std::size_t count, load_hook load, const any_operator& by) {
    const device_memory total = call.scratch_elements(1, by.bytes);
    run_reduce(call, count, load, by, [&](symbol value) { store_bytes(total, first_index(), value); });
    return total;
}

/// Returns the total of the shares of the first `end` ranks, in scratch, or nothing if they are all empty.
inline std::optional<device_memory> total_of_ranks(team& ranks, const layout& shares, std::size_t end,
                                                   device_call& call, load_hook load, const any_operator& by) {
    const std::size_t count = shares.count(ranks.rank());
    const byte_vector own =
        count == 0 ? byte_vector(by.bytes) : download<unsigned char>(call, reduce_to_scratch(call, count, load, by), 1);
    const byte_vector all = ranks.gather(own.data(), by.bytes);

    byte_vector present;  // An operator need not have an identity, so an empty share has no total.
    for (std::size_t rank = 0; rank < end; ++rank) {
        const unsigned char* const total = &all[rank * by.bytes];
        if (shares.count(rank) != 0) present.insert(present.end(), total, total + by.bytes);
    }
    if (present.empty()) return std::nullopt;
    const device_memory totals = upload(call, present, by.bytes);
    if (present.size() == by.bytes) return totals;
    return reduce_to_scratch(
        call, present.size() / by.bytes, [&](const index_expr& i) { return load_bytes(totals, i); }, by);
}

/// Rank 0 alone combines the totals, so that all ranks get the same bits even if their devices differ.
template <class Input, class Output, class Operator>
void reduce_shares(team& ranks, Input first, Input last, Output result, const Operator& combine,
                   const execution& where) {
    using element = any_element_of<Input>;
    using result_type = any_element_of<Output>;
    static_assert(!std::is_same_v<result_type, long double>, "kiln::mpi::reduce: make the result a double");
    checked_call call(ranks.algorithm(), mpi::on_a_device<Input>(ranks, where));
    const auto input = mpi::read_share(call, first, last);
    if constexpr (is_host_iterator<Output>) {
        detail::check_room(ranks.algorithm(), "result", result, 1);
    } else {
        call.writes("result", result, std::size_t{1});
    }
    const layout shares(ranks, input.count, sizeof(element), sizeof(result_type));
    if (shares.total() == 0) return;

    const accumulator<Operator, element, result_type> totals(call, combine, static_cast<std::size_t>(shares.total()));
    using output = typename decltype(totals)::output;
    const auto load = [&](const index_expr& i) { return totals.enter(input.range.load(i)); };
    const std::size_t end = ranks.rank() == 0 ? ranks.size() : 0;
    bytes_of<output> bytes{};
    if (const auto total = total_of_ranks(ranks, shares, end, call, load, totals.as_operator())) {
        bytes = detail::await_values<bytes_of<output>, 1>(call, [&](const any_range& left) {
            run_once(call, [&] {
                left.store(first_index(), detail::symbol_of(totals.leave(load_bytes(*total, first_index()))));
            });
        })[0];
    }
    ranks.broadcast(bytes);
    const auto value = kiln::bit_cast<output>(bytes);
    if constexpr (is_host_iterator<Output>) {
        *result = detail::to_host_element<Output>(value);
    } else {
        run_once(call, [&] { detail::as_range(result).store(first_index(), detail::lift(value)); });
    }
}

/// `carry` is the total of the lower ranks, from which this one's scan goes on. `init` makes the scan exclusive.
inline void scan_from(device_call& call, std::size_t count, load_hook load, const any_operator& by,
                      const std::optional<device_memory>& carry, const std::optional<start_hook>& init,
                      store_hook store) {
    const auto start = [&] {
        if (!carry) return (*init)();
        const symbol carried = load_bytes(*carry, first_index());
        return init ? by.combine((*init)(), carried) : carried;
    };
    // The engine starts only an exclusive scan from a value. An inclusive one with a carry adds its own item to that.
    const auto finish_item = [&](const index_expr& i, symbol item, symbol prefix) {
        store(i, carry && !init ? by.combine(prefix, item) : prefix);
    };
    scan_job job{count, by.bytes, load, by, finish_item};
    if (carry || init) job.start = start;
    run_scan(call, job);
}

template <class Range>
bool is_used_by(const argument_checker& check, const Range& range, std::size_t count) {
    memory_list memory;
    range.list_memory(memory, {count});
    return std::any_of(memory.uses.begin(), memory.uses.end(), [&](const auto& use) { return check.uses_any_of(use); });
}

/// The scan is exclusive unless Init is void. Where it would overwrite its input, it writes to scratch until every
/// rank has succeeded.
template <class Init, class Input, class Output, class Operator>
Output scan_shares(team& ranks, Input first, Input last, Output result, [[maybe_unused]] const Init* init,
                   const Operator& combine, const execution& where) {
    static_assert(is_host_iterator<Input> == is_host_iterator<Output>,
                  "kiln::mpi: pass either host ranges or device ranges, and not some of each");
    using element = any_element_of<Input>;
    using result_type = any_element_of<Output>;
    checked_call call(ranks.algorithm(), mpi::on_a_device<Input>(ranks, where));
    const auto input = mpi::read_share(call, first, last, result);
    const std::size_t count = input.count;

    const auto scan_to = [&](const auto& output) {
        const layout shares(ranks, count, sizeof(element), sizeof(result_type));
        const accumulator<Operator, element, result_type, Init> totals(call, combine,
                                                                       static_cast<std::size_t>(shares.total()));
        const any_operator by = totals.as_operator();
        const auto load = [&](const index_expr& i) { return totals.enter(input.range.load(i)); };
        const auto store = [&](const index_expr& i, symbol total) { output.store(i, totals.leave(total)); };
        const auto carry =
            ranks.size() == 1 ? std::nullopt : total_of_ranks(ranks, shares, ranks.rank(), call, load, by);
        if constexpr (std::is_void_v<Init>) {
            scan_from(call, count, load, by, carry, std::nullopt, store);
        } else {
            const auto start = [&] { return totals.start(*init); };
            scan_from(call, count, load, by, carry, start_hook(start), store);
        }
    };

    if constexpr (is_host_iterator<Output>) {
        detail::check_room(ranks.algorithm(), "output range", result, count);
        const buffer_range<result_type> staged{call.scratch_elements(count, sizeof(result_type))};
        scan_to(staged);
        const auto scanned = download<bytes_of<result_type>>(call, staged.memory, count);
        ranks.vote();
        for (const auto& each : scanned) *result++ = kiln::bit_cast<result_type>(each);
        return result;
    } else {
        const bool is_in_place = mpi::is_used_by(call, detail::as_range(result), count);
        const auto output = call.writes_in_step("output range", result, count);
        if constexpr (std::is_same_v<element, result_type>) {
            if (is_in_place && ranks.size() > 1) {
                device_column data(call, detail::erase_range(output.range), count);
                data.borrow_spare();
                scan_to(buffer_range<element>{data.spare()});
                commit(ranks, {&data}, [] {});
                return detail::advanced(result, count);
            }
        }
        scan_to(output.range);
        ranks.vote();  // Other ranks may be in place, and vote before they commit.
        return detail::advanced(result, count);
    }
}

}  // namespace kiln::detail::mpi
