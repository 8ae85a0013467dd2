// Addition, as the operator that group/total.cl asks for, in a program whose scans only count.
//
// Prelude: value_t, an unsigned integer.
#include "language/captures.cl"
#include "port/compiler.cl"

typedef value_t flag_t;
typedef uchar CAPTURES(combine);

#define ADDITION ((CAPTURES(combine))0)

INLINE value_t kiln_combine(CAPTURES(combine) combine, value_t a, value_t b) { return (void)combine, a + b; }
