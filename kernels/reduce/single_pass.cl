// Reduces a range in one launch. Each work-group reduces a chunk and publishes its total, as for a look-back. The last
// one waits for them all, and combines them in their order. It alone waits, so the others need no tickets.
//
// Prelude: the function `finish`, which receives the total; and what reduce/chunk.cl and group/look_back.cl ask for.
#include "group/look_back.cl"
#include "port/workarounds.cl"
#include "reduce/chunk.cl"

#define TOTALS_IN_FLIGHT (8 / WORDS_IN_VALUE)

// Waits for the totals [first, end), and combines them.
INLINE total_t await_row(CAPTURES(combine) combine, tile_chain chain, uint first, uint end) {
    total_t total = no_total();
    while (first < end) {
        published seen[TOTALS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < TOTALS_IN_FLIGHT; ++i) read_state(chain, min(first + i, end - 1), &seen[i]);
        bool is_ready = true;
        UNROLL
        for (uint i = 0; i < TOTALS_IN_FLIGHT; ++i) {
            is_ready &= first < end && seen[i].flag == AGGREGATE;
            if (is_ready) total = extend(combine, total, seen[i].value);
            first += is_ready;
        }
    }
    return total;
}

INLINE value_t await_totals(local tile_storage* storage, CAPTURES(combine) combine, tile_chain chain, uint count) {
    const uint row_size = (count - 1) / GROUP_SIZE + 1, first = local_id() * row_size;
    const total_t own = await_row(combine, chain, first, min(first + row_size, count));
    barrier(CLK_LOCAL_MEM_FENCE);
    return group_total(&storage->group, combine, own.value, (count - 1) / row_size + 1);
}

KERNEL void reduce_chunks(PARAMETERS(load), PARAMETERS(combine), PARAMETERS(finish), CHUNK_PARAMETERS,
                          CHAIN_PARAMETERS) {
    BIND(load);
    BIND(combine);
    BIND(finish);
    BIND_CHUNKS;
    BIND_CHAIN;
    local tile_storage storage;
    const uint number = (uint)group_id(), chunks = (uint)groups_in_use(chunk_size, count);
    if (is_past_limit(number, chunks)) return;
    value_t total = total_own_chunk(&storage, load, combine, own_chunk(chunk_size, count));
    if (chunks > 1 && local_id() == 0) publish(chain, number, AGGREGATE, total);
    if (number + 1 < chunks) return;
    if (chunks > 1) total = await_totals(&storage, combine, chain, chunks);
    end_barriers();
    if (local_id() == 0) kiln_finish(finish, total);
}
