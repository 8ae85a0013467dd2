// A scan for CPU devices, in two launches that both keep all cores busy. The range is cut into a head and one chunk for
// each core. In the first launch one core scans the head, while the others reduce all chunks but the last. In the
// second, each core scans a chunk, starting from the totals before it.
//
// Prelude: IS_SELECTIVE, which is 1 if `is_stored` can return false; and what scan/hooks.cl and reduce/chunk.cl ask
// for.
#include "reduce/chunk.cl"
#include "scan/hooks.cl"

// Adds a value to the running total, and returns the prefix that goes with it.
INLINE value_t advance(scan_hooks hooks, total_t* running, value_t next) {
    const total_t before = total_if(IS_EXCLUSIVE || running->is_set, running->value);
    *running = extend(hooks.combine, before, next);
    return IS_EXCLUSIVE ? before.value : running->value;
}

#if IS_SELECTIVE

#define BATCH 128

// A core cannot predict which items are stored, so it lists those of a batch without a branch, and then stores them.
INLINE total_t scan_chunk(scan_hooks hooks, chunk rest, total_t running) {
    for (; rest.first < rest.end; rest.first += BATCH) {
        item_t items[BATCH];
        value_t prefixes[BATCH];
        uint offsets[BATCH];
        size_t listed = 0;
        for (size_t k = 0, size = min((ulong)BATCH, rest.end - rest.first); k < size; ++k) {
            const item_t item = kiln_load(hooks.load, rest.first + k);
            items[listed] = item;
            prefixes[listed] = advance(hooks, &running, value_of(item));
            offsets[listed] = (uint)k;
            listed += kiln_is_stored(hooks.is_stored, item);
        }
        for (size_t k = 0; k < listed; ++k) kiln_store(hooks.store, rest.first + offsets[k], items[k], prefixes[k]);
    }
    return running;
}

#else

INLINE total_t scan_chunk(scan_hooks hooks, chunk rest, total_t running) {
    UNROLL_PARTLY
    for (; rest.first < rest.end; ++rest.first) {
        const item_t item = kiln_load(hooks.load, rest.first);
        kiln_store(hooks.store, rest.first, item, advance(hooks, &running, value_of(item)));
    }
    return running;
}

#endif

// Part 0 is the head, and the chunks follow it. The first launch begins at part 0, and the second at part 1. `totals`
// has an element for each part but the last.
KERNEL void scan_parts(HOOK_PARAMETERS, COUNT_PARAMETERS, uint chunks, uint first_part, global value_t* totals) {
    BIND_HOOKS;
    BIND_COUNT;
    local tile_storage storage;
    // Scanning takes about twice as long as totalling, so the head is half a chunk.
    const ulong head_size = count / (2 * chunks + 1) + 1;
    const uint number = first_part + (uint)group_id();
    const chunk part =
        number == 0 ? chunk_at(0, head_size, count) : chunk_at((2 * number - 1) * head_size, 2 * head_size, count);
    if (number != 0 && part.first >= count) return;
    if (first_part == 0 && number != 0) {
        totals[number] = total_chunk(&storage, hooks.load, hooks.combine, part);
        return;
    }
    const total_t before =
        number == 0 ? starting_total(hooks) : total_of_chunks(&storage, hooks.combine, totals, number);
    const value_t total = scan_chunk(hooks, part, before).value;
    if (part.end == count) {
        kiln_finish(hooks.finish, total);
    } else if (number == 0) {
        totals[0] = total;
    }
}
