// A strategy writes its result to an `answer`: a short range, of 64-bit numbers unless it says otherwise. That is the
// user's own, or scratch that the host then reads.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/staging.hpp>

#include <cstddef>
#include <cstdint>

namespace kiln::detail {

/// For a number that the host has worked out.
inline void give_answer(call& run, const any_range& answer, std::uint64_t number) {
    run_once(run, [&] { answer.store(first_index(), symbol_of(lift(number))); });
}

/// Reads the answer that `work` gives.
KILN_DETAIL_SHARED inline void await_elements(call& run, std::size_t count, std::size_t element_bytes, void* result,
                                              function_ref<void(const any_range&)> work) {
    const call::scratch_scope scope(run);
    const device_memory answer = borrow_elements(run, count, element_bytes);
    work(plain_range(answer));
    run.read(answer.buffer(), result, count * element_bytes);
}

inline std::size_t await_answer(call& run, function_ref<void(const any_range&)> work) {
    std::uint64_t number = 0;
    await_elements(run, 1, sizeof(number), &number, work);
    return static_cast<std::size_t>(number);
}

}  // namespace kiln::detail
