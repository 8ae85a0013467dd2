// A folder of files that only this user can write, and the reading of one that is shipped with an application.
//
// Nothing here reports a failure: a folder that cannot be used holds no files, and forgets what is written to it.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/text.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace kiln::detail {

/// Returns nothing if the file cannot be read, or is longer than `most_bytes`.
KILN_DETAIL_COLD inline std::string read_whole_file(const std::filesystem::path& file, std::size_t most_bytes) {
    std::error_code failure;
    const std::uintmax_t size = file_size(file, failure);
    std::FILE* const stream = failure || size > most_bytes ? nullptr : std::fopen(file.string().c_str(), "rb");
    if (stream == nullptr) return {};
    std::string bytes(static_cast<std::size_t>(size), '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream));
    std::fclose(stream);
    return bytes;
}

/// Whoever installed the application owns its files, so any owner will do. But not everybody may write them.
KILN_DETAIL_COLD inline bool may_be_shipped(const std::filesystem::path& path) {
    std::error_code failure;
    [[maybe_unused]] const std::filesystem::perms rights = status(path, failure).permissions();
#ifdef _WIN32
    return !failure;
#else
    return !failure && (rights & std::filesystem::perms::others_write) == std::filesystem::perms::none;
#endif
}

class private_folder {
public:
    /// Creates the folder, and its parents, if need be.
    KILN_DETAIL_COLD explicit private_folder(const std::string& path) : path_(path) {
        if (std::filesystem::create_directories(path_, ignored_)) restrict(path_, std::filesystem::perms::owner_all);
        is_usable_ = std::filesystem::is_directory(path_, ignored_) && is_private(path_);
    }

    bool is_usable() const { return is_usable_; }

    KILN_DETAIL_COLD bool has(const std::string& name) const {
        const std::filesystem::path file = path_ / name;
        return is_usable_ && is_regular_file(symlink_status(file, ignored_)) && is_private(file);
    }

    /// Marks the file as just used. One that is longer than `most_bytes` reads as empty.
    KILN_DETAIL_COLD std::string read(const std::string& name, std::size_t most_bytes) const {
        if (!has(name)) return {};
        const std::filesystem::path file = path_ / name;
        last_write_time(file, std::filesystem::file_time_type::clock::now(), ignored_);
        return read_whole_file(file, most_bytes);
    }

    /// Writes `draft` and renames it, so a reader finds the old file or the whole of the new.
    KILN_DETAIL_COLD void write(const std::string& name, const std::string& draft, const std::string& bytes) const {
        const std::filesystem::path file = path_ / draft;
        std::FILE* const stream =
            is_usable_ && may_write(bytes.size()) ? std::fopen(file.string().c_str(), "wb") : nullptr;
        if (stream == nullptr) return;
        restrict(file, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
        const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
        if (std::fclose(stream) == 0 && is_written) rename(file, path_ / name, ignored_);
        remove(draft);
    }

    KILN_DETAIL_COLD void remove(const std::string& name) const {
        if (is_usable_) std::filesystem::remove(path_ / name, ignored_);
    }

    /// Calls visit(name, bytes, time of last use) for each file.
    KILN_DETAIL_COLD void for_each_file(function_ref<void(const std::string&, std::size_t, std::int64_t)> visit) const {
        if (!is_usable_) return;
        for (std::filesystem::directory_iterator file(path_, ignored_), end; file != end; file.increment(ignored_)) {
            const std::int64_t time = last_write_time(file->path(), ignored_).time_since_epoch().count();
            const auto bytes = static_cast<std::size_t>(file_size(file->path(), ignored_));
            if (!ignored_) visit(file->path().filename().string(), bytes, time);
        }
    }

private:
    void restrict(const std::filesystem::path& path, std::filesystem::perms rights) const {
        permissions(path, rights, ignored_);
    }

    /// The standard library does not tell a file's owner. On Windows, what is created inherits its access rights, and
    /// those of LOCALAPPDATA are private.
    static bool is_private([[maybe_unused]] const std::filesystem::path& path) {
#ifdef _WIN32
        return true;
#else
        struct ::stat status {};
        return ::stat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid() &&
               (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
#endif
    }

    /// A process that writes past its limit on the size of files is killed.
    static bool may_write([[maybe_unused]] std::size_t bytes) {
#ifdef _WIN32
        return true;
#else
        ::rlimit limit{};
        return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
#endif
    }

    std::filesystem::path path_;
    mutable std::error_code ignored_;
    bool is_usable_;
};

}  // namespace kiln::detail
