// The scan of group/scan.cl, for counts.
//
// Prelude: what group/addition.cl and port/sub_group.cl ask for.
#include "group/addition.cl"
#include "group/scan.cl"

typedef struct {
    value_t lower, all;
} group_sums;

INLINE group_sums group_sum(local group_scan_storage* storage, value_t value, uint active_count) {
    const group_totals totals = group_scan(storage, ADDITION, value, active_count);
    const group_sums sums = {totals.lower.value, totals.all.value};  // An empty total holds 0.
    return sums;
}
