/// \file
/// A short form of the last argument, which leaves a result on the device.
#pragma once

#include <kiln/on.hpp>

namespace kiln {

/// Sends a call's result to a device iterator, as `kiln::on(queue).into(result)` does. Unlike that, it lets the call
/// wait to find out whether its results fit, and throw at once if they do not.
///
///     kiln::vector<int> v{7, 2, 7}, count(1);
///     kiln::count(v, 7, kiln::into(count.begin()));
///     assert(count.front() == 2);
template <class Iterator>
execution_into<Iterator> into(const Iterator& result, const execution& where = {}) {
    return where.into(result);
}

}  // namespace kiln
