// Finds and reads the user's tuning file. Whatever is wrong with it costs a warning, and never the call.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/device/profile.hpp>
#include <kiln/detail/environment.hpp>
#include <kiln/detail/tuning/entries.hpp>
#include <kiln/detail/tuning/tuning.hpp>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <functional>
#include <string>

namespace kiln::detail {

/// Empty if KILN_TUNING is off, or the user has no configuration folder.
KILN_DETAIL_COLD inline std::string tuning_path() {
    const std::string named = variable("KILN_TUNING");
    if (!named.empty()) return named == "off" ? "" : named;
    std::string folder = variable("XDG_CONFIG_HOME");
    if (folder[0] != '/') folder = variable("HOME").empty() ? variable("APPDATA") : variable("HOME") + "/.config";
    return folder.empty() ? "" : folder + "/kiln/tuning.txt";
}

/// Returns 0, or the errno of what went wrong.
KILN_DETAIL_COLD inline int read_small_file(const std::string& path, std::string& text) {
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    std::FILE* const file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) return errno;
    std::array<char, 4096> block{};
    while (text.size() <= most_bytes && std::feof(file) == 0 && std::ferror(file) == 0) {
        text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
    }
    const int failure = std::ferror(file) != 0 ? errno : text.size() > most_bytes ? EFBIG : 0;
    std::fclose(file);
    return failure;
}

/// Returns the complaints. The default file need not exist.
KILN_DETAIL_COLD inline std::string apply_tuning_file(tuning& tuned, const profile& device) {
    const std::string path = tuning_path();
    if (path.empty()) return {};
    std::string text;
    const int failure = read_small_file(path, text);
    if (failure == 0) return apply_entries(tuned, device, text, path);
    if (variable("KILN_TUNING").empty() && (failure == ENOENT || failure == ENOTDIR)) return {};
    return join({"kiln: cannot read the tuning file ", path, ": ", std::strerror(failure), "\n"});
}

/// Kiln's constants for the device, and over them the user's. Each context reads the file, but only one complains.
KILN_DETAIL_COLD inline tuning load_tuning(const profile& device) {
    static std::atomic<std::size_t> last_reported{0};
    tuning result = tuning_for(device);
    const std::string faults = apply_tuning_file(result, device);
    const std::size_t hash = std::hash<std::string>{}(faults);
    if (last_reported.exchange(hash) != hash) std::fputs(faults.c_str(), stderr);
    return result;
}

}  // namespace kiln::detail
