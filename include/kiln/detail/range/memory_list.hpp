// The memory that a call's ranges and functions touch, gathered so that it can be checked before anything runs.
#pragma once

#include <kiln/detail/opencl.hpp>
#include <kiln/detail/small_vector.hpp>

#include <cstddef>

namespace kiln::detail {

/// Which of a range's elements are used, and how.
struct extent {
    std::size_t count = 0;
    bool is_written = false;
    std::size_t step = 1;
    bool is_known = true;     // false where indices on the device decide
    bool is_in_step = false;  // element i is used for output i alone, so that one may take its place

    extent read_only() const { return {count, false, step, is_known, is_in_step}; }
};

/// Elements in a buffer, or in shared virtual memory.
struct device_memory {
    void* handle = nullptr;               // a cl_mem, or the shared pointer
    cl_context shared_context = nullptr;  // null for a buffer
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

    const char* role = "";  // of what is being added
    small_vector<memory_use, 8> uses;
};

}  // namespace kiln::detail
