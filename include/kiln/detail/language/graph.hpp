// The form in which a traced function is kept: a list of nodes, in the order in which the C++ function made them.
//
// A node is a value or a statement. A value never changes, and may be computed anywhere between the statements before
// and after it, or not at all if nothing uses it. Statements run in their order, and some open or close a block.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kiln::detail {

using node_id = std::uint32_t;
inline constexpr node_id no_node = ~node_id{0};

/// A value in a trace: the bytes of a node, from an offset on.
struct symbol {
    node_id node = no_node;
    std::size_t offset = 0;

    symbol at(std::size_t bytes) const { return {node, offset + bytes}; }

    friend bool operator==(symbol a, symbol b) { return a.node == b.node && a.offset == b.offset; }
    friend bool operator!=(symbol a, symbol b) { return !(a == b); }
};

enum class operation : unsigned char {
    // These are known in the whole function, in whichever block they were recorded.
    parameter,  // the function's parameter number `immediate`
    captured,   // a kernel argument, at `immediate` in the captured bytes
    shared,     // the same, for a pointer to shared virtual memory
    literal,    // the bits `immediate`, or zeros if the type is not a number's
    undefined,  // the initial value of a variable that has none
    array,      // the pointer in operand 0 as one of this type, advanced by operand 1

    // These are values of their block.
    formula,   // the OpenCL C in `pattern`, with $0, $1, ... for the operands
    text,      // the same, with the pattern in texts[immediate]
    call,      // a call of the OpenCL C function whose name and source are texts[immediate] and the next
    slice,     // the bytes of operand 0 from `immediate` on
    splice,    // operand 0, with operand 1 written over it at `immediate`
    choose,    // operand 1 if operand 0 holds, and otherwise operand 2; what only the other needs is not evaluated
    read,      // the element of the pointer in operand 0 at the index in operand 1
    load,      // what is at an address, or zeros if its guard fails
    peek,      // the same, but the guard is tested only if the load runs where the C++ function would not need it
    variable,  // it starts as operand 0 from `immediate` on, and is declared before the statement in operand 1, if any
    keep,      // no value, but operand 0 is computed even if nothing uses it

    // These are statements.
    store,         // a write of the operand after the address, if its guard holds
    atomic,        // the atomic operation `pattern` on an address, with the operands after it; it gives the old value
    effect,        // the OpenCL C statement in `pattern`
    print,         // printf of the operands, with the format in texts[immediate]
    branch,        // opens a block that runs if operand 0 holds
    otherwise,     // closes that, and opens the block that runs if it does not
    loop,          // opens a block that repeats
    counted_loop,  // opens a block that runs for each value from operand 0 up to operand 1, and is that value
    end,           // closes a block
    closure,       // opens a block that is a function of its own, and is that function's parameter
    apply,  // closes that with its result in operand 0, and passes it and operand 1 to graph::add_consumer's text
};

/// The first operands of a load, a store or an atomic are an address, which starts `immediate` bytes into a variable or
/// into an element of an array. All but the base may be no_node.
enum address_operand : std::size_t {
    address_base,   // a variable, or a pointer
    address_index,  // the pointer's element
    address_shift,  // more bytes to add, which only the device knows
    address_guard,  // whether the address is in range
    address_operand_count,
};

struct node {
    operation what;
    device_type type;
    std::uint64_t immediate;
    const char* pattern;
    std::uint32_t first_operand, operand_count;

    bool is_capture() const { return what == operation::captured || what == operation::shared; }
    bool is_known_everywhere() const { return what <= operation::array; }
    bool is_statement() const { return what >= operation::store; }
    bool is_loop() const { return what == operation::loop || what == operation::counted_loop; }
};

/// A closure as OpenCL C: `Point function(const environment*, uint)`.
struct closure_text {
    std::string environment, function;
    device_type point;
};

/// The part of a trace that decides its source.
struct graph {
    node_id operand(const node& of, std::size_t number) const { return operands[of.first_operand + number]; }
    device_type result_type() const { return nodes[result].type; }
    bool operator==(const graph& other) const;

    small_vector<node, 24> nodes;
    small_vector<node_id, 48> operands;
    node_id result = no_node;
    std::vector<std::string> texts;

    // Whoever records an operation that needs more text sets one of these, so that other files do not compile it.

    /// This is add_user_function.
    std::string (*add_function)(source&, const std::string& name, const std::string& text) = nullptr;
    /// Adds `Result name(const environment*, uint)`, which calls the closure, and returns that name.
    std::string (*add_consumer)(source&, const closure_text&, const node& apply) = nullptr;
    /// Each adds OpenCL C functions that the nodes call.
    small_vector<void (*)(source&), 4> libraries;
};

}  // namespace kiln::detail
