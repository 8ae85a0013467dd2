// Turns a recipe into a program for one device: from the disk cache if it is there, or else through the driver.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/background_builds.hpp>
#include <kiln/detail/runtime/disk_cache.hpp>
#include <kiln/detail/runtime/exit_guard.hpp>
#include <kiln/detail/runtime/idle_launch.hpp>
#include <kiln/detail/runtime/probe.hpp>
#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/settings.hpp>
#include <kiln/detail/runtime/terms.hpp>
#include <kiln/error.hpp>
#include <kiln/version.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <string>
#include <string_view>

namespace kiln::detail {

struct cache_counters {
    std::atomic<std::uint64_t> source_builds{0}, disk_hits{0}, memory_hits{0};
};

/// Returns false if the folder cannot be written.
KILN_DETAIL_COLD inline bool dump_source(std::string_view folder, const char* name, const std::string& text) {
    std::FILE* const file = std::fopen(join({folder, "/", name, "-", decimal(checksum(text)), ".cl"}).c_str(), "wb");
    if (file == nullptr) return false;
    const bool is_written = std::fputs(text.c_str(), file) >= 0;
    return std::fclose(file) == 0 && is_written;
}

class compiler {
public:
    KILN_DETAIL_COLD compiler(cl_context context, cl_device_id device, const device_settings& settings,
                              exit_guard& guard, background_builds& background, cache_counters& counters)
        : context_(context),
          device_(device),
          settings_(settings),
          guard_(guard),
          background_(background),
          counters_(counters),
          disk_(settings.cache_dir, settings.cache_limit),
          identity_(
              join({"Kiln ", KILN_VERSION_STRING, "\n", platform_text(device, CL_PLATFORM_NAME), "\n",
                    platform_text(device, CL_PLATFORM_VERSION), "\n", device_text(device, CL_DEVICE_NAME), "\n",
                    device_text(device, CL_DEVICE_VERSION), "\n", device_text(device, CL_DRIVER_VERSION), "\n"})) {
        if (settings.log.is_verbose() && !settings.cache_dir.empty() && !disk_.is_usable())
            settings.log.info(
                {"no disk cache, as ", settings.cache_dir, " is not a folder that only this user can write"});
        if (!settings.shipped_cache_dir.empty() && !may_be_shipped(settings.shipped_cache_dir))
            settings.log.warn({"the shipped cache ", settings.shipped_cache_dir,
                               " is not used, as it is missing or everybody can write it"});
    }

    /// Returns everything that a binary depends on.
    KILN_DETAIL_COLD std::string key_of(const generated_program& generated) const {
        return join({identity_, generated.options, "\n", generated.text});
    }

    /// Call this before the compiler, or anything that it refers to, is destroyed.
    void stop_building() const { background_.release(this); }

    /// This only looks for the entry, which may yet turn out to be damaged.
    KILN_DETAIL_COLD bool has_binary(const any_recipe& recipe, const target& target) const {
        if (!disk_.is_usable() && settings_.shipped_cache_dir.empty()) return false;
        const std::string key = key_of(generate(recipe, target));
        return disk_cache::has_shipped(settings_.shipped_cache_dir, key) || disk_.has(key);
    }

    /// How large a group a kernel allows is known only once it is built. If that is too small, this builds for half.
    /// Sub-groups rest on each vendor's compiler, so a program that is rejected with them is tried without.
    KILN_DETAIL_COLD void build(program& result, const any_recipe& recipe, target target, build_policy policy) const {
        if (target.device.breaks_optimised_code && !has_warned_of_slow_code_.exchange(true)) {
            settings_.log.warn(
                {"Intel's CPU runtime miscompiles for AVX-512, so kernels are built unoptimised, and run many "
                 "times slower. Set CL_CONFIG_CPU_TARGET_ARCH=core-avx2, or use pocl"});
        }
        const auto start = std::chrono::steady_clock::now();
        result.name = recipe.name;
        result.index_bytes = target.index_bytes;
        bool was_ready = false;
        for (;;) {
            const generated_program generated = generate(recipe, target);
            if (!settings_.dump_dir.empty() && !dump_source(settings_.dump_dir, recipe.name, generated.text))
                settings_.log.warn(
                    {"cannot write to ", settings_.dump_dir, ". KILN_DUMP_DIR must name a folder that exists"});
            result.shape = generated.shape;
            result.has_captures_in_buffers = generated.has_captures_in_buffers;
            try {
                was_ready = load_or_compile(result, generated, target.device, policy);
            } catch (const build_error&) {
                if (!generated.uses_sub_groups) throw;
                target.may_use_sub_groups = false;
                continue;
            }
            if (target.device.understates_group_sizes || largest_group(result) >= result.shape.group_size) break;
            if (result.shape.group_size == 1) target.lacks(join({"the resources to run ", recipe.name}));
            target.max_group_size = result.shape.group_size / 2;
        }
        if (!target.may_use_sub_groups) {
            settings_.log.warn({"the driver of ", target.device.name, " rejects the sub-groups of ", recipe.name,
                                ", which runs without them"});
        }
        const auto time = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
        settings_.log.info({was_ready ? "loaded " : "built ", recipe.name, " for ", target.device.name, " in ",
                            decimal(static_cast<std::uint64_t>(time)), " ms"});
    }

private:
    /// Creates the program's kernels, and returns whether they came from the disk cache or the background.
    KILN_DETAIL_COLD bool load_or_compile(program& result, const generated_program& generated,
                                          const device_profile& device, build_policy policy) const {
        const bool waits = may_wait(policy);
        unsaved_program entry{{}, context_, disk_, key_of(generated)};
        if (take_from_background(result, entry.key, generated, waits)) return true;
        if (!generated.may_include_files &&
            load(result, disk_cache::load_shipped(settings_.shipped_cache_dir, entry.key), generated.options))
            return true;
        const bool uses_disk = !generated.may_include_files && disk_.is_usable();  // No key can cover those files.
        if (uses_disk) {
            if (waits) guard_.save_those_with(entry.key);
            if (load(result, disk_.load(entry.key), generated.options)) return true;
        }
        if (policy == build_policy::start_and_put_off)
            start_in_background(result.name, entry, generated, device, uses_disk);
        if (!waits) throw build_put_off();
        entry.built = compile(result, text_to_build(generated), generated.options);
        if (uses_disk) device.compiles_at_launch ? guard_.save_later(entry) : entry.save();
        return false;
    }

    /// A driver's own cache may overlook included files, so a program that has any gets a text that is new.
    KILN_DETAIL_COLD static std::string text_to_build(const generated_program& generated) {
        if (!generated.may_include_files) return generated.text;
        const auto now = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
        return join({generated.text, "\n// ", decimal(now), "\n"});
    }

    /// The background also does what a driver would leave for the first launch and for the disk cache. A GPU's kernels
    /// are not launched there, since pocl may abort on a return before their barriers.
    KILN_DETAIL_COLD void start_in_background(const char* name, const unsaved_program& entry,
                                              const generated_program& generated, const device_profile& device,
                                              bool saves) const {
        const auto job = [this, name, entry, generated, &device, saves](const std::atomic<bool>& is_cancelled) {
            const bool launches = device.compiles_at_launch && device.kind == device_kind::cpu;
            const std::string text = launches ? with_idle_exits(text_to_build(generated)) : text_to_build(generated);
            program own;
            own.name = name;
            own.shape = generated.shape;
            unsaved_program done = entry;
            done.built = compile(own, text, generated.options);
            if (launches) {
                launch_idly(own, text, {compute::context(context_), compute::device(device_)},
                            device.max_parameter_bytes, is_cancelled);
            }
            if (!saves || (launches && is_cancelled)) return done.built;
            device.compiles_at_launch && !launches ? guard_.save_later(done) : done.save();
            return done.built;
        };
        background_.start(this, entry.key, job);
    }

    /// A call that waits tries a failed build again. Any other gets the failure, and stays on the host.
    KILN_DETAIL_COLD bool take_from_background(program& result, const std::string& key,
                                               const generated_program& generated, bool waits) const {
        const background_builds::result found = background_.find(this, key);
        if (!found.valid()) return false;
        if (!waits && !background_builds::is_ready(found)) throw build_put_off();
        try {
            check(create_kernels(result, found.get().get()), "creating a kernel");
            return true;
        } catch (const build_error&) {
            if (!waits) throw;
        } catch (const std::exception& failure) {
            if (!waits) throw build_error(result.name, failure.what(), generated.text);
        }
        return false;
    }

    /// Returns false if there is no binary, or the driver refuses it.
    KILN_DETAIL_COLD bool load(program& result, const std::string& binary, const std::string& options) const {
        if (binary.empty()) return false;
        const std::size_t size = binary.size();
        const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
        cl_int status = CL_SUCCESS;
        const compute::program loaded(clCreateProgramWithBinary(context_, 1, &device_, &size, &bytes, nullptr, &status),
                                      false);
        if (status != CL_SUCCESS || build_kernels(result, loaded.get(), options) != CL_SUCCESS) return false;
        ++counters_.disk_hits;
        return true;
    }

    KILN_DETAIL_COLD compute::program compile(program& result, const std::string& text,
                                              const std::string& options) const {
        cl_int status = CL_SUCCESS;
        const char* characters = text.c_str();
        compute::program built(clCreateProgramWithSource(context_, 1, &characters, nullptr, &status), false);
        if (status != CL_SUCCESS)
            throw build_error(result.name, compute::opencl_error::to_string(status), text, status);
        status = build_kernels(result, built.get(), options);
        ++counters_.source_builds;
        if (status == CL_SUCCESS) return built;
        const std::string log = log_of(built.get());
        const bool is_blank = log.find_first_not_of(" \r\n") == std::string::npos;
        throw build_error(result.name, is_blank ? compute::opencl_error::to_string(status) : log, text, status);
    }

    /// A driver whose compiler did not even start may refuse to give a log, which must not hide the failed build.
    KILN_DETAIL_COLD std::string log_of(cl_program built) const try {
        return query_text(clGetProgramBuildInfo, built, device_, cl_program_build_info{CL_PROGRAM_BUILD_LOG});
    } catch (const error&) {
        return {};
    }

    /// Apple's driver compiles a kernel only when it is created, so a failure there is a failed build too.
    KILN_DETAIL_COLD cl_int build_kernels(program& result, cl_program built, const std::string& options) const {
        const cl_int status = clBuildProgram(built, 1, &device_, options.c_str(), nullptr, nullptr);
        return status == CL_SUCCESS ? create_kernels(result, built) : status;
    }

    /// Kernels are created by name, since Intel's runtime refuses clCreateKernelsInProgram unless a program is built
    /// for all of a context's devices.
    KILN_DETAIL_COLD static cl_int create_kernels(program& result, cl_program built) {
        cl_int status = CL_SUCCESS;
        const std::string names = query_text(clGetProgramInfo, built, cl_program_info{CL_PROGRAM_KERNEL_NAMES});
        result.kernels.clear();
        for (const char* next = names.c_str(); *next != '\0' && status == CL_SUCCESS; next += std::strspn(next, "; ")) {
            program::named_kernel& added = result.kernels.emplace_back();
            added.name.assign(next, std::strcspn(next, "; "));
            added.kernel.get() = clCreateKernel(built, added.name.c_str(), &status);
            next += added.name.size();
            if (added.name.rfind(renamed_prefix, 0) == 0) added.name.erase(0, renamed_prefix.size());
        }
        return status;
    }

    KILN_DETAIL_COLD std::size_t largest_group(const program& built) const {
        std::size_t largest = SIZE_MAX;
        for (const program::named_kernel& entry : built.kernels) {
            std::size_t size = 0;
            check(clGetKernelWorkGroupInfo(entry.kernel.get(), device_, CL_KERNEL_WORK_GROUP_SIZE, sizeof(size), &size,
                                           nullptr),
                  "querying a kernel");
            largest = (std::min)(largest, size);
        }
        return largest;
    }

    cl_context context_;
    cl_device_id device_;
    const device_settings& settings_;
    exit_guard& guard_;
    background_builds& background_;
    cache_counters& counters_;
    disk_cache disk_;
    std::string identity_;
    mutable std::atomic<bool> has_warned_of_slow_code_{false};
};

}  // namespace kiln::detail
