// What the segmented sorts share.
#pragma once

#include <kiln/detail/codegen/trace.hpp>

#include <cstddef>

namespace kiln::detail {

struct segment_list {
    const trace& offsets;  // from an index to a ulong
    std::size_t count;     // one less than there are offsets
};

}  // namespace kiln::detail
