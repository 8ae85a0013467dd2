// The host's side of kernels/memory/pack.cl.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/runtime/program.hpp>

#include <cstddef>

namespace kiln::detail {

inline constexpr std::size_t pack_bytes = 16;

/// Enough groups to give every pack of a run a work-item.
inline std::size_t groups_for_packs(const program& built, std::size_t bytes) {
    return divide_up(bytes, pack_bytes * built.shape.group_size);
}

}  // namespace kiln::detail
