// Reduces a range in two launches. In the first, each work-group reduces a chunk, and in the second, one work-group
// reduces the chunks' totals. A range of a single chunk needs only the first.
//
// Prelude: the function `finish`, which receives the total; and what reduce/chunk.cl asks for.
#include "port/workarounds.cl"
#include "reduce/chunk.cl"

KERNEL void reduce_chunks(PARAMETERS(load), PARAMETERS(combine), PARAMETERS(finish), CHUNK_PARAMETERS,
                          global value_t* totals) {
    BIND_CHUNKS;
    BIND(load);
    BIND(combine);
    BIND(finish);
    local tile_storage storage;
    const value_t total = total_own_chunk(&storage, load, combine, own_chunk(chunk_size, count));
    end_barriers();
    if (local_id() != 0) return;
    if (group_count() == 1) {
        kiln_finish(finish, total);
    } else {
        totals[group_id()] = total;
    }
}

KERNEL void reduce_totals(PARAMETERS(combine), PARAMETERS(finish), CHUNK_PARAMETERS, global const value_t* totals) {
    BIND_CHUNKS;
    BIND(combine);
    BIND(finish);
    local tile_storage storage;
    const total_t total = total_of_chunks(&storage, combine, totals, (uint)groups_needed(chunk_size, count));
    if (local_id() == 0) kiln_finish(finish, total.value);
}
