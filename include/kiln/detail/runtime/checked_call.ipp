#pragma once

#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/detail/runtime/once.hpp>
#include <kiln/detail/runtime/program.hpp>

#include <algorithm>
#include <exception>

namespace kiln::detail {

KILN_DETAIL_DEFINE checked_call::checked_call(const char* algorithm, const execution& where)
    : device_call(where.queue(), where.options()),
      argument_checker(algorithm, context()),
      limit_(where.options() != nullptr && where.options()->limit ? &*where.options()->limit : nullptr),
      defers_faults_(where.defers_faults()) {
    if (limit_ != nullptr) {
        for (memory_use use : limit_->memory.uses) {
            use.used.is_known = false;  // Only its context matters for now.
            touches(use);
        }
    }
    if (!checks_each_call()) return;
    outer_exceptions_ = std::uncaught_exceptions();
    own_index_faults_ = site_of_fault(algorithm, "index {} is out of range, as the size is {}");
    index_faults = &own_index_faults_;
}

KILN_DETAIL_DEFINE checked_call::~checked_call() noexcept(false) {  // NOLINT(bugprone-exception-escape)
    index_faults = outer_index_faults_;
    if (checks_each_call() && std::uncaught_exceptions() == outer_exceptions_) finish();
}

KILN_DETAIL_DEFINE expr<bool> checked_call::expect(const expr<bool>& holds, const char* format, const index_expr& first,
                                                   const index_expr& second) {
    trace& record = trace::current();
    const symbol result{
        site_of_fault(algorithm(), format).expect(record, node_of(holds), node_of(first), node_of(second))};
    record.evaluate(result);
    return expr<bool>(result);
}

KILN_DETAIL_DEFINE any_range checked_call::positions_up_to(std::uint64_t largest, const any_range& output) {
    const auto store = [this, largest, &output](const index_expr& i, symbol found) {
        const index_expr position(found), most = lift(largest);
        const expr<bool> fits =
            expect(position <= most, "the position or count {} is over {}, which is the most that its output can hold",
                   position, most);
        record_if(node_of(fits), [&] { output.store(i, found); });
    };
    return {sizeof(std::uint64_t), std::nullopt, {}, store};
}

KILN_DETAIL_DEFINE item_count checked_call::take_limit(std::size_t count, std::size_t room) {
    accept_limit();
    whole_count_ = count;
    room_ = room == 0 ? count : room;  // A range without any room is refused, as it is without a limit.
    return {room_, [this] {
                if (!is_limit_settled_) settle_limit();
                const index_expr given =
                    copy_of_limit_ ? index_expr(load_bytes(*copy_of_limit_, first_index())) : limit_->read();
                return (kiln::min)(given, std::uint64_t{room_});
            }};
}

/// This runs when a kernel first needs the count, by which time the call has named all its memory. If the call may
/// overwrite the limit, as remove_if does with `into` at the same place, its kernels read a copy.
KILN_DETAIL_DEFINE void checked_call::settle_limit() {
    const auto& uses = limit_->memory.uses;
    if (std::any_of(uses.begin(), uses.end(), [&](const memory_use& use) { return uses_any_of(use); })) {
        copy_of_limit_ = device_memory{scratch_until_the_end(sizeof(std::uint64_t)), nullptr, 0, sizeof(std::uint64_t)};
    } else {
        for (const memory_use& use : uses) touches(use);
    }
    is_limit_settled_ = true;
    if (!copy_of_limit_ && room_ == whole_count_) return;
    without_changing_data([&] {
        run_once(*this, [&] {
            const index_expr count = (kiln::min)(limit_->read(), std::uint64_t{whole_count_});
            const index_expr room = lift(std::uint64_t{room_});
            if (copy_of_limit_) store_bytes(*copy_of_limit_, first_index(), symbol_of(count));
            if (room_ < whole_count_)
                expect(count <= room, "the limit is {}, but one of the ranges has room for only {}", count, room);
        });
    });
}

KILN_DETAIL_DEFINE void run_once(device_call& call, function_ref<void()> body) {
    const once_recipe recipe{trace([&](trace& /*record*/) { body(); })};
    call.launch(call.prepare(recipe, 0), "once", 1, recipe.body);
}

}  // namespace kiln::detail
