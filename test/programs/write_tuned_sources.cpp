// Writes the programs that typical calls would build on an AMD or Intel GPU, with the constants that Kiln would give
// it. tools/resources compiles them. The calls run on any device, whose profile is replaced, and each ends at its
// build.
//
//     write_tuned_sources CHIP FOLDER
#include <kiln/detail/runtime/runtime.hpp>
#include <kiln/kiln.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace {

namespace detail = kiln::detail;
using api = detail::sub_group_api;

struct chip {
    std::string name, vendor;
    detail::sub_group_support sub_groups;
    std::size_t max_group_size;
};

/// This is what their drivers report. All have 64 KiB of local memory for a work-group.
const std::array<chip, 8> chips{{{"gfx90a", "amd", {api::amd, 64}, 256},
                                 {"gfx942", "amd", {api::amd, 64}, 256},
                                 {"gfx1030", "amd", {api::amd, 32}, 256},
                                 {"gfx1100", "amd", {api::amd, 32}, 256},
                                 {"gfx1200", "amd", {api::amd, 32}, 256},
                                 {"skl", "intel", {api::khronos, 16, "CL3.0", 8}, 256},
                                 {"tgllp", "intel", {api::khronos, 16, "CL3.0", 8}, 512},
                                 {"acm-g10", "intel", {api::khronos, 16, "CL3.0", 8}, 1024}}};

struct wanted_build {
    std::string source, options;
};

/// A call gets past the build of the program whose source starts with this, which is replaced by an empty one.
std::string_view skipped_program = "none";
constexpr const char* empty_program = "kernel void empty(void) {}";

template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void pretend_to_be(const chip& chosen, const boost::compute::command_queue& queue) {
    detail::device_profile& profile = detail::runtime::instance().state_of(queue.get())->profile;
    const std::size_t memory_bytes = profile.memory_bytes;
    profile = {};
    profile.name = chosen.name;
    profile.vendor = chosen.vendor;
    profile.architecture = detail::gfx_architecture(chosen.name);
    profile.sub_groups = chosen.sub_groups;
    profile.max_group_size = chosen.max_group_size;
    profile.compute_units = 64;
    profile.local_bytes = 64 << 10;
    profile.memory_bytes = profile.max_buffer_bytes = memory_bytes;
    profile.has_float_denormals = true;
}

/// Writes FOLDER/NAME.cl, whose first line has the options of the build.
void write(const std::string& path, const std::function<void()>& call) {
    try {
        call();
    } catch (const wanted_build& build) {
        if (std::ofstream(path + ".cl") << "// " << build.options << "\n" << build.source << std::flush) return;
    }
    throw kiln::error("cannot write " + path + ".cl");
}

constexpr std::ptrdiff_t count = 5 << 20;

template <class T>
void write_calls(const std::string& folder, const std::string& type, const boost::compute::command_queue& queue) {
    const kiln::vector<T> first(count, queue), second(count, queue), third(count, queue);
    const kiln::vector<std::uint32_t> numbers(count, queue);
    const auto a = first.begin(), end = first.end(), b = second.begin(), c = third.begin();
    const auto into = kiln::on(queue).into(numbers.begin());
    const auto put = [&](const std::string& name, auto call) { write(folder + "/" + name + "-" + type, call); };

    const std::array<std::pair<std::string, std::ptrdiff_t>, 3> sorts{
        {{"few_tiles", 1000}, {"splitters", 100000}, {"top_first", count}}};
    for (const auto& each : sorts) {
        put("sort-" + each.first, [&] { kiln::sort(a, a + each.second, queue); });
        put("sort-" + each.first + "-pairs", [&] { kiln::sort_by_key(a, a + each.second, numbers.begin(), queue); });
    }
    put("sort-top_first-indices", [&] { kiln::argsort(a, end, numbers.begin(), queue); });
    const auto is_less = [](auto x, auto y) { return x < y; };
    put("sort-merge", [&] { kiln::sort(a, end, is_less, queue); });
    put("sort-short_merge", [&] { kiln::sort(a, a + 100000, is_less, queue); });
    put("scan", [&] { kiln::exclusive_scan(a, end, b, queue); });
    put("scan-copy_if", [&] {
        kiln::copy_if(
            a, end, b, [](auto x) { return x % 2U == 1U; }, into);
    });
    put("scan-reduce_by_key", [&] { kiln::reduce_by_key(a, end, a, b, c, into); });
    put("reduce", [&] { kiln::reduce(a, end, b, queue); });
    put("reduce-min_element", [&] { kiln::min_element(a, end, into); });
    if (sizeof(T) == 8) return;

    put("segmented_sort", [&] { kiln::segmented_sort(a, end, numbers.begin(), numbers.begin() + 100, queue); });
    put("merge", [&] { kiln::merge(a, a + 100, b, b + 100, c, queue); });
    put("lower_bound", [&] { kiln::lower_bound(a, end, b, b + 100, c, queue); });
    put("transform", [&] {
        kiln::transform(
            a, end, b, [](auto x) { return 3U * x + 1U; }, queue);
    });
    put("reverse", [&] { kiln::reverse(a, end, queue); });
    put("sequence", [&] { kiln::sequence(a, end, queue); });
}

void write_miniballs(const std::string& folder, const boost::compute::command_queue& queue) {
    constexpr std::size_t sets = 1000;
    const kiln::vector<kiln::ball<float, 3>> balls(sets, queue);
    for (const std::size_t points : {6U, 32U, 128U}) {
        const kiln::vector<float> all(3 * points * sets, queue);
        write(folder + "/miniball-" + std::to_string(points) + "_points",
              [&] { kiln::miniball<3>(all.begin(), all.end(), points, balls.begin(), queue); });
    }
    const kiln::vector<float> all(3 * count, queue);
    const auto enclose_all = [&] { kiln::miniball<3>(all.begin(), all.end(), kiln::on(queue).into(balls.begin())); };
    write(folder + "/miniball-large_sets", enclose_all);
    skipped_program = "// Kiln: miniball_large";
    write(folder + "/miniball-huge_sets", enclose_all);
}

}  // namespace

// The linker takes these over the loader's own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): those differ between versions of the headers
extern "C" cl_program clCreateProgramWithSource(cl_context context, cl_uint /*count*/, const char** texts,
                                                const size_t* /*lengths*/, cl_int* status) {
    const char* text = std::string_view(*texts).rfind(skipped_program, 0) == 0 ? empty_program : *texts;
    return original<decltype(clCreateProgramWithSource)>(__func__)(context, 1, &text, nullptr, status);
}

extern "C" cl_int clBuildProgram(cl_program program, cl_uint devices, const cl_device_id* list, const char* options,
                                 void (* /*notify*/)(cl_program, void*), void* /*data*/) {
    const std::string source = detail::query_text(clGetProgramInfo, program, cl_program_info{CL_PROGRAM_SOURCE});
    if (source != empty_program) throw wanted_build{source, options};
    return original<decltype(clBuildProgram)>(__func__)(program, devices, list, "", nullptr, nullptr);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) try {
    const auto* const chosen =
        std::find_if(chips.begin(), chips.end(), [&](const chip& each) { return argc == 3 && each.name == argv[1]; });
    if (chosen == chips.end()) throw kiln::invalid_argument("usage: write_tuned_sources CHIP FOLDER");
    kiln::options options;
    options.cache = false;
    options.tuning_file = "";
    kiln::set_options(options);
    const boost::compute::command_queue& queue = kiln::default_queue();
    pretend_to_be(*chosen, queue);
    write_calls<std::uint32_t>(argv[2], "uint32", queue);
    write_calls<std::uint64_t>(argv[2], "uint64", queue);
    write_miniballs(argv[2], queue);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
