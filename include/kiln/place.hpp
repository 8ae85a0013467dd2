/// \file
/// Where a call on host ranges runs. Kiln picks the place, unless the call's last argument is kiln::on_host or
/// kiln::on_device.
///
///     std::vector<int> v{3, 1, 2};
///     kiln::reverse(v, kiln::on_host);
///     kiln::inclusive_scan(v, v, kiln::on_device);
///     assert((v == std::vector{2, 3, 6}));
///
/// \errors The call throws kiln::unsupported if it cannot run there, and kiln::invalid_argument for device ranges with
/// kiln::on_host. Only kiln::for_each_index takes those, and maps them on the default queue or on that of
/// `kiln::on_host(queue)`.
#pragma once

#include <kiln/detail/opencl.hpp>

namespace kiln {

/// Where calls on host ranges run, as kiln::options can set it.
enum class place {
    automatic,  ///< wherever Kiln expects it to be faster
    host,       ///< on the host
    device      ///< on a device
};

namespace detail {

struct placement {
    constexpr placement(place chosen = place::automatic, const compute::command_queue* given = nullptr)
        : where(chosen), queue(given) {}

    /// This copies kiln::on_host. It is a template, so that the class keeps its trivial copy.
    template <class = void>
    placement(const volatile placement& other) : placement(other.where, other.queue) {}

    /// The same place, on this queue. The result refers to the queue.
    placement operator()(const compute::command_queue& chosen) const volatile { return {where, &chosen}; }

    place where;
    const compute::command_queue* queue;  // Null stands for the default queue.
};

}  // namespace detail

/// Runs a call on the host, as its last argument. Nothing changes this object. `volatile` lets a sort see at compile
/// time that its order need not compile for a device, while a copy has the same type as any other place, so that both
/// can stand in one list.
inline const volatile detail::placement on_host{place::host};
/// Runs a call on host ranges on the default queue's device, as its last argument. `kiln::on_device(queue)` names
/// another queue.
inline constexpr detail::placement on_device{place::device};

}  // namespace kiln
