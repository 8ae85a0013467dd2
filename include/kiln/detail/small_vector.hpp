// The vector for the short lists that every call makes. A warm call allocates nothing as long as they fit in place.
#pragma once

#include <boost/container/small_vector.hpp>

namespace kiln::detail {

using boost::container::small_vector;

}  // namespace kiln::detail
