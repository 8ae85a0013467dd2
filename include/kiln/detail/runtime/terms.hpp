// What the outer call of this thread asks of the device calls that are made for it.
#pragma once

#include <kiln/error.hpp>

#include <utility>

namespace kiln::detail {

/// What a call does about a program that is neither in memory nor on disk.
enum class build_policy {
    wait,              // It builds the program, but an algorithm may let one that builds sooner stand in.
    wait_for_best,     // The same, without a stand-in. This holds in the threads of kiln::cache::build_ahead.
    put_off,           // It throws build_put_off.
    start_and_put_off  // The same, after it has started the build in the background.
};

inline bool may_wait(build_policy policy) {
    return policy == build_policy::wait || policy == build_policy::wait_for_best;
}

struct call_terms {
    bool may_fall_back = false;  // The host takes over if the device fails.
    build_policy builds = build_policy::wait;
    bool is_nested = false;  // An outer call holds scratch, and perhaps the turn that make_room would wait for.
};

inline thread_local call_terms thread_terms;

/// Sets this thread's terms until the end of the scope.
class terms_scope {
public:
    explicit terms_scope(call_terms terms) : outer_(std::exchange(thread_terms, terms)) {}
    ~terms_scope() { thread_terms = outer_; }
    terms_scope(const terms_scope&) = delete;
    terms_scope& operator=(const terms_scope&) = delete;

private:
    call_terms outer_;
};

struct build_put_off : unsupported {
    build_put_off() : unsupported("the host is done before the device's program would be built") {}
};

}  // namespace kiln::detail
