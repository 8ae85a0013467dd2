// Branches, loops and jumps, with their types erased. Each is recorded while there is a trace, and otherwise runs.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/trace.hpp>

namespace kiln::detail {

using block_body = function_ref<void()>;

enum class jump { leave_loop, next_iteration, leave_function };

/// Records the contents of the block that has just been opened.
void record_body(trace& record, bool repeats, block_body body);

void record_branch(trace& record, node_id condition, block_body if_true, const block_body* if_false = nullptr);

/// The loop ends when `condition` returns a node that is false.
void record_loop(trace& record, function_ref<node_id()> condition, block_body body);
void record_counted_loop(trace& record, node_id first, node_id last, function_ref<void(symbol)> body);

/// On the host, this throws what the next two catch. Nothing else can leave the lambdas between them.
void jump_to(jump target);

/// Runs one iteration of a loop on the host, and returns whether the loop goes on.
bool run_iteration(block_body body);

/// Runs a function on the host, from which kiln::return_ may leave.
void run_function(block_body body);

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/language/control.ipp>
#endif
