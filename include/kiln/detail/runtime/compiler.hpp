// Turns generated text into an OpenCL program for one device: from the disk cache if it is there, or else by the
// driver.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/environment.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/disk_cache.hpp>
#include <kiln/detail/runtime/recipe.hpp>
#include <kiln/detail/runtime/unsaved_programs.hpp>
#include <kiln/error.hpp>
#include <kiln/version.hpp>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

namespace kiln::detail {

inline std::atomic<std::uint64_t> source_builds{0};
inline std::atomic<std::uint64_t> disk_hits{0};

class compiler {
public:
    KILN_DETAIL_COLD compiler(cl_context context, const compute::device& device, const profile& facts,
                              const environment& settings)
        : context_(context), device_(device.id()), saves_later_(facts.compiles_at_launch), disk_(settings) {
        const compute::platform platform = device.platform();
        identity_ = join({"Kiln ", KILN_VERSION_STRING, "\n", platform.name(), "\n", platform.version(), "\n",
                          device.name(), "\n", device.version(), "\n", device.driver_version(), "\n"});
        if (settings.log && !disk_.folder().empty() && !disk_.is_usable()) {
            std::fprintf(stderr, "kiln: no disk cache, as %s is not a folder that only this user can write\n",
                         disk_.folder().c_str());
        }
    }

    cl_device_id device() const { return device_; }

    /// Everything that a binary depends on.
    KILN_DETAIL_COLD std::string key_of(const generated_program& generated) const {
        return join({identity_, generated.options, "\n", generated.text});
    }

    KILN_DETAIL_COLD compute::program load_or_build(const char* name, const generated_program& generated,
                                                    bool& is_from_disk) const {
        is_from_disk = false;
        if (generated.may_include_files) {
            // No key can cover those files. A driver's own cache may overlook them too, so it gets a text that is new.
            const auto now = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
            return build(name, join({generated.text, "\n// ", decimal(now), "\n"}), generated.options);
        }
        if (!disk_.is_usable()) return build(name, generated.text, generated.options);

        unsaved_program entry{{}, context_, disk_, key_of(generated)};
        unsaved_programs::instance().save_those_with(entry.key);
        entry.built = load(disk_.load(entry.key), generated.options);
        is_from_disk = entry.built.get() != nullptr;
        if (is_from_disk) return entry.built;

        entry.built = build(name, generated.text, generated.options);
        if (saves_later_) {
            unsaved_programs::instance().add(entry);
        } else {
            entry.save();
        }
        return entry.built;
    }

private:
    /// Null if there is no binary, or the driver refuses it.
    KILN_DETAIL_COLD compute::program load(const std::string& binary, const std::string& options) const {
        if (binary.empty()) return {};
        const std::size_t size = binary.size();
        const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
        cl_int status = CL_SUCCESS;
        compute::program loaded(clCreateProgramWithBinary(context_, 1, &device_, &size, &bytes, nullptr, &status),
                                false);
        if (status != CL_SUCCESS ||
            clBuildProgram(loaded.get(), 1, &device_, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
            return {};
        ++disk_hits;
        return loaded;
    }

    KILN_DETAIL_COLD compute::program build(const char* name, const std::string& text,
                                            const std::string& options) const {
        cl_int status = CL_SUCCESS;
        const char* characters = text.c_str();
        compute::program built(clCreateProgramWithSource(context_, 1, &characters, nullptr, &status), false);
        check(status, "creating a program");
        status = clBuildProgram(built.get(), 1, &device_, options.c_str(), nullptr, nullptr);
        ++source_builds;
        if (status == CL_SUCCESS) return built;
        const std::string log = log_of(built.get());
        throw build_error(name, log.empty() ? compute::opencl_error::to_string(status) : log, text);
    }

    KILN_DETAIL_COLD std::string log_of(cl_program built) const {
        std::size_t size = 0;
        clGetProgramBuildInfo(built, device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
        std::string log(size + 1, '\0');
        clGetProgramBuildInfo(built, device_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
        log.resize(std::strlen(log.c_str()));
        return log;
    }

    cl_context context_;
    cl_device_id device_;
    bool saves_later_;
    disk_cache disk_;
    std::string identity_;
};

}  // namespace kiln::detail
