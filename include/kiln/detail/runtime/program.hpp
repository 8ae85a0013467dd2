// A built program, and how a recipe becomes one.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/environment.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/compiler.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::detail {

struct program {
    struct named_kernel {
        std::string name;
        compute::kernel kernel;
    };

    const char* name = "";
    tile_shape shape;
    std::size_t index_bytes = 0;
    std::vector<named_kernel> kernels;
    /// Held from setting a kernel's first argument until it is enqueued: clSetKernelArg is not thread-safe.
    std::mutex launch_mutex;

    KILN_DETAIL_SHARED cl_kernel kernel(const char* wanted) const {
        for (const named_kernel& entry : kernels) {
            std::string_view found = entry.name;
            if (found.substr(0, yielded_prefix.size()) == yielded_prefix) found.remove_prefix(yielded_prefix.size());
            if (found == wanted) return entry.kernel.get();
        }
        throw invalid_argument(join({"kiln: ", name, " has no kernel called '", wanted, "'"}));
    }
};

/// Dumping is an aid, so a folder that cannot be written costs a warning and not the call.
KILN_DETAIL_COLD inline void dump_source(const std::string& folder, const char* name, const std::string& text) {
    const std::string path = join({folder, "/", name, "-", decimal(std::hash<std::string>{}(text)), ".cl"});
    std::FILE* file = std::fopen(path.c_str(), "wb");
    const bool written = file != nullptr && std::fputs(text.c_str(), file) >= 0;
    if (file == nullptr || std::fclose(file) != 0 || !written) {
        std::fprintf(stderr, "kiln: cannot write %s. KILN_DUMP_DIR must name a folder that exists\n", path.c_str());
    }
}

/// By name, since Intel's runtime refuses clCreateKernelsInProgram unless a program is built for all of a context's
/// devices.
KILN_DETAIL_COLD inline std::vector<program::named_kernel> create_kernels(const compute::program& built) {
    std::size_t size = 0;
    check(clGetProgramInfo(built.get(), CL_PROGRAM_KERNEL_NAMES, 0, nullptr, &size), "listing kernels");
    std::string names(size + 1, '\0');
    check(clGetProgramInfo(built.get(), CL_PROGRAM_KERNEL_NAMES, size, names.data(), nullptr), "listing kernels");

    std::vector<program::named_kernel> kernels;
    for (const char* next = names.c_str(); *next != '\0'; next += std::strspn(next, "; ")) {
        const std::string name(next, std::strcspn(next, "; "));
        cl_int status = CL_SUCCESS;
        kernels.push_back({name, compute::kernel(clCreateKernel(built.get(), name.c_str(), &status), false)});
        check(status, "creating a kernel");
        next += name.size();
    }
    return kernels;
}

KILN_DETAIL_COLD inline std::size_t largest_group(const program& built, cl_device_id device) {
    std::size_t largest = SIZE_MAX;
    for (const program::named_kernel& entry : built.kernels) {
        std::size_t size = 0;
        check(clGetKernelWorkGroupInfo(entry.kernel.get(), device, CL_KERNEL_WORK_GROUP_SIZE, sizeof(size), &size,
                                       nullptr),
              "querying a kernel");
        largest = std::min(largest, size);
    }
    return largest;
}

/// How large a group a kernel allows is known only once it is built. If that is too small, this builds for half.
/// Sub-groups rest on each vendor's compiler, so a program that is rejected with them is tried without.
KILN_DETAIL_COLD inline void build(program& result, const any_recipe& recipe, target goal, const compiler& driver,
                                   const environment& settings) {
    const auto start = std::chrono::steady_clock::now();
    result.name = recipe.name;
    result.index_bytes = goal.index_bytes;
    bool is_from_disk = false;
    for (;;) {
        const generated_program generated = generate(recipe, goal);
        if (!settings.dump_dir.empty()) dump_source(settings.dump_dir, recipe.name, generated.text);
        result.shape = generated.shape;
        try {
            result.kernels = create_kernels(driver.load_or_build(recipe.name, generated, is_from_disk));
        } catch (const build_error&) {
            if (!generated.uses_sub_groups) throw;
            goal.may_use_sub_groups = false;
            continue;
        }
        if (largest_group(result, driver.device()) >= result.shape.group_size) break;
        if (result.shape.group_size == 1) goal.lacks(join({"the resources to run ", recipe.name}));
        goal.max_group_size = result.shape.group_size / 2;
    }
    if (!goal.may_use_sub_groups) {
        std::fprintf(stderr, "kiln: the driver of %s rejects the sub-groups of %s, which runs without them\n",
                     goal.device.name.c_str(), recipe.name);
    }
    if (settings.log) {
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        std::fprintf(stderr, "kiln: %s %s for %s in %.0f ms\n", is_from_disk ? "loaded" : "built", recipe.name,
                     goal.device.name.c_str(), time.count());
    }
}

}  // namespace kiln::detail
