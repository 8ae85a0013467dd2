// kiln_perf's command line is private to perf.py, which is the interface for people.
#pragma once

#include "harness/contender.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace perf {

struct options {
    std::string algorithm;
    std::string device;
    workload load;  ///< Its size is not used, since `sizes` has them all.
    std::vector<std::size_t> sizes;
    std::size_t trials = 1;
    std::vector<std::string> only, skip;
};

/// Reads an algorithm and then NAME=VALUE words. Throws std::invalid_argument.
options parse_options(const std::vector<std::string>& words);

/// Returns the algorithm's contenders that `only` and `skip` leave. Throws std::invalid_argument for a name that no
/// peer has, or if none is left.
std::vector<contender> choose_contenders(const options& flags, const std::vector<peer>& peers);

/// Keeps only letters, in lower case, and digits, so that "standard-library" names "standard library".
std::string simplified(const std::string& name);

}  // namespace perf
