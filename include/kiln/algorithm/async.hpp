/// \file
/// A copy and a fill that return a future.
#pragma once

#include <kiln/algorithm/copy.hpp>
#include <kiln/detail/range/host_value.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/containers.hpp>

#include <boost/compute/async/future.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace kiln {
namespace detail {

/// Runs work(call), and returns the event of its last command.
template <class Work>
compute::event event_of_call(const char* algorithm, const execution& where, const Work& work) {
    compute::event last;
    checked_call call(algorithm, where);
    call.report_commands(last);
    work(call);
    return last.get() != nullptr ? last : ended_event(call.context());
}

/// The driver takes its own copy before this returns.
inline compute::buffer copy_of_host_memory(const device_call& call, void* data, std::size_t bytes) {
    cl_int status = CL_SUCCESS;
    cl_mem copy = clCreateBuffer(call.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, data, &status);
    if (is_out_of_memory(status)) throw out_of_memory(bytes, call.device().memory_bytes, status);
    check(status, "copying from the host");
    return compute::buffer(copy, false);
}

/// These two return the number of elements.
template <class Input, class Output>
std::size_t start_copy_from_host(checked_call& call, Input first, Input last, Output result) {
    using element = element_of<Output>;
    const auto output =
        call.writes("output range", result, detail::host_count(call.algorithm(), "input range", first, last));
    if (output.count == 0) return 0;
    if constexpr (is_array_of<Input, element> && is_plain<range_of<Output>>) {
        const device_memory& to = output.range.memory;
        call.write(detail::address_of(first), to.buffer(), output.count * sizeof(element), to.offset * sizeof(element),
                   false);
    } else {
        std::vector<bytes_of<element>> converted = detail::converted_elements<element>(first, last);
        const compute::buffer staged = copy_of_host_memory(call, converted.data(), output.count * sizeof(element));
        copy_range(call, plain_range({staged.get(), nullptr, 0, sizeof(element)}),
                   detail::erase_output<element>(output.range), output.count);
    }
    return output.count;
}

template <class Input, class Output>
std::size_t start_copy_to_host(checked_call& call, Input first, Input last, Output result) {
    static_assert(are_transferable<Output>, "kiln::copy_async: copy to an array or a std::vector, or use kiln::copy");
    const auto input = call.reads("input range", first, last);
    const std::size_t count = await_exact(call, call.limited(input.count));
    detail::check_room(call.algorithm(), "output range", result, count);
    if (count == 0) return 0;
    const any_range from = detail::erase_input<host_element<Output>>(input.range);
    const device_memory staged = plain_copy(call, from, count).memory();
    call.read(staged.buffer(), detail::address_of(result), count * from.bytes, staged.offset * from.bytes, false);
    return count;
}

}  // namespace detail

/// Starts a copy to, from or within a device, and returns without waiting for it. The copy begins when `events` have
/// ended. A host range must stay alive and untouched until the future is ready, and a host output must be an array or a
/// `std::vector`.
///
///     kiln::vector<int> v{1, 2, 3};
///     std::vector<int> host(3);
///     kiln::copy_async(v, host).wait();
///     assert((host == std::vector{1, 2, 3}));
///
/// \return A Boost.Compute future, which holds the end of the output.
/// \cost Plain buffers and host arrays of one type take one command of the driver's. Any other copy to or from the host
/// passes through device memory of its whole size. Under a `limit`, a copy to the host first waits for the count.
/// \shared_errors
template <class Input, class Output, detail::unless_container<Input> = 0>
boost::compute::future<Output> copy_async(Input first, Input last, Output result, const execution& where = {},
                                          const boost::compute::wait_list& events = {}) {
    static_assert(!detail::are_on_host<Input, Output>, "kiln::copy_async: between two host ranges, use kiln::copy");
    std::size_t count = 0;
    const auto done =
        detail::event_of_call("copy_async", detail::after_any(where, events), [&](detail::checked_call& call) {
            if constexpr (detail::is_host_iterator<Input>) {
                count = detail::start_copy_from_host(call, first, last, result);
            } else if constexpr (detail::is_host_iterator<Output>) {
                count = detail::start_copy_to_host(call, first, last, result);
            } else {
                count = detail::copy_on_device(call, first, last, result);
            }
        });
    return {detail::advanced(result, count), done};
}

/// Starts to set each element of a device range to a value, and returns a future.
///
///     kiln::vector<int> v(3);
///     kiln::fill_async(v, 7).wait();
///     assert((v.to_host() == std::vector{7, 7, 7}));
///
/// \return A Boost.Compute future of `void`.
/// \cost It takes one launch or one command of the driver's, and no scratch.
/// \shared_errors
template <class Iterator, class T>
boost::compute::future<void> fill_async(Iterator first, Iterator last, const T& value, const execution& where = {}) {
    using element = detail::element_of<Iterator>;
    return boost::compute::future<void>(detail::event_of_call("fill_async", where, [&](detail::checked_call& call) {
        const auto data = call.writes("range", first, last);
        const detail::item_count count = call.limited(data.count);
        const detail::any_range output = detail::erase_output<element>(data.range);
        const auto each = detail::to_element<element>(value);
        constexpr bool is_pattern =
            sizeof(element) <= 128 && detail::power_of_two_within(sizeof(element)) == sizeof(element);
        if (is_pattern && output.plain && !count.is_limited())
            return call.fill(*output.plain, count.most, std::addressof(each));
        detail::run_map(
            call, count, [&](const detail::index_expr& /*i*/) { return detail::symbol_of(detail::lift(each)); },
            output);
    }));
}

KILN_DETAIL_TAKES_CONTAINERS(copy_async, "[]n")
KILN_DETAIL_TAKES_CONTAINERS(fill_async, "[]")

}  // namespace kiln
