// Runs four algorithms on the default device, checks them, and prints Kiln's times beside Boost.Compute's.
#include "harness/measure.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"

#include <kiln/default_queue.hpp>

#include <iomanip>
#include <iostream>
#include <sstream>

namespace perf {
namespace {

constexpr std::size_t trials = 3;

std::string fixed(double value, int decimals) {
    std::ostringstream stream;
    stream << std::fixed << std::setprecision(decimals) << value;
    return stream.str();
}

/// Measures the contender that bears the library's own name, if it has one for the algorithm.
outcome measure_library(bench& runner, const peer& library, const std::string& algorithm) {
    for (const contender& candidate : library.contenders) {
        if (candidate.algorithm != algorithm || candidate.name != library.name) continue;
        outcome measured = runner.measure(candidate, trials);
        if (!measured.reason.empty())
            std::cerr << algorithm << " with " << candidate.name << ": " << measured.reason << '\n';
        return measured;
    }
    return {status::skipped, "", {}};
}

std::string cell(const outcome& measured) {
    if (measured.verdict == status::ok) return fixed(median(measured.milliseconds), 3) + " ms";
    if (measured.verdict == status::skipped) return "has none";
    return measured.verdict == status::wrong ? "WRONG" : "failed";
}

void print_row(const std::string& label, const std::string& ours, const std::string& theirs, const std::string& ratio) {
    std::cout << std::left << std::setw(38) << label << std::right << std::setw(12) << ours << std::setw(16) << theirs
              << std::setw(11) << ratio << '\n'
              << std::flush;
}

/// Prints one row, and returns whether Kiln was right.
bool compare(const std::string& algorithm, element_type type, int exponent, const std::string& items) {
    bench runner(find_algorithm(algorithm).make_problem({type, std::size_t{1} << exponent}),
                 kiln::default_queue().get());
    const outcome ours = measure_library(runner, kiln_peer(), algorithm);
    const outcome theirs = measure_library(runner, boost_compute_peer(), algorithm);

    const bool both_right = ours.verdict == status::ok && theirs.verdict == status::ok;
    print_row(algorithm + ", 2^" + std::to_string(exponent) + " " + items, cell(ours), cell(theirs),
              both_right ? fixed(median(theirs.milliseconds) / median(ours.milliseconds), 1) + "x" : "-");
    return ours.verdict == status::ok;
}

bool demonstrate() {
    const boost::compute::device device = kiln::default_queue().get_device();
    std::cout << "Device: " << device.name() << " (" << device.platform().name() << ")\n"
              << "Medians of " << trials << " trials, after a warm-up that builds the kernels.\n\n";

    // A GPU needs more data than a CPU before the cost of a launch stops mattering.
    const int exponent = (device.type() & CL_DEVICE_TYPE_GPU) != 0 ? 24 : 22;
    print_row("", "Kiln", "Boost.Compute", "speed-up");
    bool right = compare("reverse", element_type::uint32, exponent, "uint32");
    right &= compare("sequence", element_type::uint32, exponent, "uint32");
    right &= compare("sort", element_type::uint32, exponent, "uint32");
    right &= compare("miniball", element_type::float32, exponent - 4, "sets of 6 3-D points");

    std::cout << (right ? "\nEvery result from Kiln was checked and is right.\n" : "\nKiln was WRONG or failed.\n");
    return right;
}

}  // namespace
}  // namespace perf

int main() {
    try {
        return perf::demonstrate() ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
