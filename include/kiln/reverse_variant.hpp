/// \file
/// The ways in which kiln::reverse can run.
#pragma once

namespace kiln {

/// How kiln::reverse and kiln::reverse_copy move the data of plain buffers. All give the same result.
///
/// With `global`, each work-item swaps a 16-byte pack with its mirror image, which a GPU must access word by word if it
/// is not aligned. With `local_tile`, a work-group passes a tile and its mirror image through local memory, so that
/// both are accessed in aligned packs.
enum class reverse_variant {
    automatic,   ///< `global` on a CPU, and `local_tile` on a GPU
    global,      ///< straight from global memory to global memory
    local_tile,  ///< in tiles, through local memory; as `global` for an element that is larger than a tile
};

}  // namespace kiln
