// Calls at the times of a process's life when a driver may not work. The argument chooses one:
//
//     fork             in the child of a process that has used a device
//     exit             in a global's destructor, after main has used the default queue
//     exit_own_queue   the same, with a queue that the global holds
//     exit_unused      the same, after main has used no device
//     building         a fork and then the exit, while a program is built in the background
//     exit_in_thread   an exit that another thread starts, while pocl compiles that program's kernels
//
// The exit status is 0 if each call gave the right result, or threw kiln::unsupported where it may.
#include <kiln/algorithm/fill.hpp>
#include <kiln/algorithm/sequence.hpp>
#include <kiln/algorithm/sort.hpp>
#include <kiln/cache.hpp>
#include <kiln/detail/runtime/runtime.hpp>
#include <kiln/vector.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <numeric>
#include <string_view>
#include <thread>
#include <vector>

namespace compute = boost::compute;

namespace {

void require(bool condition, const char* claim) {
    if (condition) return;
    std::fprintf(stderr, "It is not true that %s.\n", claim);
    std::_Exit(1);
}

bool is_refused(const std::function<void()>& call) {
    try {
        call();
        return false;
    } catch (const kiln::unsupported&) {
        return true;
    }
}

void sort_a_host_range(const kiln::execution& where) {
    std::vector<int> expected(100000);
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<int> data(expected.rbegin(), expected.rend());
    kiln::sort(data.begin(), data.end(), where);
    require(data == expected, "a host range is sorted");
}

void use_the_first_kernel(const kiln::execution& where) {
    const kiln::vector<int> data(3, where);
    kiln::sequence(data.begin(), data.end(), 7, where);
    require(data.to_host() == std::vector<int>{7, 8, 9}, "a sequence is right");
}

void use_another_kernel(const kiln::execution& where) {
    const kiln::vector<int> data(2, where);
    kiln::fill(data.begin(), data.end(), 5, where);
    require(data.to_host() == std::vector<int>{5, 5}, "a fill is right");
}

struct late_caller {
    ~late_caller() try {
        if (!is_active) return;
        sort_a_host_range(where);
        if (has_first_kernel) use_the_first_kernel(where);
        std::puts(is_refused([&] { use_another_kernel(where); }) ? "A new kernel is refused." : "A new kernel runs.");
    } catch (const std::exception& error) {
        require(false, error.what());
        return;
    }

    kiln::execution where;
    bool is_active = false, has_first_kernel = false;
} at_exit;

int call_in_a_child() {
    use_the_first_kernel({});
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);  // A child that hangs, even as it exits, ends with a signal.
        sort_a_host_range({});
        require(is_refused([] { use_the_first_kernel({}); }), "a device call is refused");
        require(is_refused([] { sort_a_host_range(kiln::on_device); }), "a sort on the device is refused");
        return 0;
    }
    int status = -1;
    require(waitpid(child, &status, 0) == child && status == 0, "the child ends well");
    use_the_first_kernel({});
    return 0;
}

void start_a_build() {
    const auto& background = kiln::detail::runtime::instance().background;
    for (int calls = 0; !background.is_busy(); ++calls) {
        require(calls < 10000, "a build starts");
        sort_a_host_range({});
    }
}

int exit_in_a_thread() {
    start_a_build();
    while (kiln::cache::statistics().source_builds == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    std::thread([] { std::exit(0); }).join();
    return 1;
}

int leave_while_building() {
    start_a_build();
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        sort_a_host_range({});
        std::_Exit(0);  // The statics of the driver's compiler may be half changed.
    }
    int status = -1;
    require(waitpid(child, &status, 0) == child && status == 0, "the child ends well");
    at_exit.is_active = true;
    return 0;
}

}  // namespace

int main(int count, char** words) try {
    const std::string_view when = count == 2 ? words[1] : "";
    if (when == "fork") return call_in_a_child();
    if (when == "exit_in_thread") return exit_in_a_thread();
    if (when == "building") return leave_while_building();
    require(when == "exit" || when == "exit_own_queue" || when == "exit_unused", "the argument is known");
    at_exit.is_active = true;
    if (when == "exit_own_queue") {
        const compute::device device = compute::system::default_device();
        at_exit.where = kiln::on(compute::command_queue(compute::context(device), device));
    }
    at_exit.has_first_kernel = when != "exit_unused";
    if (at_exit.has_first_kernel) use_the_first_kernel(at_exit.where);
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
