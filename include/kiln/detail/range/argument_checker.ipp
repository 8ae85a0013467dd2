#pragma once

#include <kiln/detail/range/argument_checker.hpp>

#include <algorithm>

namespace kiln::detail {

KILN_DETAIL_DEFINE void argument_checker::forget_after(std::size_t kept) {
    memory_.uses.truncate(kept);
    checked_ = kept;
}

KILN_DETAIL_DEFINE bool argument_checker::try_claim(std::size_t count, function_ref<void(std::size_t)> claim) {
    const std::size_t accepted = checked_;
    try {
        claim(count);
        return true;
    } catch (const invalid_argument&) {
        forget_after(accepted);
        return false;
    }
}

/// An output may end where an input in the same buffer begins, which a binary search finds. One that cannot take a
/// single element for that or any other reason is refused.
KILN_DETAIL_DEFINE std::size_t argument_checker::writes_most_of(std::size_t count,
                                                                function_ref<void(std::size_t)> claim) {
    if (try_claim(count, claim)) return count;
    const std::size_t accepted = checked_;
    std::size_t fitting = std::min<std::size_t>(count, 1);
    while (fitting + 1 < count) {
        const std::size_t middle = fitting + (count - fitting) / 2;
        (try_claim(middle, claim) ? fitting : count) = middle;
        forget_after(accepted);
    }
    claim(fitting);
    return fitting;
}

KILN_DETAIL_DEFINE bool argument_checker::uses_any_of(memory_use use) const {
    use.used.is_written = true;
    return std::any_of(memory_.uses.begin(), memory_.uses.end(),
                       [&](const memory_use& own) { return conflict(use, own); });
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
