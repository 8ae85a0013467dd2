// Kiln picks where a call on host ranges runs. One of these, as the call's last argument, picks for it:
//
//     kiln::sort(v.begin(), v.end(), kiln::on_host);
//     kiln::sort(v.begin(), v.end(), kiln::on_device);           // on the default queue
//     kiln::sort(v.begin(), v.end(), kiln::on_device(queue));
//
// The call throws kiln::unsupported if it cannot run there, and kiln::invalid_argument for device ranges on_host. Only
// kiln::for_each_index takes those, and maps them on the default queue or on that of kiln::on_host(queue).
#pragma once

#include <kiln/detail/opencl.hpp>

namespace kiln {

enum class place { automatic, host, device };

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

/// Nothing changes this. `volatile` lets a sort see at compile time that its order need not compile for a device, while
/// a copy has the same type as any other place, so that both can stand in one list.
inline const volatile detail::placement on_host{place::host};
inline constexpr detail::placement on_device{place::device};

}  // namespace kiln
