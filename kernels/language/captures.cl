// How a kernel takes a traced function. For a function called NAME, the generator writes kiln_NAME, whose first
// argument holds the buffers and values that the function captured. The kernel lists PARAMETERS(NAME) among its
// parameters, and BIND(NAME) gathers them into a variable NAME, of type CAPTURES(NAME):
//
//     KERNEL void example(PARAMETERS(less)) {
//         BIND(less);
//         ... kiln_less(less, a, b) ...
//
// A range is such a function too: of an index to read it, and of an index and a value to write it.
#define CAPTURES(name) kiln_##name##_captures
#define PARAMETERS(name) kiln_##name##_parameters
#define INITIALIZER(name) kiln_##name##_initializer
#define BIND(name) const kiln_##name##_captures name = kiln_##name##_initializer
