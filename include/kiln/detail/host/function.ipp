#pragma once

#include <kiln/detail/host/function.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace kiln::detail::host {

/// Returns the second operand of an operation on integers, if the host knows it.
inline std::optional<std::uint64_t> known_operand(const trace& traced, const node& of) {
    const node& operand = traced.nodes[traced.operand(of, 1)];
    if (operand.what == operation::literal) return operand.immediate;
    if (operand.what != operation::captured) return std::nullopt;
    std::uint64_t value = 0;
    std::memcpy(&value, &traced.captured[static_cast<std::size_t>(operand.immediate)], operand.type.bytes);
    return value;
}

/// Whether C++ might trap on an operation, or leave it undefined, where a device does not.
inline bool is_unsafe_when_plain(const trace& traced, const node& each, bool has_choice) {
    if (each.what != operation::formula) return each.is_statement() || each.what == operation::variable;
    if (each.type.family == device_type::kind::floating) return false;
    const std::string_view pattern = each.pattern;
    if (pattern == "$0 / $1" || pattern == "$0 % $1") return known_operand(traced, each).value_or(!has_choice) == 0;
    if (pattern == "$0 << $1" || pattern == "$0 >> $1")
        return known_operand(traced, each).value_or(UINT64_MAX) >= 8 * each.type.bytes;
    return false;
}

inline void add_needs_of(needs& all, const trace& traced) {
    const auto is_choice = [](const node& each) { return each.what == operation::choose; };
    const bool has_choice = std::any_of(traced.nodes.begin(), traced.nodes.end(), is_choice);
    bool needs_stand_ins = false, has_loop = false, may_fuse = false;
    double operations = 0;
    for (const node& each : traced.nodes) {
        needs_stand_ins = needs_stand_ins || is_unsafe_when_plain(traced, each, has_choice);
        has_loop = has_loop || each.is_loop();
        if (each.what != operation::formula) continue;
        ++operations;
        if (each.type.family != device_type::kind::floating) continue;
        // Functions such as exp round as each library likes, and the host's compiler may fuse a product into a sum.
        all.may_round = all.may_round || std::strchr(each.pattern, '(') != nullptr;
        may_fuse = may_fuse || std::strchr(each.pattern, '*') != nullptr;
    }
    all.stand_ins = all.stand_ins || needs_stand_ins;
    all.may_differ = all.may_differ || traced.may_differ_on_host;
    all.may_round = all.may_round || (may_fuse && !needs_stand_ins);
    all.nanoseconds += operations * (needs_stand_ins ? 30 : 0.3) * (has_loop ? 16 : 1);
}

KILN_DETAIL_DEFINE void add_needs(needs& all, function_ref<void(trace&)> body) try {
    memory_list views;
    const trace traced(body, &views);
    all.device = all.device || !views.uses.empty();
    add_needs_of(all, traced);
} catch (const unsupported&) {  // An enum has its own operators.
    all.may_differ = true;
}

KILN_DETAIL_DEFINE void refuse_device_function() { throw unsupported("kiln: only a device can run this function"); }

}  // namespace kiln::detail::host
