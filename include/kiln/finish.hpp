/// \file
/// The wait for a queue.
#pragma once

#include <kiln/detail/runtime/call.hpp>
#include <kiln/on.hpp>

namespace kiln {

/// Waits for a queue, and then throws what only the device could see.
///
///     kiln::vector<int> v{1, 2, 3}, odd(2), size(1);
///     kiln::copy_if(v, odd, [](auto x) { return x % 2 != 0; }, kiln::on().into(size.begin()));
///     kiln::finish();  // This would throw if `odd` were too short.
///     assert(size.front() == 2);
///
/// \cost It takes the wait, and a read of three words if some call on the queue might have left a fault.
/// \errors It throws kiln::invalid_argument for the first fault since the queue's last kiln::finish: an output that was
/// too short, a count that did not fit its type, or bad offsets. The message names the call.
inline void finish(const execution& where = {}) { detail::device_call(where.queue()).finish(); }

}  // namespace kiln
