// The operator that group/total.cl asks for, in a scan that starts afresh with each segment (Blelloch's segmented
// scan).
//
// Prelude: item_t; flag_t, an unsigned integer as wide as its alignment; the function `fold`, of two items.
#include "language/captures.cl"
#include "port/workarounds.cl"

typedef struct {
    item_t total;  // It counts from the last start of a segment, if there is one.
    FLAG_WITHOUT_PADDING(flag_t) has_start;
} value_t;

typedef CAPTURES(fold) CAPTURES(combine);

INLINE value_t kiln_combine(CAPTURES(combine) combine, value_t a, value_t b) {
    if (!b.has_start) b.total = kiln_fold(combine, a.total, b.total);
    b.has_start |= a.has_start;
    return b;
}
