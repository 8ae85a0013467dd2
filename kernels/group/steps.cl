// Runs several steps in one launch, where each would otherwise need its own. This is for steps that are seldom needed,
// since a launch costs the host about 5 microseconds even if it has nothing to do.
//
// The parts of all steps are numbered in a row, and work-groups draw those numbers as tickets. Before a group starts on
// a part, it waits until all parts of the earlier steps are done. Those have been drawn, so their groups are running.
// The device must keep running the groups that it has started, but it need not hold them all at once.
//
// Prelude: what port/shared_word.cl asks for, with words of 32 bits.
#include "group/ticket.cl"
#include "port/shared_word.cl"

// These must start at 0, and are left at 0 if all tickets are drawn.
typedef struct {
    uint drawn, done;
} step_counters;

typedef struct {
    global step_counters* counters;
    uint tickets;     // those of all steps
    uint step_start;  // the first ticket of the step that the work-group is in
    uint unreported;  // the parts of that step which it has done
} step_runner;

INLINE step_runner start_steps(global step_counters* counters, uint tickets) {
    const step_runner runner = {counters, tickets, 0, 0};
    return runner;
}

// One work-item calls this, after a barrier. Only the end of a step needs the fence, so parts are reported together.
INLINE void report_parts(step_runner runner) {
    if (runner.unreported == 0) return;
    kiln_fence();
    if (atomic_add(&runner.counters->done, runner.unreported) + runner.unreported == runner.tickets)
        atomic_xchg(&runner.counters->done, 0);
}

// Returns the work-group's next ticket, or one of at least runner->tickets if none is left. This is also a barrier.
INLINE uint next_part(local uint* slot, step_runner* runner) {
    const uint ticket = draw_ticket(slot, &runner->counters->drawn, runner->tickets + (uint)group_count());
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ticket >= runner->tickets && local_id() == 0) report_parts(*runner);
    return ticket;
}

// Call this before each part, with the first ticket of its step. All that earlier steps wrote can then be read.
// Returns whether this is the work-group's first part of the step.
INLINE bool enter_step(step_runner* runner, uint step_start) {
    const bool is_new = step_start != runner->step_start;
    if (is_new && local_id() == 0) {
        report_parts(*runner);
        while (shared_load(&runner->counters->done) < step_start) {
        }
        kiln_fence();
    }
    if (!TAKES_SHORT_CUTS || is_new) barrier(CLK_GLOBAL_MEM_FENCE);
    runner->unreported = is_new ? 1 : runner->unreported + 1;
    runner->step_start = step_start;
    return is_new;
}
