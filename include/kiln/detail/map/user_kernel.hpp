// Runs a user's own OpenCL C once for each index. Each argument is a traced function or two, and macros give them the
// names that the user chose.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/trace.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <functional>
#include <string>
#include <vector>

namespace kiln::detail {

/// A range has two functions: its load, and perhaps its store. Anything else has one of no arguments that returns it.
struct user_argument {
    std::string name;
    bool is_range = false;
    std::vector<std::function<void(trace&)>> recorders;
    std::vector<memory_use> memory;
};

void run_user_kernel(device_call& call, const std::string& helpers, const std::string& body,
                     const std::vector<const user_argument*>& arguments, const item_count& count);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/map/user_kernel.ipp>
#endif
