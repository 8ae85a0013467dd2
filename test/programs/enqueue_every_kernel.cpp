// Makes calls until every kernel has been built and enqueued, and fails if a driver refuses one or if one is missed. It
// looks at no result, so it suits a runtime that has no hardware to execute on. tools/platforms runs it on Intel's.
#include <kiln/detail/merge/tile.hpp>
#include <kiln/detail/runtime/runtime.hpp>
#include <kiln/kiln.hpp>

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <map>
#include <string>

namespace {

namespace compute = boost::compute;
namespace detail = kiln::detail;

/// It tells for each kernel, by the first line of its program's source and its name, whether it was enqueued.
std::map<std::string, bool> kernels;

std::string name_of(cl_kernel kernel) {
    auto* const program = detail::query<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    const std::string source = detail::query_text(clGetProgramInfo, program, cl_program_info{CL_PROGRAM_SOURCE});
    return source.substr(0, source.find('\n')) + " " +
           detail::query_text(clGetKernelInfo, kernel, cl_kernel_info{CL_KERNEL_FUNCTION_NAME});
}

template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

struct arrays {
    static constexpr std::size_t count = 1 << 20;

    explicit arrays(const compute::command_queue& queue)
        : a(count, queue), b(count, queue), c(2 * count, queue), points(3 * count, queue), balls(count, queue) {}

    kiln::vector<std::uint32_t> a, b, c;
    kiln::vector<float> points;
    kiln::vector<kiln::ball<float, 3>> balls;
};

const auto is_less = [](auto x, auto y) { return x < y; };
const auto is_odd = [](auto x) { return x % 2U == 1U; };

/// These calls have kernels of their own for each kind of device.
void sort_and_scan(const compute::command_queue& queue) {
    detail::device_call(queue).tuning().get<detail::merge_tuning>().short_bytes = 1 << 20;
    const arrays data(queue);
    const auto a = data.a.begin(), a_end = data.a.end(), b = data.b.begin(), c = data.c.begin();
    for (const std::ptrdiff_t size : {50, 10000, 100000, 100000, 1 << 21}) kiln::sort(c, c + size, queue);
    const auto long_keys = kiln::make_buffer_iterator<std::uint64_t>(data.c.get_buffer());
    for (int run = 0; run < 2; ++run) kiln::sort(long_keys, long_keys + arrays::count, queue);
    for (const std::ptrdiff_t size : {50, 100000, 1 << 21}) kiln::sort(c, c + size, is_less, queue);
    kiln::segmented_sort(a, a_end, b, b + 100, queue);
    kiln::merge(a, a_end, b, data.b.end(), c, queue);
    kiln::reduce(a, a_end, c, queue);
    kiln::inclusive_scan(a, a_end, b, queue);
    kiln::inclusive_scan_by_key(a, a_end, b, c, queue);
    kiln::copy_if(a, a_end, b, is_odd, kiln::on(queue).into(c));
    kiln::miniball<3>(data.points.begin(), data.points.end(), 8, data.balls.begin(), queue);
    for (const std::ptrdiff_t bins : {100, 100000}) kiln::histogram(a, a_end, b, b + bins, queue);
    kiln::segmented_reduce(a, a_end, b, b + 100, c, queue);
    kiln::set_intersection(a, a_end, b, data.b.end(), c + 1, kiln::on(queue).into(c));
    kiln::nth_element(a, a + 1000, a_end, queue);
}

void call_the_rest(const compute::command_queue& queue) {
    const arrays data(queue);
    const auto a = data.a.begin(), a_end = data.a.end(), b = data.b.begin(), c = data.c.begin();
    for (const auto variant : {kiln::reverse_variant::global, kiln::reverse_variant::local_tile}) {
        kiln::reverse(a, a_end, variant, queue);
        kiln::reverse_copy(a, a_end, b, variant, queue);
    }
    kiln::sequence(a, a_end, queue);
    kiln::sort_by_key(a, a_end, b, queue);
    kiln::remove_if(a, a_end, is_odd, kiln::on(queue).limit(c).into(c));
    kiln::lower_bound(a, a_end, b, data.b.end(), c, queue);
    kiln::for_each_index(
        arrays::count, [out = kiln::span(a, a_end)](auto i) { out[i] = 1U; }, queue);
    kiln::expand(
        b, b + 100, [out = kiln::span(a, a_end)](auto segment, auto rank) { out[segment] = rank; }, queue);
    kiln::launch("store(a, i, i);", arrays::count, {{"a", a, a_end}}, queue);
    kiln::miniball<3>(data.points.begin(), data.points.end(), arrays::count, data.balls.begin(), queue);

    // This is one pass over a set of host points that exceeds the device. The solver would need its result.
    const std::array<float, 3000> points{};
    const std::array<float, 7> frame{};
    detail::device_call call(queue);
    detail::find_farthest_in_pieces(call, {detail::type_of<float>(), 3}, {points.data(), points.size(), sizeof(float)},
                                    3, {&frame, sizeof(frame), &points});

    // This value is larger than a kernel's parameters may be.
    using block = std::array<std::uint64_t, 256>;
    const kiln::vector<block> blocks(100, queue);
    kiln::fill(blocks.begin(), blocks.end(), block{1, 2, 3}, queue);
}

/// Cutting two sorted pieces is a step of the sort for little memory. The result of the cut is read, so where nothing
/// executes, it is made to fail just after the launch.
bool stops_at_cut = false;

void sort_in_pieces(const compute::command_queue& queue) {
    const kiln::vector<std::uint32_t> keys(40000, queue);
    kiln::options options;
    options.memory_limit = 100000;
    kiln::set_options(options);
    stops_at_cut = true;
    try {
        kiln::sort(keys.begin(), keys.end(), is_less, queue);
    } catch (const kiln::error& stopped) {
        if (stopped.status() != CL_INVALID_OPERATION) throw;
    }
}

}  // namespace

// The linker takes these over the loader's own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): those differ between versions of the headers
extern "C" cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
    cl_kernel kernel = original<decltype(clCreateKernel)>(__func__)(program, name, status);
    if (kernel != nullptr) kernels.emplace(name_of(kernel), false);
    return kernel;
}

extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* all, const size_t* group, cl_uint waits,
                                         const cl_event* list, cl_event* event) {
    const cl_int status = original<decltype(clEnqueueNDRangeKernel)>(__func__)(queue, kernel, dimensions, offset, all,
                                                                               group, waits, list, event);
    if (status != CL_SUCCESS) return status;
    kernels[name_of(kernel)] = true;
    return stops_at_cut && name_of(kernel) == "// Kiln: merge_cut find_cut" ? CL_INVALID_OPERATION : CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main() try {
    const compute::command_queue& queue = kiln::default_queue();
    const auto profile = [&]() -> auto& { return detail::runtime::instance().state_of(queue.get())->profile; };
    sort_and_scan(queue);
    call_the_rest(queue);

    // A program is built for one profile, so each change of that starts afresh.
    kiln::cache::release(queue.get_context());
    profile().groups_may_wait = true;
    profile().may_have_driver_faults = true;
    detail::device_call(queue).refuse_with({}, "nothing");
    profile().may_have_driver_faults = false;
    sort_and_scan(queue);

    kiln::cache::release(queue.get_context());
    profile().kind = detail::device_kind::cpu;
    sort_and_scan(queue);

    sort_in_pieces(queue);
    int missed = 0;
    for (const auto& [name, is_enqueued] : kernels) {
        if (!is_enqueued) std::fprintf(stderr, "Never enqueued: %s\n", name.c_str());
        missed += is_enqueued ? 0 : 1;
    }
    std::printf("%zu kernels were built on %s, and %d of them not enqueued\n", kernels.size(),
                queue.get_device().name().c_str(), missed);
    return missed == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
