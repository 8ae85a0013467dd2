// What the two whole programs, bvh and step_loop, share: their one argument, their runs, and a stopwatch.
#pragma once

#include <kiln/default_queue.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <stdexcept>
#include <string>

/// Returns the count on the command line, or 2^22 if there is none.
inline std::size_t count_argument(int argc, char** argv, const std::string& usage) {
    const std::string text = argc > 1 ? argv[1] : "4194304";
    const bool is_number =
        !text.empty() && text.size() <= 9 && text.find_first_not_of("0123456789") == std::string::npos;
    const std::size_t count = is_number ? std::stoul(text) : 0;
    if (argc > 2 || count < 2 || count > 1 << 27) throw std::invalid_argument("usage: " + usage + ", from 2 to 2^27");
    return count;
}

inline constexpr std::array run_names{"first run, which builds the kernels",
                                      "second run, which may build a faster sort", "third run"};

/// Includes the time until the default queue has finished.
template <class Work>
double milliseconds_of(const Work& work) {
    kiln::default_queue().finish();
    const auto start = std::chrono::steady_clock::now();
    work();
    kiln::default_queue().finish();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}
