// Reduces a range in one launch. Each work-group reduces a chunk and publishes its total, as for a look-back. The last
// one waits for them all, and combines them in their order. It alone waits, so the others need no tickets.
//
// Prelude: the function `finish`, which receives the total; and what reduce/chunk.cl and group/look_back.cl ask for.
#include "group/look_back.cl"
#include "reduce/chunk.cl"

INLINE value_t await_totals(local tile_storage* storage, CAPTURES(combine) combine, tile_chain chain, uint count) {
    // Each work-item takes a row of windows. The rows end with the last total, so the first may be short.
    const uint row_size = ((count - 1) / (GROUP_SIZE * LOOK_BACK_WINDOW) + 1) * LOOK_BACK_WINDOW;
    const uint rows = (count - 1) / row_size + 1;
    total_t own = no_total();
    if (local_id() < rows) {
        const uint end = count - (rows - 1 - local_id()) * row_size;
        NO_UNROLL
        for (uint done = 0; done < min(row_size, end); done += LOOK_BACK_WINDOW) {
            own = join(combine, total_if(true, await_window(combine, chain, end - done).value), own);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return group_scan(&storage->group, combine, own.value, rows).all.value;
}

KERNEL void reduce_chunks(PARAMETERS(load), PARAMETERS(combine), PARAMETERS(finish), index_t count, index_t chunk_size,
                          CHAIN_PARAMETERS) {
    BIND(load);
    BIND(combine);
    BIND(finish);
    BIND_CHAIN;
    local tile_storage storage;
    value_t total = total_chunk(&storage, load, combine, own_chunk(chunk_size, count));
    const uint number = (uint)group_id(), chunks = (uint)group_count();
    if (chunks > 1 && local_id() == 0) publish(chain, number, number == 0 ? INCLUSIVE : AGGREGATE, total);
    if (number + 1 < chunks) return;
    if (chunks > 1) total = await_totals(&storage, combine, chain, chunks);
    if (local_id() == 0) kiln_finish(finish, total);
}
