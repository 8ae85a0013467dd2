#include "support/driver.hpp"

#include <dlfcn.h>
#include <fcntl.h>

#include <atomic>
#include <cstdio>
#include <utility>

namespace {

thread_local const support::driver_hook* active_hook = nullptr;
std::atomic<const support::driver_hook*> shared_hook{nullptr};  // It serves the threads that have none of their own.

cl_int ask_hook(const char* function, std::size_t bytes = 0) {
    const support::driver_hook* const hook = active_hook != nullptr ? active_hook : shared_hook.load();
    return hook == nullptr ? CL_SUCCESS : (*hook)(function, bytes);
}

template <class Function>
Function* original(const char* function) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, function));
}

template <class... Parameters>
cl_int pass_on(const char* function, Parameters... arguments) {
    const cl_int status = ask_hook(function);
    return status != CL_SUCCESS ? status : original<cl_int(Parameters...)>(function)(arguments...);
}

template <class Object, class... Parameters>
Object create(const char* function, std::size_t bytes, cl_int* status, Parameters... arguments) {
    const cl_int verdict = ask_hook(function, bytes);
    if (verdict == CL_SUCCESS) return original<Object(Parameters..., cl_int*)>(function)(arguments..., status);
    if (status != nullptr) *status = verdict;
    return nullptr;
}

}  // namespace

void support::with_driver_hook(const driver_hook& hook, const std::function<void()>& action) {
    const struct scope {
        ~scope() { active_hook = outer; }
        const driver_hook* outer;
    } hooked{std::exchange(active_hook, &hook)};
    action();
}

void support::with_hook_on_other_threads(const driver_hook& hook, const std::function<void()>& action) {
    const struct scope {
        ~scope() { shared_hook = outer; }
        const driver_hook* outer;
    } hooked{shared_hook.exchange(&hook)};
    with_driver_hook([](std::string_view /*function*/, std::size_t /*bytes*/) { return CL_SUCCESS; }, action);
}

std::size_t support::driver_calls_during(std::string_view prefix, const std::function<void()>& action) {
    std::size_t calls = 0;
    const auto count = [&](std::string_view function, std::size_t /*bytes*/) {
        if (function.substr(0, prefix.size()) == prefix) ++calls;
        return CL_SUCCESS;
    };
    with_driver_hook(count, action);
    return calls;
}

// The linker takes these over the libraries' own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): those differ between versions of the headers
extern "C" {

int rename(const char* from, const char* to) noexcept {
    const bool is_cache_entry = std::string_view(to).find(".kiln") != std::string_view::npos;  // pocl renames too.
    return is_cache_entry ? pass_on(__func__, from, to) : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    return pass_on(__func__, room, platforms, count);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room, void* value,
                             size_t* bytes) {
    return pass_on(__func__, queue, name, room, value, bytes);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
    return create<cl_mem>(__func__, host == nullptr ? bytes : 0, status, context, flags, bytes, host);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* status) {
    return create<cl_program>(__func__, 0, status, context, count, devices, sizes, binaries, statuses);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
    return pass_on(__func__, program, count, devices, options, notify, data);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
    return create<cl_kernel>(__func__, 0, status, program, name);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* all, const size_t* group, cl_uint waits, const cl_event* list,
                              cl_event* event) {
    const cl_int status = ask_hook(__func__, all[0]);
    if (status != CL_SUCCESS) return status;
    return original<decltype(clEnqueueNDRangeKernel)>(__func__)(queue, kernel, dimensions, offset, all, group, waits,
                                                                list, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_bytes,
                           size_t offset, size_t bytes, cl_uint waits, const cl_event* list, cl_event* event) {
    return pass_on(__func__, queue, buffer, pattern, pattern_bytes, offset, bytes, waits, list, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t bytes, cl_uint waits, const cl_event* list, cl_event* event) {
    return pass_on(__func__, queue, from, to, from_offset, to_offset, bytes, waits, list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem from, cl_bool blocks, size_t offset, size_t bytes, void* to,
                           cl_uint waits, const cl_event* list, cl_event* event) {
    return pass_on(__func__, queue, from, blocks, offset, bytes, to, waits, list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool blocks, size_t offset, size_t bytes,
                            const void* from, cl_uint waits, const cl_event* list, cl_event* event) {
    return pass_on(__func__, queue, to, blocks, offset, bytes, from, waits, list, event);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event* list, cl_event* event) {
    return pass_on(__func__, queue, waits, list, event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event* list, cl_event* event) {
    return pass_on(__func__, queue, waits, list, event);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
