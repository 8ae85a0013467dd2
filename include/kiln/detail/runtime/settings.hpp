// What the runtime obeys: each of the user's options, or else its environment variable. An empty variable counts as
// unset, and one that makes no sense is an error.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>
#include <kiln/options.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace kiln::detail {

inline constexpr std::size_t no_limit = SIZE_MAX;

KILN_DETAIL_COLD inline std::string_view variable(const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

[[noreturn]] KILN_DETAIL_COLD inline void reject_variable(const char* name, const char* cure) {
    throw invalid_argument(
        join({"kiln: ", name, " is '", variable(name), "'. Set it to ", cure, ", or leave it unset"}));
}

/// Returns whether the text is just the digits of a number that fits.
KILN_DETAIL_COLD inline bool parse_number(std::string_view text, std::size_t& number) {
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return failure == std::errc{} && end == text.data() + text.size();
}

KILN_DETAIL_COLD inline std::size_t bytes_in_variable(const char* name, std::size_t if_unset) {
    std::size_t bytes = if_unset;
    if (!variable(name).empty() && !parse_number(variable(name), bytes))
        reject_variable(name, "a number of bytes, in digits");
    return bytes;
}

/// Returns the number of the word that a variable holds, counted from 1, or 0 if it is unset.
KILN_DETAIL_COLD inline int word_in_variable(const char* name, text_parts words, const char* cure) {
    if (variable(name).empty()) return 0;
    int number = 1;
    for (const std::string_view word : words) {
        if (variable(name) == word) return number;
        ++number;
    }
    reject_variable(name, cure);
}

KILN_DETAIL_COLD inline place forced_place(const options& chosen) {
    if (chosen.place) return *chosen.place;
    return static_cast<place>(word_in_variable("KILN_PLACE", {"host", "device"}, "'host' or 'device'"));
}

/// Sends messages to the user's callback, or else to stderr.
class logger {
public:
    KILN_DETAIL_COLD explicit logger(const options& chosen)
        : callback_(chosen.log),
          is_verbose_(chosen.verbose.value_or(callback_ != nullptr ||
                                              (!variable("KILN_LOG").empty() && variable("KILN_LOG") != "0"))) {}

    bool is_verbose() const { return is_verbose_; }

    KILN_DETAIL_COLD void info(text_parts parts) const {
        if (is_verbose_) send(log_level::info, join(parts));
    }

    KILN_DETAIL_COLD void warn(text_parts parts) const { send(log_level::warning, join(parts)); }

private:
    KILN_DETAIL_COLD void send(log_level level, const std::string& message) const {
        if (callback_) return callback_(level, message);
        std::fprintf(stderr, "kiln: %s\n", message.c_str());
    }

    decltype(options::log) callback_;
    bool is_verbose_;
};

/// Returns Kiln's folder in the user's cache folder, or nothing if the user has none.
KILN_DETAIL_COLD inline std::string default_cache_dir() {
#ifdef _WIN32
    return variable("LOCALAPPDATA").empty() ? "" : join({variable("LOCALAPPDATA"), "/kiln"});
#else
    if (variable("XDG_CACHE_HOME").substr(0, 1) == "/") return join({variable("XDG_CACHE_HOME"), "/kiln"});
    if (variable("HOME").empty()) return {};
#ifdef __APPLE__
    return join({variable("HOME"), "/Library/Caches/kiln"});
#else
    return join({variable("HOME"), "/.cache/kiln"});
#endif
#endif
}

/// Returns nothing if the user has no configuration folder.
KILN_DETAIL_COLD inline std::string default_tuning_file() {
    constexpr std::string_view name = "/kiln/tuning.txt";
    if (variable("XDG_CONFIG_HOME").substr(0, 1) == "/") return join({variable("XDG_CONFIG_HOME"), name});
    if (!variable("HOME").empty()) return join({variable("HOME"), "/.config", name});
    return variable("APPDATA").empty() ? "" : join({variable("APPDATA"), name});
}

/// The settings that concern a device. An empty path turns its feature off.
struct device_settings {
    KILN_DETAIL_COLD explicit device_settings(const options& chosen)
        : log(chosen),
          portable(chosen.portable ? *chosen.portable
                                   : word_in_variable("KILN_PROFILE", {"portable"}, "'portable'") != 0),
          checks(chosen.check ? *chosen.check : word_in_variable("KILN_CHECK", {"1", "0"}, "1 or 0") == 1),
          cache_limit(chosen.cache_limit ? *chosen.cache_limit
                                         : bytes_in_variable("KILN_CACHE_LIMIT", std::size_t{256} << 20)),
          memory_limit(chosen.memory_limit ? *chosen.memory_limit : bytes_in_variable("KILN_MEMORY_LIMIT", no_limit)),
          cache_dir(either(chosen.cache_dir, "KILN_CACHE_DIR")),
          shipped_cache_dir(either(chosen.shipped_cache_dir, "KILN_SHIPPED_CACHE_DIR")),
          dump_dir(either(chosen.dump_dir, "KILN_DUMP_DIR")),
          tuning_file(either(chosen.tuning_file, "KILN_TUNING")),
          is_tuning_file_named(chosen.tuning_file || !tuning_file.empty()) {
        if (cache_dir.empty()) cache_dir = default_cache_dir();
        if (!(chosen.cache ? *chosen.cache : word_in_variable("KILN_CACHE", {"on", "off"}, "'on' or 'off'") != 2)) {
            cache_dir.clear();
            shipped_cache_dir.clear();
        }
        if (!is_tuning_file_named) tuning_file = default_tuning_file();
        if (!chosen.tuning_file && tuning_file == "off") tuning_file.clear();
    }

    logger log;
    bool portable, checks;
    std::size_t cache_limit, memory_limit;
    std::string cache_dir, shipped_cache_dir, dump_dir, tuning_file;
    bool is_tuning_file_named;  // The default file need not exist, but one that was named must.

private:
    KILN_DETAIL_COLD static std::string either(const std::optional<std::string>& option, const char* name) {
        return join({option ? *option : variable(name)});
    }
};

}  // namespace kiln::detail
