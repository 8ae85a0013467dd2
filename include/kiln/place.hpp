// Kiln picks where a call on host ranges runs. One of these, as the call's last argument, picks for it:
//
//     kiln::sort(v.begin(), v.end(), kiln::on_host);
//     kiln::sort(v.begin(), v.end(), kiln::on_device);           // on the default queue
//     kiln::sort(v.begin(), v.end(), kiln::on_device(queue));
//
// The call throws kiln::unsupported if it cannot run there, and kiln::invalid_argument for device ranges on_host.
#pragma once

#include <kiln/detail/opencl.hpp>

namespace kiln {

enum class place { automatic, host, device };

namespace detail {

struct placement {
    place where = place::automatic;
    const compute::command_queue* queue = nullptr;  // Null stands for the default queue.
};

struct device_placement : placement {
    /// The result refers to the queue.
    placement operator()(const compute::command_queue& chosen) const { return {where, &chosen}; }
};

}  // namespace detail

inline constexpr detail::placement on_host{place::host};
inline constexpr detail::device_placement on_device{{place::device}};

}  // namespace kiln
