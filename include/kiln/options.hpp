/// \file
/// Kiln's settings, which set_options.hpp puts in force.
#pragma once

#include <kiln/place.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

/// How much a message matters.
enum class log_level {
    info,     ///< what a call chose, and how long a build took
    warning,  ///< something that Kiln had to ignore or do without, such as a damaged line of the tuning file
};

/// Sets in code what the environment variables can, and where Kiln's messages go. A member that is left unset falls
/// back on its variable, and then on Kiln's default.
///
///     kiln::options options;
///     options.memory_limit = 1 << 30;
///     kiln::set_options(options);
///     assert(kiln::get_options().memory_limit == 1U << 30);
///     kiln::set_options({});
///     assert(!kiln::get_options().memory_limit);
struct options {
    std::optional<bool> cache;                ///< KILN_CACHE: whether programs are kept on disk
    std::optional<std::string> cache_dir;     ///< KILN_CACHE_DIR
    std::optional<std::size_t> cache_limit;   ///< KILN_CACHE_LIMIT, in bytes
    std::optional<std::size_t> memory_limit;  ///< KILN_MEMORY_LIMIT, in bytes
    std::optional<kiln::place> place;         ///< KILN_PLACE: where calls on host ranges run
    std::optional<bool> portable;             ///< KILN_PROFILE=portable
    std::optional<std::string> tuning_file;   ///< KILN_TUNING; an empty path turns the file off
    std::optional<std::string> dump_dir;      ///< KILN_DUMP_DIR; an empty path turns dumping off
    /// The queue of calls that name none, instead of the one that the BOOST_COMPUTE_DEFAULT_ variables choose.
    std::optional<boost::compute::command_queue> default_queue;

    /// KILN_LOG: whether messages of the level `info` are given. They are by default if `log` is set.
    std::optional<bool> verbose;
    /// Gets each message, without a line end, instead of stderr. Any thread that calls Kiln may call it. It must not
    /// throw, or call Kiln.
    std::function<void(log_level, std::string_view)> log;

    /// KILN_CHECK: whether each call waits for the device and throws its faults at once, an index out of range
    /// included.
    std::optional<bool> check;

    /// KILN_SHIPPED_CACHE_DIR: a filled cache that comes with the application. It is searched first, and never written.
    std::optional<std::string> shipped_cache_dir;
};

}  // namespace kiln
