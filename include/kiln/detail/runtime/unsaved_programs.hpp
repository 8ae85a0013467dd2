// Takes a built program's binary to the disk cache, at once or later.
//
// Later is for a driver that compiles at launch. Asked for a binary, it first compiles a general form of every kernel,
// which would double a cold call. And only after the launches does the binary hold the forms that they need. So its
// programs wait here until their context is released, another context wants them, or the process exits.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/disk_cache.hpp>

#include <cstddef>
#include <list>
#include <mutex>
#include <new>
#include <string>
#include <vector>

namespace kiln::detail {

/// Of a program that is built for one device. Empty if the driver gives none.
KILN_DETAIL_COLD inline std::string binary_of(cl_program built) {
    std::size_t list_bytes = 0;
    clGetProgramInfo(built, CL_PROGRAM_DEVICES, 0, nullptr, &list_bytes);
    std::vector<std::size_t> sizes(list_bytes / sizeof(cl_device_id));
    if (clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t), sizes.data(), nullptr) !=
        CL_SUCCESS) {
        return {};
    }
    std::string binary;
    std::vector<char*> places(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (sizes[i] == 0) continue;
        if (!binary.empty()) return {};  // it does not say which is whose
        binary.resize(sizes[i]);
        places[i] = binary.data();
    }
    if (clGetProgramInfo(built, CL_PROGRAM_BINARIES, places.size() * sizeof(char*), places.data(), nullptr) !=
        CL_SUCCESS) {
        binary.clear();
    }
    return binary;
}

struct unsaved_program {
    compute::program built;
    cl_context context;
    disk_cache disk;
    std::string key;

    KILN_DETAIL_COLD void save() const noexcept try {
        disk.store(key, binary_of(built.get()));
    } catch (const std::bad_alloc&) {
        // The next process builds it again.
    }
};

class unsaved_programs {
public:
    static unsaved_programs& instance() {
        static auto* const programs = new unsaved_programs;  // never destroyed: it holds OpenCL objects
        return *programs;
    }

    KILN_DETAIL_COLD void add(const unsaved_program& program) {
        const std::lock_guard<std::mutex> lock(mutex_);
        waiting_.push_back(program);
    }

    void save_all() { save_matching(nullptr, nullptr); }
    void save_those_of(cl_context context) { save_matching(context, nullptr); }
    void save_those_with(const std::string& key) { save_matching(nullptr, &key); }

private:
    /// Null matches anything.
    KILN_DETAIL_COLD void save_matching(cl_context context, const std::string* key) {
        std::list<unsaved_program> due;
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            for (auto next = waiting_.begin(); next != waiting_.end();) {
                const auto each = next++;
                if ((context == nullptr || each->context == context) && (key == nullptr || each->key == *key))
                    due.splice(due.end(), waiting_, each);
            }
        }
        for (const unsaved_program& each : due) each.save();
    }

    std::mutex mutex_;
    std::list<unsaved_program> waiting_;
};

}  // namespace kiln::detail
