#pragma once

#include <cstddef>
#include <functional>

namespace support {

/// How often the calling thread used operator new during `action`.
std::size_t allocations_during(const std::function<void()>& action);

}  // namespace support
