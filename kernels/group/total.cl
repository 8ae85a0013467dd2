// Totals under an operator that is associative, but need not commute or have an identity.
//
// Prelude: value_t; flag_t, an integer of its alignment; the function `combine`, of two values.
#include "language/captures.cl"
#include "port/compiler.cl"

// The total of a run of values, which may be empty.
typedef struct {
    value_t value;
    flag_t is_set;  // leaves no padding, with which Mesa 22 copies a struct wrongly
} total_t;

INLINE total_t total_if(bool is_set, value_t value) {
    const total_t total = {value, is_set};
    return total;
}

INLINE total_t no_total(void) {
    const value_t unused = {0};
    return total_if(false, unused);
}

INLINE total_t extend(CAPTURES(combine) combine, total_t total, value_t next) {
    if (total.is_set) next = kiln_combine(combine, total.value, next);
    return total_if(true, next);
}

INLINE total_t join(CAPTURES(combine) combine, total_t first, total_t second) {
    if (second.is_set) first = extend(combine, first, second.value);
    return first;
}
