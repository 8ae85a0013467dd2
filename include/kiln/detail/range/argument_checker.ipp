#pragma once

#include <kiln/detail/range/argument_checker.hpp>

namespace kiln::detail {

KILN_DETAIL_DEFINE void argument_checker::writes_up_to(std::size_t most, function_ref<std::size_t()> measure,
                                                       function_ref<void(std::size_t)> claim) {
    const std::size_t accepted = checked_;
    try {
        claim(most);
    } catch (const invalid_argument&) {
        memory_.uses.truncate(accepted);
        checked_ = accepted;
        claim(measure());
    }
}

KILN_DETAIL_DEFINE void argument_checker::touches(const memory_use& use) {
    memory_.role = use.role;
    memory_.add(use.memory, use.used);
    check_new_memory();
}

KILN_DETAIL_DEFINE void argument_checker::check_capacity(const char* role, std::size_t count,
                                                         std::size_t capacity) const {
    if (count <= capacity) return;
    reject({"the ", role, " has ", decimal(count), " elements, but its buffer holds ", decimal(capacity),
            " from where it begins"});
}

KILN_DETAIL_DEFINE void argument_checker::check_new_memory() {
    for (; checked_ < memory_.uses.size(); ++checked_) {
        const memory_use& use = memory_.uses[checked_];
        if (use.memory.handle == nullptr) continue;
        if (context_of(use.memory) != context_)
            reject({"the ", use.role, " is in another context than the queue. Pass a queue of its context"});
        if (use.used.is_written && use.used.count != 0 && is_read_only(use.memory))
            reject({"the ", use.role, " is written, but its buffer is read-only"});
        for (std::size_t earlier = 0; earlier < checked_; ++earlier) {
            const memory_use& other = memory_.uses[earlier];
            if (conflict(use, other)) reject({"the ", use.role, " overlaps the ", other.role});
        }
    }
}

}  // namespace kiln::detail
