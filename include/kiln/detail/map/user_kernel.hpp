// Runs a user's own OpenCL C once for each index. Each argument is a traced function or two, and macros give them the
// names that the user chose.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace kiln::detail {

struct user_argument {
    std::string name;
    bool is_range = false;
    /// A range has its load, and perhaps its store. Anything else has a function of no arguments that returns it.
    std::vector<trace> functions;
    std::vector<memory_use> memory;
};

void run_user_kernel(device_call& call, const std::string& helpers, const std::string& body,
                     const std::vector<const user_argument*>& arguments, std::size_t count);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/map/user_kernel.ipp>
#endif
