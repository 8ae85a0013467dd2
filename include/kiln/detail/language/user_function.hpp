// The frame in which a user's function is recorded. It keeps the function's jumps inside it, and has each path through
// it audited once.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/trace.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

class user_function {
public:
    /// The function may call kiln::return_ only if `before_return` is given.
    explicit user_function(const function_ref<void()>* before_return = nullptr);
    ~user_function();
    user_function(const user_function&) = delete;
    user_function& operator=(const user_function&) = delete;

    /// Call this after the function. `again` calls it once more, with new parameters of the trace that it is given.
    /// Throws kiln::invalid_argument if the function changes host variables that the device then depends on.
    template <class Again>
    void audit_once(const Again& again) const {
        static char identity = 0;  // It is not const, or the linker might fold two of them.
        audit_once(&identity, again);
    }

private:
    void audit_once(const void* identity, function_ref<void(trace&)> again) const;

    trace& record_;
    std::size_t outer_blocks_;
    const function_ref<void()>* outer_before_return_;
    std::uint64_t outer_fingerprint_;
};

}  // namespace kiln::detail

#ifndef KILN_SEPARATE_COMPILATION
#include <kiln/detail/language/user_function.ipp>
#endif
