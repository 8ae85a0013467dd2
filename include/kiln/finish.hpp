// kiln::finish waits for a queue, and then throws what only the device could see:
//
//     kiln::copy_if(v.begin(), v.end(), few.begin(), is_alive, kiln::on(queue).into(size.begin()));
//     kiln::finish(queue);  // It throws if `few` was too short.
//
// Cost: the wait, and a read of three words if some call on the queue might have left a fault.
// Throws kiln::invalid_argument for the first fault since the queue's last kiln::finish: an output that was too short,
// a count that did not fit its type, or bad offsets. The message names the call.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/on.hpp>

namespace kiln {

inline void finish(const execution& where = {}) { detail::device_call(where.queue()).finish(); }

}  // namespace kiln
