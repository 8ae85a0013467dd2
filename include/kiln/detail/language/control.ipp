#pragma once

#include <kiln/detail/language/arena.hpp>
#include <kiln/detail/language/audit.hpp>
#include <kiln/detail/language/control.hpp>
#include <kiln/error.hpp>

#include <utility>

namespace kiln::detail {

/// Says which jumps the code that this thread runs on the host may make, for the time of a scope.
class host_jumps {
public:
    struct allowed {
        bool within_loop, out_of_function;
    };

    explicit host_jumps(allowed now) : outer_(std::exchange(current, now)) {}
    ~host_jumps() { current = outer_; }
    host_jumps(const host_jumps&) = delete;
    host_jumps& operator=(const host_jumps&) = delete;

    static inline thread_local allowed current{false, false};

private:
    allowed outer_;
};

struct loop_jump {
    jump target;
};

struct function_jump {};

KILN_DETAIL_DEFINE void record_body(trace& record, bool repeats, block_body body) {
    record.auditor != nullptr ? record.auditor->run_block(repeats, body) : body();
}

KILN_DETAIL_DEFINE void record_branch(trace& record, node_id condition, block_body if_true,
                                      const block_body* if_false) {
    record.open_block(operation::branch, {}, {condition});
    record_body(record, false, if_true);
    if (if_false != nullptr) {
        record.open_block(operation::otherwise);
        record_body(record, false, *if_false);
    }
    record.close_block();
}

KILN_DETAIL_DEFINE void record_loop(trace& record, function_ref<node_id()> condition, block_body body) {
    record.open_block(operation::loop);
    record_body(record, true, [&] {
        record.add(operation::effect, {}, {condition()}, 0, "if (!$0) break;");
        body();
    });
    record.close_block();
}

KILN_DETAIL_DEFINE void record_counted_loop(trace& record, node_id first, node_id last,
                                            function_ref<void(symbol)> body) {
    const node_id counter = record.open_block(operation::counted_loop, record.nodes[first].type, {first, last});
    record_body(record, true, [&] { body({counter}); });
    record.close_block();
}

inline bool may_jump(const trace* record, jump target) {
    if (record == nullptr)
        return target == jump::leave_function ? host_jumps::current.out_of_function : host_jumps::current.within_loop;
    if (target == jump::leave_function) return record->before_return != nullptr;
    return record->innermost_loop != no_node && record->outer_blocks < record->open_blocks.size() &&
           record->open_blocks[record->outer_blocks] <= record->innermost_loop;
}

KILN_DETAIL_DEFINE void jump_to(jump target) {
    trace* const record = recording_trace;
    if (!may_jump(record, target)) {
        throw invalid_argument(
            target == jump::leave_function
                ? "kiln::return_ can leave only the lambda of kiln::for_each_index or kiln::for_each. "
                  "In any other, keep the result in a kiln::var<T> and return that at the end"
                : "kiln::break_ and kiln::continue_ must stand inside a kiln::for_ or kiln::while_");
    }
    if (record == nullptr) target == jump::leave_function ? throw function_jump{} : throw loop_jump{target};

    record->sign(static_cast<std::uint64_t>(target));
    if (target == jump::leave_function) (*record->before_return)();
    const char* const within_loop = target == jump::leave_loop ? "break;" : "continue;";
    record->add(operation::effect, {}, {}, 0, target == jump::leave_function ? "return;" : within_loop);
}

KILN_DETAIL_DEFINE bool run_iteration(block_body body) {
    const arena references;
    const host_jumps jumps({true, host_jumps::current.out_of_function});
    try {
        body();
        return true;
    } catch (const loop_jump& taken) {
        return taken.target == jump::next_iteration;
    }
}

KILN_DETAIL_DEFINE void run_function(block_body body) {
    const arena references;
    const host_jumps jumps({false, true});
    try {
        body();
    } catch (const function_jump&) {
        return;
    }
}

}  // namespace kiln::detail
