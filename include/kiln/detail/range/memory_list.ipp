#pragma once

#include <kiln/detail/range/memory_list.hpp>

#include <cstdint>
#include <numeric>

namespace kiln::detail {

template <class Value>
Value buffer_property(cl_mem buffer, cl_mem_info name) {
    return query<Value>(clGetMemObjectInfo, buffer, name);
}

KILN_DETAIL_DEFINE void memory_list::add_indexed(const device_memory& memory, std::size_t count, bool is_written) {
    for (const memory_use& use : uses) {
        if (use.used.is_indexed && use.memory.handle == memory.handle && use.memory.offset == memory.offset &&
            use.memory.element_bytes == memory.element_bytes && use.used.count == count &&
            use.used.is_written == is_written && use.used.is_known && use.used.step == 1) {
            return;
        }
    }
    extent all{count, is_written};
    all.is_indexed = true;
    add(memory, all);
}

KILN_DETAIL_DEFINE std::size_t capacity_of(const device_memory& memory) {
    if (memory.handle == nullptr) return 0;
    if (memory.buffer() == nullptr) return SIZE_MAX;  // OpenCL does not tell the size of a shared allocation.
    const std::size_t all = buffer_property<std::size_t>(memory.buffer(), CL_MEM_SIZE) / memory.element_bytes;
    return memory.offset > all ? 0 : all - memory.offset;
}

KILN_DETAIL_DEFINE cl_context context_of(const device_memory& memory) {
    return memory.buffer() == nullptr ? memory.shared_context
                                      : buffer_property<cl_context>(memory.buffer(), CL_MEM_CONTEXT);
}

KILN_DETAIL_DEFINE bool is_read_only(const device_memory& memory) {
    return memory.buffer() != nullptr &&
           (buffer_property<cl_mem_flags>(memory.buffer(), CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0;
}

/// The first `width` bytes of every `step`, from `begin` to `end`. They count from the start of the allocation, or are
/// addresses if that is null.
struct footprint {
    cl_mem allocation;
    std::uintptr_t begin, end, width, step;
};

/// Two buffers can share memory: as sub-buffers of one parent, or over one host pointer.
KILN_DETAIL_NOINLINE inline footprint footprint_of(const memory_use& use) {
    cl_mem allocation = use.memory.buffer();
    const std::uintptr_t width = use.memory.element_bytes;
    std::uintptr_t begin = use.memory.offset * width;
    if (allocation == nullptr) {
        begin += reinterpret_cast<std::uintptr_t>(use.memory.handle);
    } else {
        if (auto* const parent = buffer_property<cl_mem>(allocation, CL_MEM_ASSOCIATED_MEMOBJECT)) {
            begin += buffer_property<std::size_t>(allocation, CL_MEM_OFFSET);
            allocation = parent;
        }
        if ((buffer_property<cl_mem_flags>(allocation, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0) {
            begin += reinterpret_cast<std::uintptr_t>(buffer_property<void*>(allocation, CL_MEM_HOST_PTR));
            allocation = nullptr;
        }
    }
    const std::uintptr_t step = use.used.step * width;
    return {allocation, begin, begin + (use.used.count - 1) * step + width, width, step};
}

KILN_DETAIL_DEFINE bool share_allocation(const device_memory& first, const device_memory& second) {
    return footprint_of({first, {1}}).allocation == footprint_of({second, {1}}).allocation;
}

KILN_DETAIL_DEFINE bool conflict(const memory_use& first, const memory_use& second) {
    const auto is_comparable = [](const memory_use& use) { return use.used.count != 0 && use.used.is_known; };
    if (!(first.used.is_written || second.used.is_written) || !is_comparable(first) || !is_comparable(second))
        return false;
    if (first.used.is_indexed && second.used.is_indexed) return false;
    const footprint a = footprint_of(first);
    const footprint b = footprint_of(second);
    if (a.allocation != b.allocation || a.end <= b.begin || b.end <= a.begin) return false;
    const bool are_in_step = first.used.is_in_step && second.used.is_in_step &&
                             first.used.is_written != second.used.is_written &&
                             first.used.is_reversed == second.used.is_reversed;
    if (are_in_step && a.begin == b.begin && a.width == b.width && a.step == b.step) return false;

    // Strided ranges may interleave, as the x and y of an array of points do.
    const std::uintptr_t period = std::gcd(a.step, b.step);
    const std::uintptr_t gap = (b.begin % period + period - a.begin % period) % period;
    return gap < a.width || gap + b.width > period;
}

}  // namespace kiln::detail
