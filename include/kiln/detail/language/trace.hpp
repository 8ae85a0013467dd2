// A trace records what a C++ function did with symbolic arguments: a graph of operations, and the values it captured.
//
// The graph decides the source, and the captured values are kernel arguments. Tracing runs on every call, so it builds
// no text and, for small functions, allocates nothing. A value that is used twice is one node, so the source grows with
// the function's length and not with its depth.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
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
    parameter,  // the function's parameter number `immediate`
    captured,   // a kernel argument, at `immediate` in the captured bytes
    shared,     // the same, for a pointer to shared virtual memory
    literal,    // the number `immediate`
    formula,    // the OpenCL C in `pattern`, with $0, $1, ... for the operands
    text,       // the same, with the pattern in texts[immediate]
    call,       // a call of the OpenCL C function whose name and source are texts[immediate] and the next
    slice,      // the bytes of operand 0 from `immediate` on
    splice,     // operand 0, with operand 1 written over it at `immediate`
    choose,     // operand 1 if operand 0 holds, and otherwise operand 2; the other is not evaluated
    read,       // the element of the pointer in operand 0 at the index in operand 1
    store,      // a write of operand 2 to that element, if operand 3 holds
};

struct node {
    operation what;
    device_type type;
    std::uint64_t immediate;
    const char* pattern;
    std::uint32_t first_operand, operand_count;

    bool is_capture() const { return what == operation::captured || what == operation::shared; }
};

/// The part of a trace that decides its source.
struct graph {
    node_id operand(const node& of, std::size_t number) const { return operands[of.first_operand + number]; }
    device_type result_type() const { return nodes[result].type; }
    bool operator==(const graph& other) const;

    small_vector<node, 24> nodes;
    small_vector<node_id, 48> operands;
    small_vector<node_id, 8> effects;  // They are evaluated in this order, before the result.
    node_id result = no_node;
    std::vector<std::string> texts;
    /// This is add_user_function, and is set by whoever records a call, so that other files do not compile it.
    std::string (*add_function)(source&, const std::string& name, const std::string& text) = nullptr;
};

class memory_list;

class trace : public graph {
public:
    using operand_list = std::initializer_list<node_id>;

    /// Records `body(*this)`. The memory that the body reads through views is added to `views`, if that is given.
    explicit trace(function_ref<void(trace&)> body, memory_list* views = nullptr);

    /// The trace that this thread is recording.
    static trace& current();

    node_id add(operation what, device_type type, operand_list inputs, std::uint64_t immediate = 0,
                const char* pattern = "");
    symbol parameter(device_type type);
    node_id literal(device_type type, std::uint64_t value);
    node_id formula(device_type type, const char* pattern, operand_list inputs);
    node_id capture(device_type type, const void* value, operation what = operation::captured);

    /// Keeps a text, and returns the `immediate` that refers to it.
    std::size_t keep(std::string text);

    /// Returns a node for the bytes of `value`, seen as `type`.
    node_id read(symbol value, device_type type);
    node_id splice(node_id whole, std::size_t offset, symbol part, std::size_t bytes);
    void store(node_id pointer, node_id index, node_id value);

    /// Has a value computed at this point, before any later store can change what it reads.
    void evaluate(symbol value);

    void returns(symbol value, device_type type) { result = read(value, type); }

    /// Each captured value starts at a word, so that a kernel can also read them from a copy of this in a buffer.
    small_vector<std::uint64_t, 24> captured;
    node_id guard = no_node;  // A store takes place only if this holds.
    memory_list* memory;
    /// The function used an operator that its type defines for itself on the host, and that the device replaces.
    bool may_differ_on_host = false;

private:
    std::size_t parameter_count_ = 0;
};

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/language/trace.ipp>
#endif
