// Calls a function once for each index, with one work-item for each.
//
// Prelude: the function `visit`, of an index.
#include "language/captures.cl"
#include "port/compiler.cl"

KERNEL void for_each_index(PARAMETERS(visit), index_t count) {
    BIND(visit);
    if (global_id() < count) kiln_visit(visit, global_id());
}
