// Where the bytes of an expr are, and how they are read and written. Nothing here depends on the user's types.
//
// An expr either owns its bytes, or refers to some of another's or to an element of a span. An owner starts as the name
// of a value, and assigning to it only renames. It becomes a variable of the generated code when a name will no longer
// do: when it is assigned in an inner block, read in an inner loop that may yet assign it, or indexed by a device
// value. So a function without statements has no variables, and one pass records any other.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/trace.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

/// The state of an expr that owns its bytes, while it is recorded.
struct storage {
    const device_type* type = nullptr;
    symbol value;  // It counts until there is a variable. No node stands for zeros.
    node_id variable = no_node;
    node_id birth = 0;  // The trace had this many nodes when the owner was made, which tells its block.
    bool was_assigned = false;
};

struct location {
    /// The bytes on the host. For an index out of range there, this is null.
    unsigned char* native = nullptr;
    /// This is the serial of the trace, or 0 on the host.
    std::uint32_t serial = 0;
    std::uint32_t name = 0;  // An audit knows the location by this.

    storage* owner = nullptr;  // This is null for an element of a view or a span, which the next two give.
    node_id array = no_node, index = no_node;
    std::uint32_t offset = 0;
    node_id shift = no_node, guard = no_node;
    std::uint8_t alignment = 16;  // The address has this, but for `offset`.
    bool is_checked = true;

    /// The part that starts so many bytes in.
    location at(std::size_t bytes) const {
        location part = *this;
        part.offset += static_cast<std::uint32_t>(bytes);
        if (native != nullptr) part.native += bytes;
        return part;
    }
};

/// These make `at` the location of a new owner, whose bytes on the host are `native`. It holds a value or a copy.
void start_with(location& at, storage& own, const device_type& type, void* native, symbol value);
void start_as_copy(location& at, storage& own, const device_type& type, void* native, const location& from);

/// These two are for a trace only.
symbol read_at(const location& at, const device_type& type);
void write_at(const location& at, const device_type& type, symbol value);

/// These two are for the host only. Out of range, they read zeros and write nothing.
void read_on_host(const location& at, void* to, std::size_t bytes);
void write_on_host(const location& at, const void* from, std::size_t bytes);

void assign_at(const location& to, const location& from, const device_type& type);

/// These return an element of the array at a location. The first takes an index from the host, and the second a node
/// of an unsigned type.
location element_at(const location& array, std::size_t count, std::size_t stride, std::uint64_t index);
location element_at_node(const location& array, std::size_t count, std::size_t stride, node_id index, bool was_signed);

/// Records an atomic operation on an element of a span, and returns the old value. Unused operands are no_node.
node_id atomic_at(const location& at, const device_type& type, const char* name, node_id first, node_id second);
[[noreturn]] void refuse_atomic_on_copy();

/// Returns memory for an expr that refers to a location.
void* allocate_reference(std::size_t bytes, std::size_t alignment);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/language/location.ipp>
#endif
