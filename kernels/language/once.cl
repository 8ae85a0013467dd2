// Calls a function once, in a single work-item.
//
// Prelude: the function `body`, of no arguments.
#include "language/captures.cl"
#include "port/compiler.cl"

KERNEL void once(PARAMETERS(body)) {
    BIND(body);
    kiln_body(body);
}
