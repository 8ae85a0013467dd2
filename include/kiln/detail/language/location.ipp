#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/arena.hpp>
#include <kiln/detail/language/audit.hpp>
#include <kiln/detail/language/faults.hpp>
#include <kiln/detail/language/joined_stores.hpp>
#include <kiln/detail/language/location.hpp>
#include <kiln/detail/language/trace.ipp>
#include <kiln/error.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace kiln::detail {

[[noreturn]] KILN_DETAIL_COLD inline void refuse_foreign_value() {
    throw invalid_argument(
        "kiln: a device value or a kiln::var is used outside the lambda that made it. Declare it inside, and pass "
        "results out through a kiln::span");
}

/// Returns the trace that is being recorded, which must be the location's.
inline trace& trace_of(const location& at) {
    trace& record = trace::current();
    if (at.serial != record.serial) refuse_foreign_value();
    record.sign(std::uint64_t{at.name} << 32 | at.offset);
    return record;
}

inline symbol value_of(trace& record, storage& own) {
    if (own.value.node == no_node) own.value = {record.literal(*own.type, 0)};
    return own.value;
}

/// Whether the owner was made outside the block of a statement.
inline bool is_outside(const storage& own, node_id statement) { return statement != no_node && own.birth <= statement; }

/// The variable is declared in the owner's own block, before the statement there whose block is still open.
inline void make_variable(trace& record, storage& own) {
    const auto is_inner = [&](node_id statement) { return is_outside(own, statement); };
    const node_id* const before = std::find_if(record.open_blocks.begin(), record.open_blocks.end(), is_inner);
    const symbol initial = value_of(record, own);
    own.variable = record.add(operation::variable, *own.type,
                              {initial.node, before == record.open_blocks.end() ? no_node : *before}, initial.offset);
}

/// A packed member, or one of a struct with smaller members, moves in the widest words that its address allows.
inline device_type access_type(const location& at, const device_type& type) {
    const std::size_t alignment = alignment_of(at.offset | at.alignment);
    if (type.alignment() <= alignment) return type;
    return record_type(type.bytes, (std::min)(type.word_size(), alignment), alignment);
}

inline node_id base_of_address(const location& at) { return at.owner != nullptr ? at.owner->variable : at.array; }

KILN_DETAIL_COLD inline void check_write(const trace& record, const location& at) {
    if (at.owner != nullptr && !is_outside(*at.owner, record.open_closure)) return;
    throw invalid_argument(
        "kiln::enclose: the function that gives the points may be called any number of times, so it must not change "
        "what lies outside it");
}

inline void add_store(trace& record, const location& at, const device_type& type, symbol value) {
    const node_id guard = at.is_checked ? at.guard : no_node;
    add_node(record, operation::store, type,
             std::array{base_of_address(at), at.index, at.shift, guard, record.read(value, type)}, at.offset);
    if (at.owner == nullptr && type.bytes < at.alignment) join_last_stores(record, at.alignment);
}

/// A member may lie at a better address than its type promises, as three floats at the start of a struct do. It then
/// goes to memory in parts that are as wide as that allows.
inline void record_store(trace& record, const location& whole, const device_type& type, symbol value) {
    const bool is_split =
        whole.owner == nullptr && type.is_words() && alignment_of(whole.offset | whole.alignment) > type.alignment();
    for (std::size_t done = 0; done < type.bytes;) {
        const location at = whole.at(done);
        const std::size_t left = type.bytes - done;
        const std::size_t width = (std::min)(alignment_of(at.offset | at.alignment), power_of_two_within(left));
        const device_type stored = is_split
                                       ? record_type(left - left % width, (std::min)(type.word_size(), width), width)
                                       : access_type(at, type);
        add_store(record, at, stored, value.at(done));
        done += stored.bytes;
    }
}

KILN_DETAIL_DEFINE void start_with(location& at, storage& own, const device_type& type, void* native, symbol value) {
    trace* const record = recording_trace;
    at.owner = &own;
    if (record == nullptr) {
        at.native = static_cast<unsigned char*>(std::memset(native, 0, type.bytes));
        return;
    }
    own.type = &type;
    own.value = value;
    own.birth = static_cast<node_id>(record->nodes.size());
    at.serial = record->serial;
    at.alignment = static_cast<std::uint8_t>(type.alignment());
    if (record->auditor != nullptr) at.name = record->auditor->next_name();
}

KILN_DETAIL_DEFINE void start_as_copy(location& at, storage& own, const device_type& type, void* native,
                                      const location& from) {
    if (recording_trace != nullptr) return start_with(at, own, type, native, read_at(from, type));
    read_on_host(from, native, type.bytes);
    at.native = static_cast<unsigned char*>(native);
    at.owner = &own;
}

KILN_DETAIL_DEFINE symbol read_at(const location& at, const device_type& type) {
    trace& record = trace_of(at);
    if (at.owner != nullptr && at.owner->variable == no_node) {
        if (at.guard == no_node && !is_outside(*at.owner, record.innermost_loop))
            return value_of(record, *at.owner).at(at.offset);
        make_variable(record, *at.owner);
    }
    return {add_node(record, at.is_checked ? operation::load : operation::peek, access_type(at, type),
                     std::array{base_of_address(at), at.index, at.shift, at.guard}, at.offset)};
}

KILN_DETAIL_DEFINE void write_at(const location& at, const device_type& type, symbol value) {
    trace& record = trace_of(at);
    if (record.open_closure != no_node) check_write(record, at);
    storage* const own = at.owner;
    if (own != nullptr && own->variable == no_node) {
        if (at.guard == no_node && own->value.at(at.offset) == value && !is_outside(*own, record.innermost_loop))
            return;
        const bool is_in_own_block =
            record.open_blocks.empty() || !is_outside(*own, record.open_blocks[record.open_blocks.size() - 1]);
        if (is_in_own_block && at.guard == no_node) {
            if (type.bytes != own->type->bytes) {
                const node_id whole = record.read_as_it_is(value_of(record, *own), *own->type);
                const device_type bytes = record.nodes[whole].type.is_bytes() ? record.nodes[whole].type : *own->type;
                value = {record.splice(record.read({whole}, bytes), at.offset, value, type.bytes)};
            }
            own->value = value;
            own->was_assigned = true;
            return;
        }
        make_variable(record, *own);
    }
    if (own != nullptr) own->was_assigned = true;
    if (type.is_words() || type.alignment() > alignment_of(at.offset | at.alignment))
        return record_store(record, at, type, value);
    add_store(record, at, type, value);
}

KILN_DETAIL_DEFINE void read_on_host(const location& at, void* to, std::size_t bytes) {
    if (at.serial != 0) refuse_foreign_value();
    at.native != nullptr ? std::memmove(to, at.native, bytes) : std::memset(to, 0, bytes);
}

KILN_DETAIL_DEFINE void write_on_host(const location& at, const void* from, std::size_t bytes) {
    if (at.serial != 0) refuse_foreign_value();
    if (at.native != nullptr) std::memmove(at.native, from, bytes);
}

KILN_DETAIL_DEFINE void assign_at(const location& to, const location& from, const device_type& type) {
    if (recording_trace != nullptr) return write_at(to, type, read_at(from, type));
    if (to.serial != 0) refuse_foreign_value();
    if (to.native != nullptr) read_on_host(from, to.native, type.bytes);
}

KILN_DETAIL_DEFINE location element_at(const location& array, std::size_t count, std::size_t stride,
                                       std::uint64_t index) {
    if (index < count) return array.at(static_cast<std::size_t>(index) * stride);
    location nowhere = array;
    nowhere.native = nullptr;
    nowhere.is_checked = true;
    if (recording_trace != nullptr) nowhere.guard = trace_of(array).literal(raw_type(1), 0);
    return nowhere;
}

KILN_DETAIL_DEFINE location element_at_node(const location& array, std::size_t count, std::size_t stride, node_id index,
                                            bool was_signed) {
    trace& record = trace_of(array);
    const device_type flag = raw_type(1);
    const device_type word = raw_type(4);
    const device_type type = record.nodes[index].type;
    const node_id is_inside = guard_index(record, index, record.literal(type, count), was_signed);
    const node_id narrow = type == word ? index : record.formula(word, "$0", {index});
    const node_id shift = record.formula(word, "$0 * $1", {narrow, record.literal(word, stride)});

    location element = array;
    element.guard = array.guard == no_node ? is_inside : record.formula(flag, "$0 && $1", {array.guard, is_inside});
    element.shift = array.shift == no_node ? shift : record.formula(word, "$0 + $1", {array.shift, shift});
    element.alignment = static_cast<std::uint8_t>(alignment_of(array.alignment | stride));
    if (record.auditor != nullptr) element.name = record.auditor->next_name();
    return element;
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void refuse_atomic_on_copy() {
    throw invalid_argument(
        "kiln: an atomic operation needs an element of a kiln::span, or a member of one, and was given a copy. Pass "
        "span[i] itself, or keep it in an `auto&`");
}

KILN_DETAIL_DEFINE node_id atomic_at(const location& at, const device_type& type, const char* name, node_id first,
                                     node_id second) {
    trace& record = trace_of(at);
    if (at.owner != nullptr) refuse_atomic_on_copy();
    if (!(access_type(at, type) == type))
        throw invalid_argument("kiln: an atomic operation needs a member that is aligned to its size, and not packed");
    if (record.open_closure != no_node) check_write(record, at);
    record.sign(reinterpret_cast<std::uintptr_t>(name));
    const node_id guard = at.is_checked ? at.guard : no_node;
    return record.add(operation::atomic, type, {at.array, at.index, at.shift, guard, first, second}, at.offset, name);
}

KILN_DETAIL_DEFINE void* allocate_reference(std::size_t bytes, std::size_t alignment) {
    if (arena::innermost == nullptr) trace::refuse_use_outside();
    return arena::innermost->allocate(bytes, alignment);
}

}  // namespace kiln::detail
