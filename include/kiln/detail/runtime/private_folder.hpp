// A folder of files that only this user can write. This is all that Kiln asks of the operating system.
//
// Nothing here reports a failure: a folder that cannot be used holds no files, and forgets what is written to it.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/detail/environment.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

#if defined(_WIN32) || defined(KILN_DETAIL_NO_POSIX)

#include <filesystem>
#include <fstream>
#include <iterator>

namespace kiln::detail {

/// Empty if the user has none.
inline std::string user_cache_folder() { return variable("LOCALAPPDATA"); }

/// Access rights are not examined here. What is created inherits them, and those of LOCALAPPDATA are private.
class private_folder {
public:
    explicit private_folder(const std::string& path) : path_(path) {
        std::filesystem::create_directories(path_, ignored_);
    }

    bool is_usable() const { return std::filesystem::is_directory(path_, ignored_); }

    std::string read(const char* name, std::size_t most_bytes) const {
        if (std::filesystem::file_size(path_ / name, ignored_) > most_bytes) return {};
        std::filesystem::last_write_time(path_ / name, std::filesystem::file_time_type::clock::now(), ignored_);
        std::ifstream file(path_ / name, std::ios::binary);
        return {std::istreambuf_iterator<char>(file), {}};
    }

    void write(const char* name, const char* draft, const std::string& bytes) const {
        std::ofstream file(path_ / draft, std::ios::binary);
        file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        file.close();
        if (file) std::filesystem::rename(path_ / draft, path_ / name, ignored_);
        remove(draft);
    }

    void remove(const char* name) const { std::filesystem::remove(path_ / name, ignored_); }

    template <class Visit>
    void for_each_file(const Visit& visit) const {
        for (std::filesystem::directory_iterator file(path_, ignored_), end; file != end; file.increment(ignored_)) {
            std::error_code failure;
            const auto bytes = static_cast<std::size_t>(file->file_size(failure));
            const std::int64_t time = file->last_write_time(ignored_).time_since_epoch().count();
            const auto name = file->path().filename().u8string();
            if (!failure) visit(reinterpret_cast<const char*>(name.c_str()), bytes, time);
        }
    }

private:
    std::filesystem::path path_;
    mutable std::error_code ignored_;
};

}  // namespace kiln::detail

#else

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kiln::detail {

/// Empty if the user has none.
KILN_DETAIL_COLD inline std::string user_cache_folder() {
    if (*value_of_variable("XDG_CACHE_HOME") == '/') return variable("XDG_CACHE_HOME");
    if (variable_is("HOME", "")) return {};
#ifdef __APPLE__
    return join({value_of_variable("HOME"), "/Library/Caches"});
#else
    return join({value_of_variable("HOME"), "/.cache"});
#endif
}

/// Works through a descriptor, so the folder that was found private is the one that is used.
class private_folder {
public:
    /// Creates it, and its parents, if need be.
    KILN_DETAIL_COLD explicit private_folder(std::string path) : folder_(create_and_open(path)) {}

    bool is_usable() const { return folder_.is_private(); }

    /// Marks the file as just used. One that is longer than `most_bytes` reads as empty.
    KILN_DETAIL_COLD std::string read(const char* name, std::size_t most_bytes) const {
        const open_file file(open_inside(name, O_RDONLY | O_NONBLOCK));  // a pipe must not hang the call
        const auto size = static_cast<std::size_t>(file.status.st_size);
        if (!file.is_private() || !S_ISREG(file.status.st_mode) || size > most_bytes) return {};
        ::futimens(file.number, nullptr);
        std::string bytes(size, '\0');
        if (::read(file.number, bytes.data(), size) != file.status.st_size) bytes.clear();
        return bytes;
    }

    /// Writes `draft` and renames it, so a reader finds the old file or the whole of the new.
    KILN_DETAIL_COLD void write(const char* name, const char* draft, const std::string& bytes) const {
        const open_file file(open_inside(draft, O_WRONLY | O_CREAT | O_EXCL));
        if (file.number < 0) return;
        const bool is_whole = ::write(file.number, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
        if (!is_whole || ::renameat(folder_.number, draft, folder_.number, name) != 0) remove(draft);
    }

    void remove(const char* name) const {
        if (is_usable()) ::unlinkat(folder_.number, name, 0);
    }

    /// Calls visit(name, bytes, time of last use).
    template <class Visit>
    void for_each_file(const Visit& visit) const {
        const listing files{::fdopendir(open_inside(".", O_RDONLY))};
        while (const ::dirent* const file = files.stream == nullptr ? nullptr : ::readdir(files.stream)) {
            struct ::stat status {};
            if (::fstatat(folder_.number, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
#ifdef __APPLE__
            const ::timespec time = status.st_mtimespec;
#else
            const ::timespec time = status.st_mtim;
#endif
            visit(file->d_name, static_cast<std::size_t>(status.st_size),
                  std::int64_t{time.tv_sec} * 1000000 + time.tv_nsec / 1000);
        }
    }

private:
    struct open_file {
        explicit open_file(int opened) : number(opened), is_known(::fstat(number, &status) == 0) {}
        open_file(const open_file&) = delete;
        open_file& operator=(const open_file&) = delete;
        ~open_file() {
            if (number >= 0) ::close(number);
        }

        bool is_private() const {
            return is_known && status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
        }

        int number;
        struct ::stat status {};
        bool is_known;
    };

    struct listing {
        ~listing() {
            if (stream != nullptr) ::closedir(stream);
        }
        ::DIR* stream;
    };

    static int create_and_open(std::string& path) {
        for (char& letter : path) {
            if (letter != '/') continue;
            letter = '\0';
            ::mkdir(path.c_str(), S_IRWXU);
            letter = '/';
        }
        ::mkdir(path.c_str(), S_IRWXU);
        return ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }

    int open_inside(const char* name, int flags) const {
        return is_usable() ? ::openat(folder_.number, name, flags | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR) : -1;
    }

    open_file folder_;
};

}  // namespace kiln::detail

#endif
