// A built program, the arguments of its kernels, and the cache that finds it again.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/item_count.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/terms.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>

namespace kiln::detail {

struct program {
    struct named_kernel {
        std::string name;
        compute::kernel kernel;
        unsigned launched_forms = 0;  // It has a bit for each form that a driver may have compiled at launch.
    };

    KILN_DETAIL_NOINLINE named_kernel& kernel(std::string_view wanted) {
        for (named_kernel& entry : kernels) {
            if (entry.name == wanted) return entry;
        }
        throw invalid_argument(join({"kiln: ", name, " has no kernel called '", wanted, "'"}));
    }

    const char* name = "";
    tile_shape shape;
    std::size_t index_bytes = 0;
    bool has_captures_in_buffers = false;
    std::list<named_kernel> kernels;
    /// This is held from setting a kernel's first argument until it is enqueued, as clSetKernelArg is not thread-safe.
    std::mutex launch_mutex;
};

/// An index_t parameter, which has 32 or 64 bits as the program was built.
struct index {
    std::size_t value;
};

/// A parameter whose type only the recipe knows.
struct raw_argument {
    const void* value;
    std::size_t bytes;
};

/// A buffer and an offset into it, as two parameters. The offset counts whatever the kernel's pointer points to.
struct position {
    cl_mem buffer = nullptr;
    std::size_t offset = 0;

    /// Returns the same position, counted in parts of an element.
    position in_parts(std::size_t parts_per_element) const { return {buffer, offset * parts_per_element}; }
};

inline position position_of(const device_memory& memory) { return {memory.buffer(), memory.offset}; }

/// The captures of a function that was written with source::packs_captures.
struct packed_captures {
    const trace& function;
};

/// Sets a kernel's arguments in their order. It must live until the kernel is enqueued.
class argument_setter {
public:
    argument_setter(const program& built, cl_kernel kernel, cl_context context)
        : built_(built), kernel_(kernel), context_(context) {}

    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    void operator()(Number value) {
        set(&value, sizeof(value));
    }

    void operator()(raw_argument argument) { set(argument.value, argument.bytes); }
    void operator()(cl_mem buffer) { set(&buffer, sizeof(cl_mem)); }

    KILN_DETAIL_NOINLINE void operator()(index argument) {
        if (built_.index_bytes == sizeof(cl_ulong)) {
            (*this)(static_cast<cl_ulong>(argument.value));
        } else {
            (*this)(static_cast<cl_uint>(argument.value));
        }
    }

    KILN_DETAIL_NOINLINE void operator()(position argument) {
        (*this)(argument.buffer);
        (*this)(index{argument.offset});
    }

    /// Sets COUNT_PARAMETERS.
    void operator()(const item_count& count) {
        count.is_limited() ? (*this)(count.traced()) : (*this)(index{count.most});
    }

    /// Sets what kernels/language/captures.cl calls the function's PARAMETERS.
    void operator()(packed_captures captures) { (*this)(captures.function, true); }

    KILN_DETAIL_NOINLINE void operator()(const trace& function, bool is_packed = false) {
        if (function.captured.empty()) (*this)(cl_uchar{0});
        bool needs_buffer = false;
        small_vector<std::uint64_t, 128> pack;
        for (const node& each : function.nodes) {
            if (!each.is_capture()) continue;
            const void* const value = &function.captured[static_cast<std::size_t>(each.immediate)];
            if (each.what == operation::shared) {
                set_shared(value);
            } else if (!each.type.is_pointer && built_.has_captures_in_buffers) {
                needs_buffer = true;
            } else if (!each.type.is_pointer && is_packed) {
                pack.append(static_cast<const std::uint64_t*>(value), divide_up(each.type.bytes, 8));
            } else {
                set(value, each.type.argument_bytes());
            }
        }
        if (!pack.empty()) set(pack.data(), pack.size() * sizeof(std::uint64_t));
        if (needs_buffer) set_buffer_of(function);
    }

    /// Anything else lists its own parameters.
    template <class Compound>
    auto operator()(const Compound& argument) -> decltype(argument.for_each_argument(*this)) {
        argument.for_each_argument(*this);
    }

private:
    KILN_DETAIL_NOINLINE void set(const void* value, std::size_t bytes) {
        check(clSetKernelArg(kernel_, next_++, bytes, value), "setting a kernel argument");
    }

    void set_shared([[maybe_unused]] const void* value) {
#ifdef BOOST_COMPUTE_CL_VERSION_2_0  // Without this, Boost.Compute makes no svm_ptr.
        void* pointer = nullptr;
        std::memcpy(&pointer, value, sizeof(pointer));
        check(clSetKernelArgSVMPointer(kernel_, next_++, pointer), "passing shared virtual memory");
#endif
    }

    KILN_DETAIL_COLD void set_buffer_of(const trace& function) {
        cl_int status = CL_SUCCESS;
        cl_mem values = clCreateBuffer(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                       function.captured.size() * sizeof(function.captured[0]),
                                       const_cast<std::uint64_t*>(function.captured.data()), &status);
        check(status, "passing a function's captured values");
        buffers_.emplace_back(values, false);
        (*this)(values);
    }

    const program& built_;
    cl_kernel kernel_;
    cl_context context_;
    cl_uint next_ = 0;
    std::list<compute::buffer> buffers_;
};

/// The programs of one device in one context. Each is built once, and a build holds up only the threads that wait for
/// that same program.
class program_cache {
public:
    /// `build` fills in a program. If it throws, nothing is cached and the next call tries again. A call that may not
    /// wait does not wait for another thread's build either.
    program& find_or_build(const any_recipe& recipe, std::size_t index_bytes, function_ref<void(program&)> build) {
        entry& found = find(recipe, index_bytes);
        if (found.is_ready) return found.built;
        std::unique_lock<std::mutex> lock(found.build_mutex, std::defer_lock);
        if (may_wait(thread_terms.builds)) {
            lock.lock();
        } else if (!lock.try_lock()) {
            throw build_put_off();
        }
        if (!found.is_ready) build(found.built);
        found.is_ready = true;
        return found.built;
    }

    bool is_first_request(const any_recipe& recipe, std::size_t index_bytes) {
        return !find(recipe, index_bytes).was_requested.exchange(true);
    }

private:
    struct entry {
        KILN_DETAIL_COLD entry(const any_recipe& recipe, std::size_t index_width)
            : identity(recipe.identity), index_bytes(index_width), numbers(recipe.key.numbers) {
            for (const graph* given : recipe.key.graphs) graphs.push_back(*given);
        }

        bool matches(const any_recipe& recipe, std::size_t index_width) const {
            const auto is_same = [](const graph& kept, const graph* given) { return kept == *given; };
            return identity == recipe.identity && index_bytes == index_width && numbers == recipe.key.numbers &&
                   std::equal(graphs.begin(), graphs.end(), recipe.key.graphs.begin(), recipe.key.graphs.end(),
                              is_same);
        }

        const void* identity;
        std::size_t index_bytes;
        decltype(recipe_key::numbers) numbers;
        std::list<graph> graphs;
        std::mutex build_mutex;
        std::atomic<bool> is_ready{false};
        std::atomic<bool> was_requested{false};
        program built;
    };

    /// The list keeps the programs that were used last in front, so a loop finds its own after a few steps.
    entry& find(const any_recipe& recipe, std::size_t index_bytes) {
        const std::lock_guard<std::mutex> lock(mutex_);
        for (auto it = entries_.begin(); it != entries_.end(); ++it) {
            if (!it->matches(recipe, index_bytes)) continue;
            entries_.splice(entries_.begin(), entries_, it);
            return *it;
        }
        return entries_.emplace_front(recipe, index_bytes);
    }

    std::mutex mutex_;
    std::list<entry> entries_;
};

}  // namespace kiln::detail
