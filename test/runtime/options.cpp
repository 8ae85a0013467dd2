// Each member of kiln::options. Setting them drops the kernels of every context, so this suite is best run by itself.
#include <kiln/kiln.hpp>

#include "support/driver.hpp"
#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using namespace support;
namespace fs = std::filesystem;

namespace {

struct fixture {
    fixture() {
        fs::create_directory(folder);
        chosen.log = [this](kiln::log_level level, std::string_view message) {
            (level == kiln::log_level::info ? infos : warnings).append(message).append("\n");
        };
    }

    ~fixture() {
        kiln::set_options({});
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }

    /// Uses one program with the chosen options, and lets go of it.
    void run() const {
        kiln::set_options(chosen);
        const private_context own;
        state_of(own.queue).profile.breaks_optimised_code = false;  // driver_limits tests the warning of that.
        const guarded<int> data({0, 0, 0}, 0, own.queue);
        kiln::sequence(data.begin(), data.end(), 7, own.queue);
        BOOST_TEST(data.holds({7, 8, 9}));
    }

    static std::ptrdiff_t files_in(const fs::path& path) {
        return fs::exists(path) ? std::distance(fs::directory_iterator(path), {}) : 0;
    }

    static bool has(const std::string& text, const char* words) { return text.find(words) != std::string::npos; }

    fs::path folder = fs::temp_directory_path() / ("kiln_options_" + std::to_string(getpid()));
    kiln::options chosen;
    std::string infos, warnings;
};

/// Returns 0 where that cannot be known.
std::ptrdiff_t heap_in_use() {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
    return static_cast<std::ptrdiff_t>(mallinfo2().uordblks);
#else
    return 0;
#endif
}

boost::test_tools::assertion_result can_measure_heap(boost::unit_test::test_unit_id /*test*/) {
    const std::ptrdiff_t before = heap_in_use();
    const std::vector<char> block(50000);
    return heap_in_use() - before >= 50000 && target_of(queue()).device.compiles_at_launch;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(options, fixture)

BOOST_AUTO_TEST_CASE(the_log_gets_messages_by_their_level) {
    chosen.dump_dir = folder.string();
    run();
    BOOST_TEST(has(infos, "built sequence"), infos);
    BOOST_TEST(warnings == "");
    BOOST_TEST(files_in(folder) == 1);

    infos.clear();
    chosen.verbose = false;
    chosen.dump_dir = (folder / "missing").string();
    run();
    BOOST_TEST(infos == "");
    BOOST_TEST(has(warnings, "cannot write to"), warnings);
}

BOOST_AUTO_TEST_CASE(the_disk_cache) {
    chosen.cache_dir = (folder / "cache").string();
    chosen.cache = false;
    run();
    BOOST_TEST(files_in(*chosen.cache_dir) == 0);
    chosen.cache = true;
    chosen.cache_limit = 1;
    run();
    BOOST_TEST(files_in(*chosen.cache_dir) == 0);

    chosen.cache_limit.reset();
    BOOST_CHECK_THROW(with_driver_hook(
                          [](std::string_view function, std::size_t /*bytes*/) {
                              return function == "clCreateKernel" ? CL_INVALID_KERNEL : CL_SUCCESS;
                          },
                          [&] { run(); }),
                      kiln::build_error);
    BOOST_TEST(files_in(*chosen.cache_dir) == 0);
    run();
    BOOST_TEST(files_in(*chosen.cache_dir) == 1);
    run();
    BOOST_TEST(has(infos, "loaded sequence"), infos);

    infos.clear();
    chosen.shipped_cache_dir = std::exchange(chosen.cache_dir, (folder / "another").string());
    run();
    BOOST_TEST(has(infos, "loaded sequence"), infos);
    BOOST_TEST(warnings == "");
    chosen.shipped_cache_dir = (folder / "missing").string();
    run();
    BOOST_TEST(has(warnings, "the shipped cache"), warnings);
    BOOST_TEST(!fs::exists(*chosen.shipped_cache_dir));
}

BOOST_AUTO_TEST_CASE(an_option_goes_before_its_variable) {
    const scoped_variable limit("KILN_MEMORY_LIMIT", "5000"), profile("KILN_PROFILE", "portable");
    const private_context own;
    const auto borrow = [&] { kiln::detail::device_call(own.queue).scratch(1 << 20); };
    const auto limit_is = [](std::size_t bytes) {
        return [bytes](const kiln::out_of_memory& error) { return error.limit() == bytes; };
    };
    chosen.memory_limit = 1000;
    chosen.portable = false;
    kiln::set_options(chosen);
    BOOST_CHECK_EXCEPTION(borrow(), kiln::out_of_memory, limit_is(1000));
    BOOST_TEST(!state_of(own.queue).profile.is_taken_for_unknown);
    BOOST_TEST(kiln::get_options().memory_limit.value_or(0) == 1000U);

    kiln::set_options({});
    BOOST_CHECK_EXCEPTION(borrow(), kiln::out_of_memory, limit_is(5000));
    BOOST_TEST(state_of(own.queue).profile.is_taken_for_unknown);
}

BOOST_AUTO_TEST_CASE(the_place_of_host_ranges) {
    std::vector<int> data(3);
    const auto launches = [&](kiln::place place) {
        chosen.place = place;
        kiln::set_options(chosen);
        return driver_calls_during("clEnqueueNDRange", [&] { kiln::sequence(data.begin(), data.end(), queue()); });
    };
    BOOST_TEST(launches(kiln::place::device) == 1U);
    BOOST_TEST((data == std::vector<int>{0, 1, 2}));
    BOOST_TEST(launches(kiln::place::host) == 0U);
    BOOST_TEST(has(infos, "3 host elements runs on the host"), infos);
}

BOOST_AUTO_TEST_CASE(the_tuning_file) {
    chosen.tuning_file = (folder / "tuning.txt").string();
    std::ofstream(*chosen.tuning_file) << "kiln-tuning 1\n[any]\nnonsense\n";
    kiln::set_options(chosen);
    state_of(queue());
    BOOST_TEST(has(warnings, "tuning.txt"), warnings);

    warnings.clear();
    const scoped_variable missing("KILN_TUNING", (folder / "missing.txt").string());
    chosen.tuning_file = "";
    kiln::set_options(chosen);
    state_of(queue());
    BOOST_TEST(warnings == "");
}

BOOST_AUTO_TEST_CASE(the_default_queue) {
    chosen.default_queue = queue();
    kiln::set_options(chosen);
    BOOST_TEST(kiln::default_queue().get() == queue().get());
    BOOST_TEST(kiln::on().queue().get() == queue().get());

    chosen.default_queue = compute::command_queue();
    BOOST_CHECK_THROW(kiln::set_options(chosen), kiln::invalid_argument);
    BOOST_TEST(kiln::default_queue().get() == queue().get());
    kiln::set_options({});
    BOOST_TEST(kiln::default_queue().get() == compute::system::default_queue().get());
}

/// pocl keeps some heap for each program that it has built, so the measure is a bare build of the dumped source.
BOOST_AUTO_TEST_CASE(a_released_context_keeps_no_more_heap_than_a_bare_build,
                     *boost::unit_test::precondition(can_measure_heap)) {
    chosen.log = nullptr;
    chosen.dump_dir = folder.string();
    run();
    std::ifstream dumped(fs::directory_iterator(folder)->path());
    const std::string source(std::istreambuf_iterator<char>(dumped), {});
    chosen.dump_dir.reset();

    const auto growth_of = [](const std::function<void()>& use_a_context) {
        std::vector<std::ptrdiff_t> steps(9);
        for (std::ptrdiff_t& step : steps) {
            const std::ptrdiff_t before = heap_in_use();
            use_a_context();
            step = heap_in_use() - before;
        }
        std::sort(steps.begin(), steps.end());
        return steps[steps.size() / 2];
    };
    const std::ptrdiff_t bare = growth_of([&] {
        const compute::context context(queue().get_device());
        compute::program::build_with_source(source, context, "-cl-std=CL1.2 -w");
    });
    const std::ptrdiff_t with_kiln = growth_of([] {
        const private_context own;
        const kiln::vector<int> data(3, own.queue);
        kiln::sequence(data.begin(), data.end(), own.queue);
    });
    BOOST_TEST(with_kiln <= bare + 1024);
}

BOOST_AUTO_TEST_SUITE_END()
