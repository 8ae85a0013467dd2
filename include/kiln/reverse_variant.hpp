#pragma once

namespace kiln {

/// How kiln::reverse and kiln::reverse_copy move the data. All give the same result.
enum class reverse_variant {
    automatic,   ///< whichever measured faster on this kind of device
    global,      ///< straight from global memory to global memory
    local_tile,  ///< in tiles, through local memory; as `global` for an element that is larger than a tile
};

}  // namespace kiln
