// Calls a function once for each index, with one work-item for each. Under a limit, a work-group takes a chunk.
//
// Prelude: the function `visit`, of an index; and what group/chunk.cl asks for.
#include "group/chunk.cl"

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
