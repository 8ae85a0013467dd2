// Measures what the runtime costs, on the default device. docs/runtime.md has the figures.
//
//     kiln_runtime_perf first_sort     a process's first sort of 2^20 and of 2^24 keys, with each cache cold and warm
//     kiln_runtime_perf first_run PROGRAM [ARGUMENT...]    a whole program in the same way, beside a trivial one
//     kiln_runtime_perf call_cost      a warm reverse of 1,024 elements, beside bare launches
//     kiln_runtime_perf index_width    the same work with 32-bit and with 64-bit indices
#include "harness/measure.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"

#include <kiln/algorithm/reverse.hpp>
#include <kiln/cache.hpp>
#include <kiln/detail/runtime/runtime.hpp>
#include <kiln/vector.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace perf {
namespace {

namespace compute = boost::compute;

template <class Action>
double milliseconds_of(const Action& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

contender own_contender(const peer& library, const std::string& algorithm) {
    for (const contender& candidate : library.contenders) {
        if (candidate.algorithm == algorithm && candidate.name == library.name) return candidate;
    }
    throw std::logic_error(library.name + " has no " + algorithm);
}

/// The data is on the device before the timer starts.
void time_first_sort(const peer& library, int exponent) {
    const problem task = sort_problem({element_type::uint32, std::size_t{1} << exponent});
    const prepared_call ready = own_contender(library, "sort").prepare(task, kiln::default_queue().get());
    ready.data->restore();
    ready.data->finish();
    const double time = milliseconds_of([&] {
        ready.call();
        ready.data->finish();
    });
    arrays result = task.initial;
    ready.data->read(result);
    const std::string fault = check_result(task, result);
    if (!fault.empty()) throw std::runtime_error(fault);
    std::printf("%10.1f %10.0f", time, static_cast<double>(kiln::cache::statistics().source_builds));
}

/// Returns the milliseconds of a process that does `work`. The drivers' caches are NVIDIA's and pocl's.
template <class Work>
double time_process(const std::string& kiln_folder, const std::string& driver_folder, bool driver_caches,
                    const Work& work) {
    std::fflush(stdout);
    int status = -1;
    const double whole = milliseconds_of([&] {
        const pid_t child = fork();
        if (child != 0) return static_cast<void>(waitpid(child, &status, 0));
        setenv("KILN_CACHE", "on", 1);
        setenv("KILN_CACHE_DIR", kiln_folder.c_str(), 1);
        for (const char* name : {"CUDA_CACHE_PATH", "POCL_CACHE_DIR"}) setenv(name, driver_folder.c_str(), 1);
        setenv("CUDA_CACHE_DISABLE", driver_caches ? "0" : "1", 1);
        setenv("POCL_KERNEL_CACHE", driver_caches ? "1" : "0", 1);
        work();
        std::exit(0);
    });
    if (status != 0) throw std::runtime_error("the process failed");
    return whole;
}

std::string make_folder() {
    std::string root = (std::filesystem::temp_directory_path() / "kiln-XXXXXX").string();
    if (mkdtemp(root.data()) == nullptr) throw std::runtime_error("cannot make a folder like " + root);
    return root;
}

void first_sort(int exponent) {
    const std::string root = make_folder();
    const auto run = [&](const char* label, peer (*library)(), const char* kiln_folder, const char* driver_folder,
                         bool driver_caches) {
        std::printf("%-52s", label);
        const double whole = time_process(root + kiln_folder, root + driver_folder, driver_caches,
                                          [&] { time_first_sort(library(), exponent); });
        std::printf(" %10.0f\n", whole);
    };
    std::printf("2^%-50d%10s %10s %10s\n", exponent, "sort (ms)", "builds", "process");
    run("Kiln, wholly cold", kiln_peer, "/kiln", "/a", true);
    run("Kiln, second process", kiln_peer, "/kiln", "/a", true);
    run("Kiln, second process, the driver's cache off", kiln_peer, "/kiln", "/b", false);
    run("Kiln, with only the driver's cache warm", kiln_peer, "/empty", "/a", true);
    run("Boost.Compute, wholly cold", boost_compute_peer, "/kiln", "/c", true);
    std::filesystem::remove_all(root);
}

void run_trivial_kernel() {
    compute::command_queue& queue = kiln::default_queue();
    const compute::buffer number(queue.get_context(), sizeof(cl_int));
    compute::kernel set(
        compute::program::build_with_source("kernel void set(global int* x) { *x = 1; }", queue.get_context()), "set");
    set.set_args(number);
    queue.enqueue_task(set);
    queue.finish();
}

/// `command` ends with a null pointer.
void first_run(char** command) {
    const std::string root = make_folder();
    const auto run = [&](const char* label, const char* kiln_folder, const char* driver_folder) {
        const double time = time_process(root + kiln_folder, root + driver_folder, true, [&] {
            if (std::freopen("/dev/null", "w", stdout) != nullptr) execvp(command[0], command);
            throw std::runtime_error(std::string("cannot run ") + command[0]);
        });
        std::printf("%-52s%10.0f ms\n", label, time);
    };
    std::printf("%-52s%10.0f ms\n", "One trivial kernel, wholly cold",
                time_process(root + "/none", root + "/a", true, run_trivial_kernel));
    run("The program, wholly cold", "/kiln", "/b");
    run("A second process", "/kiln", "/b");
    setenv("KILN_SHIPPED_CACHE_DIR", (root + "/kiln").c_str(), 1);
    run("Wholly cold, but with a shipped cache", "/empty", "/c");
    std::filesystem::remove_all(root);
}

void call_cost() {
    constexpr std::size_t count = 1024;
    compute::command_queue& queue = kiln::default_queue();
    const kiln::vector<cl_uint> data(std::vector<cl_uint>(count), queue);
    const compute::program bare = compute::program::build_with_source(R"(
        kernel void empty(void) {}
        kernel void reverse(global uint* data) {
            const size_t front = get_global_id(0), back = 2 * get_global_size(0) - 1 - front;
            const uint kept = data[front];
            data[front] = data[back];
            data[back] = kept;
        })",
                                                                      queue.get_context());
    const compute::kernel empty(bare, "empty");
    compute::kernel reverse(bare, "reverse");
    reverse.set_arg(0, data.get_buffer());
    const auto enqueue = [&](const compute::kernel& ready, std::size_t items) {
        const cl_int status =
            clEnqueueNDRangeKernel(queue.get(), ready.get(), 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
        if (status != CL_SUCCESS) throw compute::opencl_error(status);
    };

    const std::array<std::pair<const char*, std::function<void()>>, 3> calls{{
        {"kiln::reverse", [&] { kiln::reverse(data.begin(), data.end(), queue); }},
        {"a ready reverse kernel", [&] { enqueue(reverse, count / 2); }},
        {"a ready empty kernel", [&] { enqueue(empty, 1); }},
    }};
    std::array<std::vector<double>, calls.size()> times;
    for (std::size_t trial = 0; trial < 60000; ++trial) {
        const std::size_t turn = trial / 100 % calls.size();  // Short turns give every call the same noise.
        times[turn].push_back(milliseconds_of([&] {
            calls[turn].second();
            queue.finish();
        }));
    }
    for (std::size_t i = 0; i < calls.size(); ++i) {
        std::printf("%-24s %7.2f us   Kiln takes %.3fx\n", calls[i].first, 1000 * median(times[i]),
                    median(times[0]) / median(times[i]));
    }
}

void index_width() {
    compute::command_queue& queue = kiln::default_queue();
    const auto state = kiln::detail::runtime::instance().state_of(queue.get());
    const std::size_t usual_limit = state->profile.narrow_index_limit;
    const int most = state->profile.is_cpu ? 24 : 26;
    std::printf("%-26s %12s %12s\n", "", "32-bit (ms)", "64-bit (ms)");
    for (const auto& [name, exponent] : {std::pair{"reverse", most},
                                         {"sequence", most},
                                         {"sort", most},
                                         {"sort_by_key", most},
                                         {"sort_by_comparator", most - 2},
                                         {"miniball", most - 6}}) {
        const algorithm& benchmark = find_algorithm(name);
        const element_type type = benchmark.items == "balls" ? element_type::float32 : element_type::uint32;
        bench runner(benchmark.make_problem({type, std::size_t{1} << exponent}), queue.get());
        const contender kiln = own_contender(kiln_peer(), name);
        const auto time_with = [&](std::size_t narrow_index_limit) {
            state->profile.narrow_index_limit = narrow_index_limit;
            const outcome measured = runner.measure(kiln, 5);
            if (measured.verdict != status::ok) throw std::runtime_error(measured.reason);
            return median(measured.milliseconds);
        };
        const double narrow = time_with(usual_limit);
        const double wide = time_with(0);
        std::printf("%-20s 2^%-3d %12.3f %12.3f %6.2fx\n", name, exponent, narrow, wide, wide / narrow);
    }
}

}  // namespace
}  // namespace perf

int main(int argc, char** argv) try {
    setenv("KILN_CACHE", "off", 1);
    const std::string wanted = argc == 2 ? argv[1] : "";
    if (argc > 2 && std::string(argv[1]) == "first_run") {
        perf::first_run(argv + 2);
    } else if (wanted == "first_sort") {
        for (const int exponent : {20, 24}) perf::first_sort(exponent);
    } else if (wanted == "call_cost") {
        perf::call_cost();
    } else if (wanted == "index_width") {
        perf::index_width();
    } else {
        throw std::invalid_argument("give one of first_sort, first_run PROGRAM, call_cost and index_width");
    }
    std::printf("on %s\n", kiln::default_queue().get_device().name().c_str());
} catch (const std::exception& error) {
    std::fprintf(stderr, "kiln_runtime_perf: %s\n", error.what());
    return 1;
}
