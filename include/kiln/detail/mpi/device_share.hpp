// Brings a rank's share, or a short list from the other ranks, within reach of the engines.
#pragma once

#include <kiln/algorithm/copy.hpp>
#include <kiln/detail/mpi/team.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/staging.hpp>

#include <boost/compute/iterator/buffer_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace kiln::detail::mpi {

/// Returns a copy in scratch, as elements of this size.
template <class T>
device_memory upload(device_call& call, const std::vector<T>& list, std::size_t element_bytes) {
    const std::size_t bytes = list.size() * sizeof(T);
    const device_memory memory = call.scratch_elements(bytes / element_bytes, element_bytes);
    call.write(list.data(), memory.buffer(), bytes);
    return memory;
}

template <class T>
std::vector<T> download(device_call& call, const device_memory& scratch, std::size_t count) {
    std::vector<T> list(count * scratch.element_bytes / sizeof(T));
    if (count != 0) call.read(scratch.buffer(), list.data(), list.size() * sizeof(T));
    return list;
}

/// The other ranks must know how many elements this one has, so a limit is read back.
template <class... Iterators>
std::size_t exact_count(checked_call& call, std::size_t count, const Iterators&... others) {
    return await_exact(call, call.limited(count, others...));
}

/// Returns the last argument of a call that runs on the device, wherever its ranges lie.
template <class Iterator>
const execution& on_a_device(const team& ranks, const execution& where) {
    if constexpr (is_host_iterator<Iterator>) {
        if (where.asked_place() == place::host)
            throw unsupported("kiln: this call copies host ranges to the device, and so cannot run kiln::on_host");
        begin_on_host(ranks.algorithm(), where);
    }
    return where;
}

/// Checks an input, and returns it as a device range with an exact count. A host range is copied to scratch. `others`
/// begin the ranges that need an element for each of the input's.
template <class Iterator, class... Others>
auto read_share(checked_call& call, const Iterator& first, const Iterator& last,
                [[maybe_unused]] const Others&... others) {
    constexpr const char* role = "input range";
    if constexpr (is_host_iterator<Iterator>) {
        const std::size_t count = detail::host_count(call.algorithm(), role, first, last);
        using element = host_element<Iterator>;
        const compute::buffer scratch(call.scratch(std::max<std::size_t>(count, 1) * sizeof(element)));
        const compute::buffer_iterator<element> staged(scratch, 0);
        kiln::copy(first, last, staged, call.queue());
        return call.reads_in_step(role, staged, count);
    } else {
        auto input = sizeof...(Others) == 0 ? call.reads(role, first, last) : call.reads_in_step(role, first, last);
        input.count = mpi::exact_count(call, input.count, others...);
        return input;
    }
}

}  // namespace kiln::detail::mpi
