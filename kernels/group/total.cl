// Totals under an operator that is associative, but need not commute or have an identity. In place of an identity, a
// total carries a flag that says whether it holds a value yet.
//
// Prelude: value_t; flag_t, an unsigned integer as wide as the alignment of value_t; the function `combine`, of two
// values.
#include "language/captures.cl"
#include "port/workarounds.cl"

// The total of a sequence of values, which may be empty.
typedef struct {
    value_t value;
    FLAG_WITHOUT_PADDING(flag_t) is_set;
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
