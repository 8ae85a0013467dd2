/// \file
/// Kernels that are written in C++, which docs/kernels.md teaches.
#pragma once

#include <kiln/detail/language/user_function.hpp>
#include <kiln/detail/map/each_index.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/statements.hpp>
#include <kiln/view.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace kiln {
namespace detail {

template <class Count>
std::size_t index_count(const char* algorithm, const Count& count) {
    static_assert(std::is_integral_v<number_t<Count>>, "kiln::for_each_index: give the count as an integer");
    const auto number = detail::to_number(count);
    if constexpr (std::is_signed_v<decltype(number)>) {
        if (number < 0) reject_call(algorithm, {"the count is negative"});
    }
    return static_cast<std::size_t>(number);
}

template <class Body, class Count>
void call_body([[maybe_unused]] const Body& body, [[maybe_unused]] kiln_expr<Count>& i) {
    if constexpr (std::is_invocable_v<const Body&, kiln_expr<Count>&>) {
        static_assert(std::is_void_v<std::invoke_result_t<const Body&, kiln_expr<Count>&>>,
                      "kiln::for_each_index: the lambda's result would be lost. Write it to a kiln::span");
        body(i);
    } else {
        static_assert(never<Body>,
                      "kiln::for_each_index: write a lambda of one `auto` parameter, which is not mutable");
    }
}

/// Records call(trace) as a user's function that may return early.
template <class Call>
void record_body_of_kernel(trace& record, const Call& call) {
    const auto nothing = [] {};
    const function_ref<void()> before_return = nothing;
    const user_function frame(&before_return);
    call(record);
    frame.audit_once(call);
}

template <class Count, class Body>
void record_each_index(trace& record, const Body& body) {
    detail::record_body_of_kernel(record, [&](trace& into) {
        expr<Count> i = detail::convert<Count>(index_parameter(into));
        detail::call_body(body, i);
    });
}

}  // namespace detail

/// Runs a lambda once for each index, as a kernel. The lambda reaches memory through each kiln::view and kiln::span
/// that it captures, and may use all of statements.hpp and atomic.hpp.
///
///     kiln::vector<int> xs{1, 2, 3}, ys{10, 20, 30};
///     kiln::for_each_index(3, [x = kiln::view(xs), y = kiln::span(ys)](auto i) { y[i] += 2 * x[i]; });
///     assert((ys.to_host() == std::vector{12, 24, 36}));
///
/// The index has the type of the count, and indices run in no order. With kiln::on_host they run in order on the
/// calling thread, where each operation is done at once and a debugger can follow it.
///
/// \cost It takes one launch and no scratch. A program is built for each path through the lambda on the host, whatever
/// its values.
/// \shared_errors It also throws kiln::invalid_argument for a negative count, for a lambda that changes a host
/// variable, and for a view or a span of another context, or of the host unless the call runs there.
template <class Count, class Body>
void for_each_index(Count count, const Body& body, const execution& where = {}) {
    const std::size_t size = detail::index_count("for_each_index", count);
    if (where.asked_place() == place::host) {
        detail::begin_on_host("for_each_index", where);
        return detail::run_body_on_host(where.anywhere(), size, [&](std::size_t index) {
            var<Count> i = detail::convert<Count>(std::uint64_t{index});
            detail::call_body(body, i);
        });
    }
    detail::checked_call call("for_each_index", where);
    detail::run_body(call, call.limited(size),
                     [&](detail::trace& record) { detail::record_each_index<Count>(record, body); });
}

/// Gives the OpenCL C that kiln::for_each_index would build for the queue's device.
///
///     kiln::vector<int> v(3);
///     const std::string text = kiln::source_of(3, [out = kiln::span(v)](auto i) { out[i] = i; });
///     assert(text.find("kiln_visit") != std::string::npos);
///
/// \return The text, in which the lambda is the function `kiln_visit`.
/// \cost The lambda is recorded, but not built or run.
/// \shared_errors It also throws kiln::invalid_argument for a negative count.
template <class Count, class Body>
std::string source_of(Count count, const Body& body, const execution& where = {}) {
    const detail::device_call call(where.queue());
    return detail::source_of_body(call, detail::index_count("source_of", count),
                                  [&](detail::trace& record) { detail::record_each_index<Count>(record, body); });
}

}  // namespace kiln
