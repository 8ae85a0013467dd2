#include <kiln/algorithm/sequence.hpp>
#include <kiln/build_ahead.hpp>
#include <kiln/cache.hpp>
#include <kiln/launch.hpp>
#include <kiln/vector.hpp>

#include "support/driver.hpp"
#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <iterator>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

using namespace support;
namespace detail = kiln::detail;
namespace fs = std::filesystem;

namespace {

std::string read_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const fs::path& path, const std::string& bytes) { std::ofstream(path, std::ios::binary) << bytes; }

std::vector<fs::path> files_in(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

/// Uses one program, and says where it came from.
std::string use_a_program(const compute::command_queue& queue) {
    const kiln::cache::counters before = kiln::cache::statistics();
    const guarded<int> data({0, 0, 0}, 0, queue);
    kiln::sequence(data.begin(), data.end(), 7, queue);
    BOOST_TEST(data.holds({7, 8, 9}));
    const kiln::cache::counters after = kiln::cache::statistics();
    return std::string(after.source_builds - before.source_builds, 'S') +
           std::string(after.disk_hits - before.disk_hits, 'D');
}

const std::string from_source = "S", from_disk = "D";

std::string use_in_new_context() { return use_a_program(private_context().queue); }

/// Khronos's loader cuts this variable off at its first colon when it reads it, and a child would see only one driver.
const std::string all_drivers = variable("OCL_ICD_FILENAMES");

/// Runs a case of the suite `child` in a process of its own.
pid_t start_child(const char* name) {
    const scoped_variable drivers("OCL_ICD_FILENAMES", all_drivers);
    std::string filter = std::string("--run_test=child/") + name;
    std::string silence = "--report_level=no";
    const std::vector<char*> words{boost::unit_test::framework::master_test_suite().argv[0], filter.data(),
                                   silence.data(), nullptr};
    pid_t child = 0;
    BOOST_REQUIRE(posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ) == 0);
    return child;
}

int status_of(pid_t child) {
    int status = -1;
    BOOST_REQUIRE(waitpid(child, &status, 0) == child);
    return status;
}

struct fixture {
    fixture() { fs::create_directory(root); }
    ~fixture() {
        std::error_code ignored;
        fs::remove_all(root, ignored);
    }

    fs::path root = fs::temp_directory_path() / ("kiln's $cache %s " + std::to_string(std::random_device{}()));
    fs::path folder = root / "not" / "yet there";
    scoped_variable on{"KILN_CACHE", "on"};
    scoped_variable chosen{"KILN_CACHE_DIR", folder.string()};
};

}  // namespace

BOOST_AUTO_TEST_SUITE(child, *boost::unit_test::disabled())

// These keep their context to the end, so what they save, they save at exit.
BOOST_AUTO_TEST_CASE(any) {
    const scoped_variable on("KILN_CACHE", "on");
    use_a_program(queue());
}

BOOST_AUTO_TEST_CASE(warm) {
    const scoped_variable on("KILN_CACHE", "on");
    BOOST_TEST(use_a_program(queue()) == from_disk);
}

BOOST_AUTO_TEST_CASE(killed_while_writing) {
    const scoped_variable on("KILN_CACHE", "on");
    with_driver_hook([](std::string_view function,
                        std::size_t /*bytes*/) { return function == "rename" ? raise(SIGKILL) : CL_SUCCESS; },
                     [] {
                         use_in_new_context();
                         detail::disk_cache(detail::device_settings({}).cache_dir, 1 << 20)
                             .store("in case another process was first", "a binary");
                     });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(disk_cache, fixture)

BOOST_AUTO_TEST_CASE(a_program_is_built_once_and_kept_private) {
    BOOST_TEST(use_in_new_context() == from_source);
    BOOST_TEST(use_in_new_context() == from_disk);
    BOOST_REQUIRE(files_in(folder).size() == 1U);
    BOOST_TEST((fs::status(folder).permissions() == fs::perms::owner_all));
    BOOST_TEST((fs::status(files_in(folder)[0]).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
}

BOOST_AUTO_TEST_CASE(a_live_context_shares_what_it_built) {
    const private_context first;
    BOOST_TEST(use_a_program(first.queue) == from_source);
    BOOST_TEST(use_in_new_context() == from_disk);
}

BOOST_AUTO_TEST_CASE(the_key_holds_all_that_a_binary_depends_on) {
    const private_context own;
    const compute::device device = own.queue.get_device();
    const std::string key = state_of(own.queue).builder.key_of({"the source", "the options", {}});
    for (const std::string& part :
         {std::string("the source"), std::string("the options"), std::string("Kiln " KILN_VERSION_STRING "\n"),
          device.platform().name(), device.platform().version(), device.name(), device.driver_version()}) {
        BOOST_TEST(key.find(part) != std::string::npos, part);
    }
}

BOOST_AUTO_TEST_CASE(no_byte_of_an_entry_can_change_unnoticed) {
    const detail::disk_cache cache(folder.string(), 1000);
    cache.store("key", "binary");
    BOOST_TEST(cache.load("key") == "binary");
    const fs::path path = files_in(folder).at(0);
    const std::string entry = read_file(path);
    for (std::size_t at = 0; at < entry.size(); ++at) {
        std::string flipped = entry;
        flipped[at] ^= 1;
        for (const std::string& damaged : {flipped, entry.substr(0, at), entry + '\0'}) {
            write_file(path, damaged);
            BOOST_TEST(cache.load("key") == "");
        }
    }
    fs::remove(path);
    cache.store("kez", "binary");
    fs::rename(files_in(folder).at(0), path);  // as if the two keys had one hash
    BOOST_TEST(cache.load("key") == "");
}

BOOST_AUTO_TEST_CASE(a_damaged_entry_is_rebuilt_and_never_reaches_the_driver) {
    use_in_new_context();
    const fs::path path = files_in(folder).at(0);
    for (const std::uintmax_t size : {fs::file_size(path) / 2, std::uintmax_t{100}}) {
        fs::resize_file(path, size);
        BOOST_TEST(driver_calls_during("clCreateProgramWithBinary",
                                       [] { BOOST_TEST(use_in_new_context() == from_source); }) == 0U);
    }
    BOOST_TEST(use_in_new_context() == from_disk);
}

BOOST_AUTO_TEST_CASE(a_binary_that_the_driver_refuses_is_rebuilt) {
    use_in_new_context();
    with_driver_hook(
        [](std::string_view function, std::size_t /*bytes*/) {
            return function == "clCreateProgramWithBinary" ? CL_INVALID_BINARY : CL_SUCCESS;
        },
        [] { BOOST_TEST(use_in_new_context() == from_source); });
}

BOOST_AUTO_TEST_CASE(what_others_can_write_is_not_used) {
    const detail::disk_cache cache(folder.string(), 1000);
    cache.store("key", "binary");
    const fs::path entry = files_in(folder).at(0);
    for (const fs::path& path : {folder, entry}) {
        for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write}) {
            fs::permissions(path, others, fs::perm_options::add);
            BOOST_TEST(cache.load("key") == "");
            if (path == folder) cache.store("another key", "binary");
            fs::permissions(path, others, fs::perm_options::remove);
        }
    }
    BOOST_TEST(files_in(folder).size() == 1U);
    BOOST_TEST(cache.load("key") == "binary");
    if (chown(folder.c_str(), geteuid() + 1, getegid()) == 0) BOOST_TEST(cache.load("key") == "");  // only root can
}

BOOST_AUTO_TEST_CASE(links_and_pipes_are_not_entries) {
    const detail::disk_cache cache(folder.string(), 1000);
    cache.store("key", "binary");
    const fs::path entry = files_in(folder).at(0);
    fs::rename(entry, root / "elsewhere");
    fs::create_symlink(root / "elsewhere", entry);
    BOOST_TEST(cache.load("key") == "");
    fs::remove(entry);
    BOOST_REQUIRE(mkfifo(entry.c_str(), S_IRWXU) == 0);
    BOOST_TEST(cache.load("key") == "");
    cache.store("key", "another binary");
    BOOST_TEST(cache.load("key") == "another binary");
}

BOOST_AUTO_TEST_CASE(a_write_that_fails_leaves_nothing) {
    with_driver_hook(
        [](std::string_view function, std::size_t /*bytes*/) { return function == "rename" ? -1 : CL_SUCCESS; },
        [] { BOOST_TEST(use_in_new_context() == from_source); });
    BOOST_TEST(fs::is_empty(folder));

    rlimit usual{};  // a full disk
    BOOST_REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    const rlimit full{50, usual.rlim_max};
    BOOST_REQUIRE(setrlimit(RLIMIT_FSIZE, &full) == 0);
    detail::disk_cache(folder.string(), 1000).store("key", std::string(100, 'x'));
    BOOST_REQUIRE(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    BOOST_TEST(fs::is_empty(folder));
}

BOOST_AUTO_TEST_CASE(the_least_recently_used_goes_first_and_only_kilns_own) {
    const detail::disk_cache cache(folder.string(), 3500);
    const std::string binary(1000, 'x');
    const auto let_time_pass = [&] {
        for (const fs::path& path : files_in(folder))
            fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
    };
    BOOST_REQUIRE(cache.is_usable());
    for (const char* name : {"notes.kiln", "1.kiln.txt", "12", "1.kiln.2"}) write_file(folder / name, binary);
    for (const char* key : {"a", "b", "c"}) {
        let_time_pass();
        cache.store(key, binary);
    }
    BOOST_TEST(!fs::exists(folder / "1.kiln.2"));  // a draft that a killed process left
    let_time_pass();
    BOOST_TEST(cache.load("a") == binary);
    cache.store("d", binary);
    cache.store("too large", std::string(4000, 'x'));
    BOOST_TEST(cache.load("b") == "");
    for (const char* key : {"a", "c", "d"}) BOOST_TEST(cache.load(key) == binary);
    BOOST_TEST(files_in(folder).size() == 6U);
}

BOOST_AUTO_TEST_CASE(the_variables_choose_the_folder) {
    const auto chosen_folder = [] { return detail::device_settings({}).cache_dir; };
    queue();  // the driver has chosen its own cache by now
    BOOST_TEST(chosen_folder() == folder.string());
    const scoped_variable unchosen("KILN_CACHE_DIR", "");
    const scoped_variable xdg("XDG_CACHE_HOME", root.string());
    BOOST_TEST(chosen_folder() == (root / "kiln").string());
    const scoped_variable relative_xdg("XDG_CACHE_HOME", "cache");
    write_file(root / "home", "a file");
    const scoped_variable home("HOME", (root / "home").string());
    BOOST_TEST(chosen_folder().rfind((root / "home").string(), 0) == 0U);
    BOOST_TEST(use_in_new_context() == from_source);
    const scoped_variable no_home("HOME", "");
    BOOST_TEST(chosen_folder() == "");
}

BOOST_AUTO_TEST_CASE(it_can_be_turned_off_or_down) {
    {
        const scoped_variable off("KILN_CACHE", "off");
        use_in_new_context();
        BOOST_TEST(!fs::exists(folder));
    }
    const scoped_variable tiny("KILN_CACHE_LIMIT", "100");
    use_in_new_context();
    BOOST_TEST(fs::is_empty(folder));
    const scoped_variable misspelt("KILN_CACHE", "of");
    BOOST_CHECK_THROW(private_context(), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_shipped_cache_is_read_and_never_written) {
    BOOST_TEST(use_in_new_context() == from_source);
    const fs::path shipped = root / "shipped";
    fs::rename(folder, shipped);
    const fs::path entry = files_in(shipped).at(0);
    const std::string bytes = read_file(entry);
    const auto written = fs::last_write_time(entry);
    const scoped_variable named("KILN_SHIPPED_CACHE_DIR", shipped.string());

    // The group may write what it has installed.
    fs::permissions(shipped, fs::perms::group_write, fs::perm_options::add);
    BOOST_TEST(use_in_new_context() == from_disk);
    BOOST_TEST(!fs::exists(folder));
    BOOST_TEST((fs::last_write_time(entry) == written));
    {
        const scoped_variable unusable("KILN_CACHE_DIR", entry.string());
        BOOST_TEST(use_in_new_context() == from_disk);
        const scoped_variable off("KILN_CACHE", "off");
        BOOST_TEST(use_in_new_context() == from_source);
    }

    // What it lacks goes to the user's own cache.
    write_file(entry, bytes.substr(0, bytes.size() - 1));
    BOOST_TEST(use_in_new_context() == from_source);
    BOOST_TEST(use_in_new_context() == from_disk);
    BOOST_TEST(files_in(shipped).size() == 1U);
    BOOST_TEST(fs::file_size(entry) == bytes.size() - 1);
}

BOOST_AUTO_TEST_CASE(a_shipped_cache_that_everybody_can_write_is_not_used) {
    detail::disk_cache(folder.string(), 1000).store("key", "binary");
    for (const fs::path& path : {folder, files_in(folder).at(0)}) {
        BOOST_TEST(detail::disk_cache::load_shipped(folder.string(), "key") == "binary");
        fs::permissions(path, fs::perms::others_write, fs::perm_options::add);
        BOOST_TEST(detail::disk_cache::load_shipped(folder.string(), "key").empty());
        fs::permissions(path, fs::perms::others_write, fs::perm_options::remove);
    }
}

BOOST_AUTO_TEST_CASE(programs_are_built_ahead_side_by_side) {
    const private_context own;
    // Each function waits for the other to start.
    std::promise<void> first_has_started, second_has_started;
    const auto meet = [](std::promise<void>& self, std::promise<void>& other) {
        self.set_value();
        if (other.get_future().wait_for(std::chrono::minutes(5)) != std::future_status::ready)
            throw std::runtime_error("the functions do not run side by side");
    };
    const auto number = [](auto first_value, compute::command_queue& queue) {
        kiln::vector<decltype(first_value)> sample(3, queue);
        kiln::sequence(sample.begin(), sample.end(), first_value, queue);
    };
    kiln::cache::build_ahead(
        own.queue, [&](auto& queue) { meet(first_has_started, second_has_started), number(7, queue); },
        [&](auto& queue) { meet(second_has_started, first_has_started), number(7.F, queue); })
        .get();
    BOOST_TEST(files_in(folder).size() == 2U);
    BOOST_TEST(use_a_program(own.queue).empty());
}

BOOST_AUTO_TEST_CASE(building_ahead_reports_a_failure_after_the_rest_has_run) {
    const private_context own;
    bool has_run = false;
    std::future<void> ready = kiln::cache::build_ahead(
        own.queue, [](auto& /*queue*/) { throw std::domain_error("a failure"); },
        [&](auto& queue) { has_run = queue != own.queue && queue.get_context() == own.queue.get_context(); });
    BOOST_CHECK_THROW(ready.get(), std::domain_error);
    BOOST_TEST(has_run);
    BOOST_CHECK_THROW(kiln::cache::build_ahead(compute::command_queue()).get(), kiln::invalid_argument);
}

BOOST_AUTO_TEST_CASE(an_included_file_is_never_stale) {
    // Not in `root`, whose name is more than a driver need put up with.
    const fs::path header = fs::temp_directory_path() / ("kiln_" + std::to_string(std::random_device{}()) + ".h");
    for (const int value : {1, 2}) {
        write_file(header, "#define VALUE " + std::to_string(value) + "\n");
        const private_context own;
        const guarded<int> data({0}, 0, own.queue);
        kiln::launch({"store(x, i, VALUE);", "#include \"" + header.string() + "\""}, 1,
                     {{"x", data.begin(), data.end()}}, own.queue);
        BOOST_TEST(data.holds({value}));
    }
    fs::remove(header);
}

BOOST_AUTO_TEST_CASE(an_include_is_noticed_however_it_is_spelt) {
    for (const std::string_view text : {"#  inc\\\nlude <a>", "%:/**/include <a>", "#import <a>", "#define A 1"}) {
        detail::source code;
        code.declare({text});
        BOOST_TEST(code.may_include_files() == (text != "#define A 1"), text);
    }
}

BOOST_AUTO_TEST_CASE(sixteen_processes_start_cold_and_some_are_killed) {
    use_in_new_context();  // fills the driver's own cache, if it has one
    fs::remove_all(root);
    std::vector<pid_t> children;
    for (int rank = 0; rank < 16; ++rank)
        children.push_back(start_child(rank % 4 == 0 ? "killed_while_writing" : "any"));
    for (std::size_t rank = 0; rank < 16; ++rank) {
        const int status = status_of(children[rank]);
        BOOST_TEST((rank % 4 == 0 ? WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL : status == 0),
                   "rank " << rank << ": " << status);
    }
    BOOST_TEST(status_of(start_child("warm")) == 0);
}

BOOST_AUTO_TEST_SUITE_END()
