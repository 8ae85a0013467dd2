// The record of what a C++ function did with symbolic arguments: a graph of operations, and the values it captured.
//
// The graph decides the source, and the captured values are kernel arguments. Tracing runs on every call, so it builds
// no text and, for small functions, allocates nothing. A value that is used twice is one node, so the source grows with
// the function's length and not with its depth.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/device_type.hpp>
#include <kiln/detail/small_vector.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace kiln::detail {

using node_id = std::uint32_t;
inline constexpr node_id no_node = ~node_id{0};

/// A value in a trace: the bytes of a node, from an offset on.
struct symbol {
    node_id node = no_node;
    std::size_t offset = 0;

    symbol at(std::size_t bytes) const { return {node, offset + bytes}; }
};

enum class operation : unsigned char {
    parameter,  // number `immediate` of the function
    captured,   // a kernel argument, at `immediate` in the captured bytes
    shared,     // the same, for a pointer to shared virtual memory
    literal,    // `immediate`
    formula,    // `pattern`, with $0, $1, ... for the operands
    text,       // the same, with the pattern in texts[immediate]
    call,       // of the OpenCL C function whose name and source are texts[immediate] and the next
    slice,      // the bytes of operand 0 from `immediate` on
    splice,     // operand 0, with operand 1 written over it at `immediate`
    choose,     // operand 1 if operand 0, else operand 2; the other is not evaluated
    read,       // operand 0 [operand 1]
    store,      // operand 2 to operand 0 [operand 1], if operand 3
};

struct node {
    operation what;
    device_type type;
    std::uint64_t immediate;
    const char* pattern;
    std::uint32_t first_operand, operand_count;

    friend bool operator==(const node& a, const node& b) {
        return a.what == b.what && a.type == b.type && a.immediate == b.immediate &&
               a.operand_count == b.operand_count && (a.pattern == b.pattern || std::strcmp(a.pattern, b.pattern) == 0);
    }
};

/// All of a trace that decides its source.
struct graph {
    small_vector<node, 24> nodes;
    small_vector<node_id, 48> operands;
    small_vector<node_id, 4> effects;  // evaluated in this order
    node_id result = no_node;
    std::vector<std::string> texts;
    /// codegen/user_code.hpp's add_user_function, set by whoever records a call, so that only they compile it.
    std::string (*add_function)(source&, const std::string& name, const std::string& text) = nullptr;

    node_id operand(const node& of, std::size_t number) const { return operands[of.first_operand + number]; }

    friend bool operator==(const graph& a, const graph& b) {
        return a.result == b.result && a.nodes == b.nodes && a.operands == b.operands && a.effects == b.effects &&
               a.texts == b.texts;
    }
};

class memory_list;

class trace : public graph {
public:
    using operand_list = std::initializer_list<node_id>;

    /// Records `body(*this)`.
    template <class Body>
    explicit trace(const Body& body, memory_list* memory_seen = nullptr) : memory(memory_seen) {
        const recording scope(this);
        body(*this);
    }

    /// The trace that this thread is recording.
    KILN_DETAIL_SHARED static trace& current() {
        if (active() == nullptr) throw error("kiln: a device value was used outside a function that Kiln was running");
        return *active();
    }

    KILN_DETAIL_SHARED node_id add(operation what, device_type type, operand_list inputs, std::uint64_t immediate = 0,
                                   const char* pattern = "") {
        nodes.push_back({what, type, immediate, pattern, static_cast<std::uint32_t>(operands.size()),
                         static_cast<std::uint32_t>(inputs.size())});
        operands.append(inputs.begin(), inputs.size());
        return static_cast<node_id>(nodes.size() - 1);
    }

    KILN_DETAIL_SHARED symbol parameter(device_type type) {
        return {add(operation::parameter, type, {}, parameter_count_++)};
    }
    KILN_DETAIL_SHARED node_id literal(device_type type, std::uint64_t value) {
        return add(operation::literal, type, {}, value);
    }

    KILN_DETAIL_SHARED node_id formula(device_type type, const char* pattern, operand_list inputs) {
        return add(operation::formula, type, inputs, 0, pattern);
    }

    /// Keeps a text, and returns the `immediate` that refers to it.
    std::size_t keep(std::string text) {
        texts.push_back(std::move(text));
        return texts.size() - 1;
    }

    KILN_DETAIL_SHARED node_id capture(device_type type, const void* value, operation what = operation::captured) {
        const node_id id = add(what, type, {}, captured.size());
        captured.append(static_cast<const unsigned char*>(value), type.is_pointer ? sizeof(void*) : type.bytes);
        return id;
    }

    /// A node for the bytes of `value`, seen as `type`.
    KILN_DETAIL_SHARED node_id read(symbol value, device_type type) {
        if (value.node >= nodes.size()) throw error("kiln: a device value was never set, or outlived its function");
        if (value.offset == 0 && nodes[value.node].type == type) return value.node;
        return add(operation::slice, type, {value.node}, value.offset);
    }

    KILN_DETAIL_SHARED node_id splice(node_id whole, std::size_t offset, symbol part, std::size_t bytes) {
        return add(operation::splice, nodes[whole].type, {whole, read(part, raw_type(bytes))}, offset);
    }

    KILN_DETAIL_SHARED void store(node_id pointer, node_id index, node_id value) {
        const node_id condition = guard == no_node ? literal(raw_type(1), 1) : guard;
        effects.push_back(add(operation::store, {}, {pointer, index, value, condition}));
    }

    void returns(symbol value, device_type type) { result = read(value, type); }

    small_vector<unsigned char, 64> captured;
    node_id guard = no_node;  // what must hold for a store to take place
    memory_list* memory;      // if not null, told of the memory that the function reads through views

private:
    static trace*& active() {
        thread_local trace* recorded = nullptr;
        return recorded;
    }

    struct recording {
        explicit recording(trace* next) : outer(std::exchange(active(), next)) {}
        ~recording() { active() = outer; }
        trace* outer;
    };

    std::size_t parameter_count_ = 0;
};

}  // namespace kiln::detail
