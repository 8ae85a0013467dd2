// The memory that a call's ranges and functions touch, gathered so that it can be checked before anything runs.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/small_vector.hpp>

#include <cstddef>

namespace kiln::detail {

/// Which of a range's elements are used, and how.
struct extent {
    std::size_t count = 0;
    bool is_written = false;
    std::size_t step = 1;
    bool is_known = true;      // This is false where indices on the device decide.
    bool is_in_step = false;   // Element i is used for output i alone, so that output may take its place.
    bool is_reversed = false;  // Element 0 is the one at the highest address.
    bool is_indexed = false;   // A lambda indexes it. Its accesses keep their order, so two such may overlap.

    extent read_only() const { return {count, false, step, is_known, is_in_step, is_reversed, is_indexed}; }
};

/// Elements in a buffer, or in shared virtual memory.
struct device_memory {
    void* handle = nullptr;               // This is a cl_mem, or the shared pointer.
    cl_context shared_context = nullptr;  // This is null for a buffer.
    std::size_t offset = 0;
    std::size_t element_bytes = 0;

    cl_mem buffer() const { return shared_context == nullptr ? static_cast<cl_mem>(handle) : nullptr; }
};

struct memory_use {
    device_memory memory;
    extent used;
    const char* role = "";
};

class memory_list {
public:
    void add(const device_memory& memory, extent used) { uses.push_back({memory, used, role}); }

    /// Adds the elements of a view or a span, unless it has them already.
    void add_indexed(const device_memory& memory, std::size_t count, bool is_written);

    const char* role = "";  // It names the argument that is being added, for messages.
    small_vector<memory_use, 8> uses;
};

/// Returns how many elements there are from the memory's offset on.
std::size_t capacity_of(const device_memory& memory);
cl_context context_of(const device_memory& memory);
bool is_read_only(const device_memory& memory);

/// Whether both lie in one buffer, or in buffers over the host's memory.
bool share_allocation(const device_memory& first, const device_memory& second);

/// Whether one writes what the other uses. Where indices on the device decide that, the answer is no.
bool conflict(const memory_use& first, const memory_use& second);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/range/memory_list.ipp>
#endif
