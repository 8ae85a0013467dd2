/// \file
/// Sorts, scans and reductions across the ranks of an MPI communicator. kiln.hpp leaves this header out. With CMake,
/// link the target `kiln::mpi`.
#pragma once

#include <kiln/algorithm/sequence.hpp>
#include <kiln/algorithm/sort.hpp>
#include <kiln/algorithm/sort_by_key.hpp>
#include <kiln/detail/mpi/choose_device.hpp>
#include <kiln/detail/mpi/miniball.hpp>
#include <kiln/detail/mpi/reverse.hpp>
#include <kiln/detail/mpi/sequence.hpp>
#include <kiln/detail/mpi/sort_on_device.hpp>
#include <kiln/detail/mpi/sort_on_host.hpp>
#include <kiln/detail/mpi/team.hpp>
#include <kiln/detail/mpi/totals.hpp>

#include <cstddef>
#include <functional>
#include <memory>

/// The calls across the ranks of an MPI communicator. Each rank passes its own share, on its device or on its host. The
/// result is that of the call on one device, on all shares joined in rank order.
///
/// Every rank must make the same calls in the same order, with the same types, order, operator and initial value.
/// Shares may differ in size, or be empty. The examples are for two ranks, and `rank` is an `unsigned` that is 0 or 1.
///
/// \cost A sort or a reverse sends each element at most once, and takes scratch for a copy of the share. All else that
/// a rank sends or keeps grows with the number of ranks, and not with the input. docs/mpi.md counts the rounds and
/// bytes.
/// \errors Each throws what the call on one device does, but on every rank, with the rank that failed and its cause in
/// the message. The shares then still hold all elements between them. After kiln::invalid_argument for a bad range, or
/// kiln::out_of_memory, none has moved.
namespace kiln::mpi {

/// Returns a queue in a new context. The ranks of a machine take its devices in turn, and share them if there are fewer
/// devices than ranks.
///
///     const auto queue = kiln::mpi::queue_for(MPI_COMM_WORLD);
///     const kiln::vector<unsigned> v({rank}, queue);
///     assert(v.get_buffer().get_context() == queue.get_context());
inline boost::compute::command_queue queue_for(MPI_Comm comm) {
    return detail::mpi::result_on_all_ranks("mpi::queue_for", comm, &detail::mpi::open_device);
}

/// Sorts all shares as one range, stably, in any order that kiln::sort takes. Each rank keeps its count.
///
///     kiln::vector<unsigned> v{9 - rank, 2 + rank};
///     kiln::mpi::sort(v.begin(), v.end(), MPI_COMM_WORLD);
///     assert((v.to_host() == (rank == 0 ? std::vector{2U, 3U} : std::vector{8U, 9U})));
template <class Iterator, class Order, class Where = execution>
void sort(Iterator first, Iterator last, Order order, MPI_Comm comm, const Where& where = {}) {
    detail::mpi::run_on_all_ranks("mpi::sort", comm, [&](detail::mpi::team& ranks) {
        if (ranks.size() == 1) return kiln::stable_sort(first, last, order, where);
        if constexpr (detail::are_on_host<Iterator>) {
            detail::mpi::sort_host_shares(ranks, first, last, nullptr, detail::order_in<Where, Iterator>(order), where);
        } else {
            detail::checked_call call(ranks.algorithm(), where);
            const auto keys = call.writes("range", first, last);
            detail::mpi::sort_device_shares(ranks, call, order, detail::mpi::exact_count(call, keys.count), keys);
        }
    });
}

/// \overload
template <class Iterator>
void sort(Iterator first, Iterator last, MPI_Comm comm, const execution& where = {}) {
    mpi::sort(first, last, std::less<>{}, comm, where);
}

/// Sorts the keys as kiln::mpi::sort does, and moves a value along with each.
///
///     kiln::vector<unsigned> keys{9 - rank}, values{rank};
///     kiln::mpi::sort_by_key(keys.begin(), keys.end(), values.begin(), MPI_COMM_WORLD);
///     assert(keys.front() == 8 + rank && values.front() == 1 - rank);
template <class Keys, class Values, class Order, class Where = execution>
void sort_by_key(Keys keys_first, Keys keys_last, Values values_first, Order order, MPI_Comm comm,
                 const Where& where = {}) {
    detail::mpi::run_on_all_ranks("mpi::sort_by_key", comm, [&](detail::mpi::team& ranks) {
        if (ranks.size() == 1) return kiln::stable_sort_by_key(keys_first, keys_last, values_first, order, where);
        if constexpr (detail::are_on_host<Keys, Values>) {
            detail::mpi::sort_host_shares(ranks, keys_first, keys_last, values_first,
                                          detail::order_in<Where, Keys>(order), where);
        } else {
            detail::checked_call call(ranks.algorithm(), where);
            const auto keys = call.writes("key range", keys_first, keys_last);
            const detail::item_count count = call.limited(keys.count, values_first);
            const auto values = call.writes("value range", values_first, count.most);
            detail::mpi::sort_device_shares(ranks, call, order, detail::await_exact(call, count), keys, values);
        }
    });
}

/// \overload
template <class Keys, class Values>
void sort_by_key(Keys keys_first, Keys keys_last, Values values_first, MPI_Comm comm, const execution& where = {}) {
    mpi::sort_by_key(keys_first, keys_last, values_first, std::less<>{}, comm, where);
}

/// Reverses all shares as one range. Each rank keeps its count.
///
///     kiln::vector<unsigned> v{rank, 10 + rank};
///     kiln::mpi::reverse(v.begin(), v.end(), MPI_COMM_WORLD);
///     assert((v.to_host() == std::vector{11 - rank, 1 - rank}));
template <class Iterator>
void reverse(Iterator first, Iterator last, MPI_Comm comm, const execution& where = {}) {
    detail::mpi::run_on_all_ranks("mpi::reverse", comm, [&](detail::mpi::team& ranks) {
        if constexpr (detail::are_on_host<Iterator>) {
            detail::begin_on_host(ranks.algorithm(), where);
            const std::size_t count = detail::host_count(ranks.algorithm(), "range", first, last);
            detail::update_as_array(first, count,
                                    [&](auto* array) { detail::mpi::reverse_host_share(ranks, array, count, where); });
        } else {
            detail::checked_call call(ranks.algorithm(), where);
            const auto data = call.writes("range", first, last);
            detail::mpi::reverse_device_share(ranks, call, detail::erase_range(data.range),
                                              detail::mpi::exact_count(call, data.count));
        }
    });
}

/// Sets element `i` of the joined range to `init + i * step`, as kiln::sequence does.
///
///     kiln::vector<unsigned> v(2);
///     kiln::mpi::sequence(v.begin(), v.end(), MPI_COMM_WORLD);
///     assert((v.to_host() == std::vector{2 * rank, 2 * rank + 1}));
template <class Iterator, class Init, class Step>
void sequence(Iterator first, Iterator last, const Init& init, const Step& step, MPI_Comm comm,
              const execution& where = {}) {
    using number = detail::number_t<detail::any_element_of<Iterator>>;
    detail::mpi::run_on_all_ranks("mpi::sequence", comm, [&](detail::mpi::team& ranks) {
        if (ranks.size() == 1) return kiln::sequence(first, last, init, step, where);
        detail::mpi::sequence_share(ranks, first, last, static_cast<number>(detail::to_number(init)),
                                    static_cast<number>(detail::to_number(step)), where);
    });
}

/// \overload
template <class Iterator, class Init>
void sequence(Iterator first, Iterator last, const Init& init, MPI_Comm comm, const execution& where = {}) {
    mpi::sequence(first, last, init, 1, comm, where);
}

/// \overload
template <class Iterator>
void sequence(Iterator first, Iterator last, MPI_Comm comm, const execution& where = {}) {
    mpi::sequence(first, last, 0, 1, comm, where);
}

/// Scans all shares as one range, as kiln::inclusive_scan does. The operator must be associative, and need not commute.
/// The output may be the input.
///
///     kiln::vector<unsigned> v{1, 2};
///     kiln::mpi::inclusive_scan(v.begin(), v.end(), v.begin(), MPI_COMM_WORLD);
///     assert((v.to_host() == (rank == 0 ? std::vector{1U, 3U} : std::vector{4U, 6U})));
///
/// \return The end of this rank's output.
template <class Input, class Output, class Operator>
Output inclusive_scan(Input first, Input last, Output result, Operator combine, MPI_Comm comm,
                      const execution& where = {}) {
    return detail::mpi::result_on_all_ranks("mpi::inclusive_scan", comm, [&](detail::mpi::team& ranks) {
        return detail::mpi::scan_shares<void>(ranks, first, last, result, nullptr, combine, where);
    });
}

/// \overload
template <class Input, class Output>
Output inclusive_scan(Input first, Input last, Output result, MPI_Comm comm, const execution& where = {}) {
    return mpi::inclusive_scan(first, last, result, detail::plus_for<detail::any_element_of<Input>>(), comm, where);
}

/// Scans all shares as one range, as kiln::exclusive_scan does. `init` stands once, before the first element of the
/// joined range.
///
///     kiln::vector<unsigned> v{1, 2};
///     kiln::mpi::exclusive_scan(v.begin(), v.end(), v.begin(), MPI_COMM_WORLD);
///     assert((v.to_host() == (rank == 0 ? std::vector{0U, 1U} : std::vector{3U, 4U})));
///
/// \return The end of this rank's output.
template <class Input, class Output, class T, class Operator>
Output exclusive_scan(Input first, Input last, Output result, const T& init, Operator combine, MPI_Comm comm,
                      const execution& where = {}) {
    return detail::mpi::result_on_all_ranks("mpi::exclusive_scan", comm, [&](detail::mpi::team& ranks) {
        return detail::mpi::scan_shares(ranks, first, last, result, std::addressof(init), combine, where);
    });
}

/// \overload
template <class Input, class Output, class T>
Output exclusive_scan(Input first, Input last, Output result, const T& init, MPI_Comm comm,
                      const execution& where = {}) {
    return mpi::exclusive_scan(first, last, result, init, detail::plus_for<detail::any_element_of<Input>>(), comm,
                               where);
}

/// \overload
template <class Input, class Output>
Output exclusive_scan(Input first, Input last, Output result, MPI_Comm comm, const execution& where = {}) {
    return mpi::exclusive_scan(first, last, result, detail::zero<detail::any_element_of<Input>>(), comm, where);
}

/// Writes the same total to `*result` on every rank, on the host or on the device. If all shares are empty, that stays
/// as it is.
///
///     kiln::vector<unsigned> v{10, rank};
///     unsigned sum = 0;
///     kiln::mpi::reduce(v.begin(), v.end(), &sum, MPI_COMM_WORLD);
///     assert(sum == 21);
template <class Input, class Output, class Operator>
void reduce(Input first, Input last, Output result, Operator combine, MPI_Comm comm, const execution& where = {}) {
    detail::mpi::run_on_all_ranks("mpi::reduce", comm, [&](detail::mpi::team& ranks) {
        detail::mpi::reduce_shares(ranks, first, last, result, combine, where);
    });
}

/// \overload
template <class Input, class Output>
void reduce(Input first, Input last, Output result, MPI_Comm comm, const execution& where = {}) {
    mpi::reduce(first, last, result, detail::plus_for<detail::any_element_of<Input>>(), comm, where);
}

/// Finds the smallest ball around the points of all shares, under the contract of kiln::miniball.
///
///     kiln::vector<float> point{rank == 0 ? 0.0F : 4.0F, 0, 0};
///     const auto ball = kiln::mpi::miniball<3>(point.begin(), point.end(), MPI_COMM_WORLD);
///     assert(std::abs(ball.radius - 2) < 1e-5F);
///
/// \return The same kiln::ball on every rank.
template <std::size_t Dimension, class Points>
auto miniball(Points first, Points last, MPI_Comm comm, const execution& where = {}) {
    return detail::mpi::result_on_all_ranks("mpi::miniball", comm, [&](detail::mpi::team& ranks) {
        return detail::mpi::miniball_of_shares<Dimension>(ranks, first, last, where);
    });
}

}  // namespace kiln::mpi
