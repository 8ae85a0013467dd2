// What can be passed to a kernel, and how each kind is set.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/memory_list.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>

namespace kiln::detail {

/// An index_t parameter: 32 or 64 bits, as the program was built.
struct index {
    std::size_t value;
};

/// A buffer and an offset into it, as two parameters. The offset counts whatever the kernel's pointer points to.
struct position {
    cl_mem buffer = nullptr;
    std::size_t offset = 0;

    /// The same place, counted in parts of an element.
    position in_parts(std::size_t parts_per_element) const { return {buffer, offset * parts_per_element}; }
};

inline position position_of(const device_memory& memory) { return {memory.buffer(), memory.offset}; }

class argument_setter {
public:
    argument_setter(cl_kernel kernel, std::size_t index_bytes) : kernel_(kernel), index_bytes_(index_bytes) {}

    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    void operator()(Number value) {
        set(&value, sizeof(value));
    }

    void operator()(cl_mem buffer) { set(&buffer, sizeof(cl_mem)); }

    KILN_DETAIL_SHARED void operator()(index argument) {
        if (index_bytes_ == sizeof(cl_ulong)) {
            (*this)(static_cast<cl_ulong>(argument.value));
        } else {
            (*this)(static_cast<cl_uint>(argument.value));
        }
    }

    KILN_DETAIL_SHARED void operator()(position argument) {
        (*this)(argument.buffer);
        (*this)(index{argument.offset});
    }

    /// PARAMETERS in kernels/language/captures.cl.
    KILN_DETAIL_SHARED void operator()(const trace& function) {
        if (function.captured.empty()) (*this)(cl_uchar{0});
        for (const node& each : function.nodes) {
            if (each.what == operation::captured) {
                set(&function.captured[each.immediate], each.type.is_pointer ? sizeof(cl_mem) : each.type.bytes);
            } else if (each.what == operation::shared) {
                set_shared(&function.captured[each.immediate]);
            }
        }
    }

    /// Anything else lists its own parameters.
    template <class Compound>
    auto operator()(const Compound& argument) -> decltype(argument.for_each_argument(*this)) {
        argument.for_each_argument(*this);
    }

private:
    KILN_DETAIL_SHARED void set(const void* value, std::size_t bytes) {
        check(clSetKernelArg(kernel_, next_++, bytes, value), "setting a kernel argument");
    }

    void set_shared([[maybe_unused]] const void* value) {
#ifdef BOOST_COMPUTE_CL_VERSION_2_0  // without it, Boost.Compute makes no svm_ptr
        void* pointer = nullptr;
        std::memcpy(&pointer, value, sizeof(pointer));
        check(clSetKernelArgSVMPointer(kernel_, next_++, pointer), "passing shared virtual memory");
#endif
    }

    cl_kernel kernel_;
    std::size_t index_bytes_;
    cl_uint next_ = 0;
};

}  // namespace kiln::detail
