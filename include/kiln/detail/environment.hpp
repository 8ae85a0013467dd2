// The environment variables that Kiln obeys.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/error.hpp>

#include <cstdlib>
#include <string>

namespace kiln::detail {

struct environment {
    bool log = false;       // KILN_LOG
    bool portable = false;  // KILN_PROFILE
    std::string dump_dir;   // KILN_DUMP_DIR
};

KILN_DETAIL_COLD inline std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

KILN_DETAIL_COLD inline environment read_environment() {
    const std::string log = variable("KILN_LOG");
    const std::string profile = variable("KILN_PROFILE");
    if (!profile.empty() && profile != "portable") {
        throw invalid_argument("kiln: KILN_PROFILE is '" + profile + "'. Set it to 'portable', or leave it unset");
    }
    return {!log.empty() && log != "0", !profile.empty(), variable("KILN_DUMP_DIR")};
}

}  // namespace kiln::detail
