// A trace records what a C++ function did with symbolic arguments: a graph of values and statements, and the values
// that it captured from the host.
//
// The graph decides the source, and the captured values are kernel arguments. Tracing runs on every call, so it builds
// no text and, for small functions, allocates nothing. A value that is used twice is one node, so the source grows with
// the function's length and not with its depth.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/graph.hpp>
#include <kiln/detail/language/types.hpp>
#include <kiln/detail/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace kiln::detail {

class audit;
class memory_list;
class trace;

/// The trace that this thread is recording. While this is null, exprs compute on the host.
inline thread_local trace* recording_trace = nullptr;

/// Past these, a function is refused. A driver would take minutes to compile it, or reject its nesting.
inline constexpr std::size_t most_operations = 100000;
inline constexpr std::size_t most_nested_blocks = 64;

/// One step of a hash. The sum keeps zeros and equal arguments from cancelling.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t more) {
    const std::uint64_t product = ((hash + 0x243f6a8885a308d3) ^ more) * 0x9e3779b97f4a7c15;
    return product ^ product >> 32;
}

/// The nodes through which a trace reaches one view or span. All its accesses share them, and so its kernel arguments.
struct view_nodes {
    std::uint64_t view;
    node_id array, narrow_size, wide_size;
};

class trace : public graph {
public:
    using operand_list = std::initializer_list<node_id>;

    /// Records `body(*this)`. The memory that the body reaches through views and spans is added to `views`, if that is
    /// given.
    explicit trace(function_ref<void(trace&)> body, memory_list* views = nullptr);

    /// The trace that this thread is recording. Throws if there is none.
    static trace& current() { return recording_trace != nullptr ? *recording_trace : refuse_use_outside(); }
    [[noreturn]] static trace& refuse_use_outside();

    node_id add(operation what, const device_type& type, operand_list inputs, std::uint64_t immediate = 0,
                const char* pattern = "");
    /// Gives the last node one more operand.
    void add_operand(node_id input);

    symbol parameter(const device_type& type);
    node_id literal(const device_type& type, std::uint64_t value);
    node_id formula(const device_type& type, const char* pattern, operand_list inputs);
    node_id capture(const device_type& type, const void* value, operation what = operation::captured);
    node_id choose(node_id condition, symbol if_true, symbol if_false, std::size_t bytes);

    /// Keeps a text, and returns the `immediate` that refers to it.
    std::size_t keep(std::string text);
    void use_library(void (*add_to)(source&));

    /// Returns a node for the bytes of `value`, seen as `type`.
    node_id read(symbol value, const device_type& type);
    /// Does the same in the type that the bytes already have, if they are a whole node, and otherwise as `fallback`.
    node_id read_as_it_is(symbol value, const device_type& fallback);
    node_id splice(node_id whole, std::size_t offset, symbol part, std::size_t bytes);
    void store(node_id pointer, node_id index, node_id value);

    /// Has a value computed at this point, even if nothing uses it or only one side of a choice does.
    void evaluate(symbol value);

    void returns(symbol value, const device_type& type) { result = read(value, type); }

    /// Adds a statement that opens a block, and returns it. `otherwise` takes the place of the block that is open.
    node_id open_block(operation what, const device_type& type = {}, operand_list inputs = {});
    node_id close_block(operation what = operation::end, const device_type& type = {}, operand_list inputs = {},
                        std::uint64_t immediate = 0);

    /// Adds to what an audit compares between two recordings of a block.
    void sign(std::uint64_t what) {
        if (auditor != nullptr) sign_for_audit(what);
    }

    /// Each captured value starts at a word, so that a kernel can also read them from a copy of this in a buffer.
    small_vector<std::uint64_t, 24> captured;
    memory_list* memory;
    /// The function used an operator that its type defines for itself on the host, and that the device replaces.
    bool may_differ_on_host = false;

    // The rest is of use only while recording.

    /// This is never 0, and tells this trace's values from those of others.
    std::uint32_t serial;
    /// The statements whose blocks are open, from the outermost on.
    small_vector<node_id, 8> open_blocks;
    node_id innermost_loop = no_node, open_closure = no_node;
    /// So many of the open blocks lie outside the user's function that is running, which cannot jump out of them.
    std::size_t outer_blocks = 0;
    /// If the user's function may return early, this records what must come before that.
    const function_ref<void()>* before_return = nullptr;
    /// A hash of the operations so far, by which a path through a user's function is recognised.
    std::uint64_t fingerprint = 0;
    audit* auditor = nullptr;
    small_vector<view_nodes, 8> views_in_use;

private:
    void sign_for_audit(std::uint64_t what);
    symbol origin_of(symbol value, std::size_t bytes) const;

    std::size_t parameter_count_ = 0;
};

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/language/trace.ipp>
#endif
