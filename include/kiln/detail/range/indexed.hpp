// The memory behind a view or a span of elements in a row, and the location of one of its elements.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/location.hpp>
#include <kiln/detail/range/memory_list.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

struct indexed_memory {
    /// For a host range, the handle is its address.
    indexed_memory(const device_memory& elements, std::size_t count, bool lies_on_host, bool may_be_written);

    /// Whether an index of 32 bits can be compared with the size as it is.
    bool is_short() const { return size <= INT32_MAX; }

    /// The index is a node of an unsigned type.
    location locate(trace& record, const device_type& element, node_id index, bool was_signed) const;
    location locate_on_host(std::uint64_t index) const;

    device_memory memory;
    std::size_t size;
    /// Copies share this, and so their kernel arguments. Two views of the same elements do not, or a kernel's source
    /// would depend on its values.
    std::uint64_t identity;
    bool is_on_host, is_written;
    bool is_checked = true;
};

/// While a body runs on the host, this returns the address there of a buffer's first byte.
using buffer_mapper = function_ref<unsigned char*(cl_mem)>;
inline thread_local const buffer_mapper* map_to_host = nullptr;

[[noreturn]] void refuse_index_on_host();

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/range/indexed.ipp>
#endif
