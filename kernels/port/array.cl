// The start of a view or a span, which is a buffer plus an offset. The name has a prefix because the code that
// include/kiln/detail/language generates calls it.
//
// Prelude: what port/compiler.cl asks for.
#include "port/compiler.cl"

// NVIDIA's compiler would add the offset to the index again at each access, in four instructions where one will do. It
// cannot see through the empty assembly, which is not volatile so that it may still be moved or dropped.
INLINE global void* kiln_start_of_array(global void* first) {
#if PORT_NVIDIA
    __asm__("" : "+l"(first));
#endif
    return first;
}
