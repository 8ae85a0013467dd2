// Votes of a whole work-group, at one barrier each. They take turns with three words, so that one can be cleared while
// the last is still being read and the next is already being written.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

typedef struct {
    uint words[3];
} vote_storage;

typedef struct {
    local vote_storage* storage;
    uint turn;
} group_votes;

// A barrier must come before the first vote.
INLINE group_votes open_votes(local vote_storage* storage) {
    if (local_id() == 0) storage->words[0] = 0;
    const group_votes votes = {storage, 0};
    return votes;
}

INLINE local uint* next_vote(group_votes* votes) {
    local uint* word = &votes->storage->words[votes->turn];
    votes->turn = votes->turn == 2 ? 0 : votes->turn + 1;
    if (local_id() == 0) votes->storage->words[votes->turn] = 0;
    return word;
}

// Each of these two is also a barrier for local memory.
INLINE uint group_or(group_votes* votes, uint bits) {
    local uint* word = next_vote(votes);
    if (bits != 0) atomic_or(word, bits);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *word;
}

INLINE uint group_add(group_votes* votes, uint number) {
    local uint* word = next_vote(votes);
    if (number != 0) atomic_add(word, number);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *word;
}
