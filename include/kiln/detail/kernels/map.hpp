// Generated from kernels/map by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

#include <kiln/detail/kernels/group.hpp>
#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {

inline constexpr kernel_file map_for_each_index{"map/for_each_index.cl", {&group_chunk}, R"opencl(// Calls a function once for each index, with one work-item for each. Under a limit, a work-group takes a chunk.
//
// Prelude: the function `visit`, of an index; and what group/chunk.cl asks for.
// includes group/chunk.cl

#if IS_LIMITED
KERNEL void for_each_index(PARAMETERS(visit), CHUNK_PARAMETERS) {
    BIND(visit);
    BIND_CHUNKS;
    const chunk own = own_chunk(chunk_size, count);
    for (ulong i = item_index(own.first, 0); i < own.end; i += GROUP_SIZE) kiln_visit(visit, (index_t)i);
}
#else
KERNEL void for_each_index(PARAMETERS(visit), index_t count) {
    BIND(visit);
    if (global_id() < count) kiln_visit(visit, global_id());
}
#endif
)opencl"};

inline constexpr kernel_file map_map{"map/map.cl", {&group_chunk}, R"opencl(// Computes store(i, load(i)) for each index. A work-item loads all its items of a tile before it stores any. The output
// may be the input, so the compiler could not otherwise have several loads in flight.
//
// Prelude: item_t; the functions `load`, of an index, and `store`, of an index and an item; and what group/chunk.cl
// asks for.
// includes group/chunk.cl

KERNEL void map(PARAMETERS(load), PARAMETERS(store), CHUNK_PARAMETERS) {
    BIND_CHUNKS;
    BIND(load);
    BIND(store);
    chunk rest = own_chunk(chunk_size, count);
    NO_VECTORIZE
    for (; fills_tile(rest); rest.first += TILE_SIZE) {
        item_t items[ITEMS_PER_THREAD];
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) items[k] = kiln_load(load, item_index(rest.first, k));
        UNROLL
        for (uint k = 0; k < ITEMS_PER_THREAD; ++k) kiln_store(store, item_index(rest.first, k), items[k]);
    }
    NO_UNROLL
    for (ulong i = item_index(rest.first, 0); i < rest.end; i += GROUP_SIZE) kiln_store(store, i, kiln_load(load, i));
}
)opencl"};

}  // namespace kiln::detail::kernels
