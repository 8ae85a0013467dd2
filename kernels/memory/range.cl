// How a kernel takes a range. For a range called NAME, the prelude defines
//
//     NAME_range                      what the range needs at run time
//     NAME_value                      its element
//     NAME_load(range, i)             if the kernel reads it
//     NAME_store(range, i, value)     if the kernel writes it
//
// The kernel lists PARAMETERS(NAME) among its parameters, and BIND(NAME) then declares NAME, a NAME_range.
#define PARAMETERS(name) name##_parameters
#define BIND(name) const name##_range name = name##_initializer
