// A stretch of host memory as a device buffer, for the time of one step. A device that shares the host's memory works
// on it where it lies. Any other gets a copy, in scratch.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/memory.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

class host_window {
public:
    enum class use { read, write, update };

    /// Elements of no bytes make a window on nothing. Throws out_of_memory.
    KILN_DETAIL_SHARED host_window(call& run, const void* data, std::size_t count, std::size_t element_bytes, use how)
        : run_(run), data_(static_cast<char*>(const_cast<void*>(data))), bytes_(count * element_bytes) {
        memory_.element_bytes = element_bytes;
        if (bytes_ == 0 || (run.shares_host_memory() && wrap(how))) return;
        memory_.handle = run.scratch(bytes_);
        // On NVIDIA, not waiting saves a small write 25 us, and makes a large one slower.
        if (how != use::write) run.write(data_, memory_.buffer(), bytes_, 0, bytes_ > (64 << 10));
    }

    host_window(const host_window&) = delete;
    host_window& operator=(const host_window&) = delete;

    /// No command may outlive the call that lent it the user's memory, however that call ends.
    ~host_window() {
        if (bytes_ != 0 && !is_back_) clFinish(run_.queue().get());
    }

    const device_memory& memory() const { return memory_; }

    /// Waits for the device's result. Reading a buffer into the very memory that it wraps copies nothing.
    void bring_back() {
        if (bytes_ != 0) run_.read(memory_.buffer(), data_, bytes_, memory_.offset * memory_.element_bytes);
        is_back_ = true;
    }

private:
    /// Kernels count on a buffer's start being aligned, to a 16-byte pack at the least. A CPU's buffer can start before
    /// the data to that end, since it is never copied as a whole and those bytes are on the same page.
    bool wrap(use how) {
        const auto address = reinterpret_cast<std::uintptr_t>(data_);
        std::size_t lead = address % 128;
        if (!run_.device().is_cpu || lead % memory_.element_bytes != 0) lead = 0;
        if ((address - lead) % 16 != 0) return false;

        const cl_mem_flags flags = CL_MEM_USE_HOST_PTR | (how == use::read ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE);
        void* const start = reinterpret_cast<void*>(address - lead);
        wrapper_ = compute::buffer(clCreateBuffer(run_.context(), flags, lead + bytes_, start, nullptr), false);
        if (wrapper_.get() == nullptr) return false;
        memory_.handle = wrapper_.get();
        memory_.offset = lead / memory_.element_bytes;
        return true;
    }

    call& run_;
    char* data_;
    std::size_t bytes_;
    device_memory memory_;
    compute::buffer wrapper_;
    bool is_back_ = false;
};

/// A window on elements of a known type.
template <class T>
struct window_on : host_window {
    window_on(call& run, const T* data, std::size_t count, use how) : host_window(run, data, count, sizeof(T), how) {}

    buffer_range<T> range() const { return {memory()}; }
};

}  // namespace kiln::detail
