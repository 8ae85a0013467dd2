// Decides where each value of a graph is computed, in two passes over its nodes.
//
// A value that nothing uses is dropped. Any other is computed once: where it was recorded, or inside a side of a
// `choose` if all its uses are there. That is why `x != 0 && 10 / x > 1` divides only when it may. A value never moves
// past a statement, which could change what it reads, so it stays within its *stretch*: the nodes between two
// statements.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/language/graph.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace kiln::detail {

/// Whether a variable or a splice begins with zeros or with nothing, which its own declaration can say.
inline bool starts_from_zero(const graph& function, const node& each) {
    if (each.what != operation::variable && each.what != operation::splice) return false;
    const node& initial = function.nodes[function.operand(each, 0)];
    return initial.what == operation::undefined || (initial.what == operation::literal && initial.immediate == 0);
}

/// Whether a load, a store or an atomic takes all of its variable or element, in the type that this has.
inline bool is_whole_access(const graph& function, const node& each) {
    device_type whole = function.nodes[function.operand(each, address_base)].type;
    whole.is_pointer = false;
    return each.type == whole && each.immediate == 0 && function.operand(each, address_shift) == no_node;
}

class schedule {
public:
    using side_id = std::uint32_t;  // 0 stands for no side at all.

    struct entry {
        node_id position = 0;         // This is the node itself, or the statement before which a variable is declared.
        node_id block = no_node;      // This is the statement that opened it.
        node_id block_end = no_node;  // If the node opens a block, this closes it.
        std::uint32_t stretch = 0;
        side_id side = 0;
        side_id own_sides = 0;  // A choose has this side and the next, unless it lies too deep.
        std::uint32_t uses = 0;
        /// It runs only where the C++ function needs it. A value that two choices share may also run where both take
        /// their other side, so it must then be harmless.
        bool is_needed_where_it_runs = false;
        bool outlives_stretch = false;
        bool needs_name = false;     // A use cannot take an expression in its place.
        bool needs_address = false;  // A variable is assigned, or accessed in parts.
    };

    KILN_DETAIL_COLD explicit schedule(const graph& function) : graph_(function), entries_(function.nodes.size()) {
        find_blocks();
        if (function.result != no_node) use(function.result, after_last_, 0, true);
        for (auto id = static_cast<node_id>(entries_.size()); id-- > 0;) {  // Operands come before their uses.
            if (!is_live(id)) continue;
            use_operands(id);
            if (entries_[id].side != 0) sides_[entries_[id].side].nodes.push_back(id);
        }
        for (side& each : sides_) std::reverse(each.nodes.begin(), each.nodes.end());
    }

    const entry& operator[](node_id id) const { return entries_[id]; }

    bool is_live(node_id id) const {
        return entries_[id].uses != 0 || graph_.nodes[id].is_statement() || graph_.nodes[id].what == operation::keep;
    }

    const std::vector<node_id>& nodes_of(side_id id) const { return sides_[id].nodes; }

    /// The variables that are declared before each statement.
    std::multimap<node_id, node_id> hoisted;

private:
    /// Compilers limit the nesting of braces, so what lies deeper than this is computed on both sides.
    static constexpr std::uint32_t deepest_side = 32;

    struct side {
        side_id parent;
        std::uint32_t depth;
        std::vector<node_id> nodes;
    };

    KILN_DETAIL_COLD void find_blocks() {
        std::vector<node_id> open{no_node};
        std::vector<node_id> outer(entries_.size());
        for (node_id id = 0; id < entries_.size(); ++id) {
            const node& each = graph_.nodes[id];
            const operation what = each.what;
            if (what == operation::otherwise || what == operation::end || what == operation::apply) {
                entries_[open.back()].block_end = id;
                open.pop_back();
            }
            outer[id] = open.back();
            if (what == operation::branch || what == operation::otherwise || each.is_loop() ||
                what == operation::closure)
                open.push_back(id);

            entry& own = entries_[id];
            const node_id before = what == operation::variable ? graph_.operand(each, 1) : no_node;
            own.position = before != no_node ? before : id;
            own.block = before != no_node ? outer[before] : each.is_known_everywhere() ? no_node : open.back();
            own.stretch = before != no_node ? entries_[before].stretch : after_last_.stretch;
            if (before != no_node) hoisted.emplace(before, id);
            if (each.is_statement()) ++after_last_.stretch;
        }
        after_last_.position = static_cast<node_id>(entries_.size());
    }

    KILN_DETAIL_COLD void use_operands(node_id id) {
        const node& each = graph_.nodes[id];
        entry& user = entries_[id];
        const bool is_root = each.is_statement() || each.what == operation::keep;
        const bool is_needed = is_root || user.is_needed_where_it_runs;
        if (each.what == operation::choose && sides_[user.side].depth < deepest_side) {
            user.own_sides = static_cast<side_id>(sides_.size());
            sides_.resize(sides_.size() + 2, {user.side, sides_[user.side].depth + 1, {}});
        }
        for (std::uint32_t number = 0; number < (each.what == operation::variable ? 1 : each.operand_count); ++number) {
            const node_id input = graph_.operand(each, number);
            if (input == no_node || (each.what == operation::peek && number == address_guard && is_needed)) continue;
            if (number == 0 && starts_from_zero(graph_, each)) continue;
            const bool is_side = each.what == operation::choose && number != 0;
            const bool has_side = is_side && user.own_sides != 0;
            use(input, user, has_side ? user.own_sides + number - 1 : user.side, is_needed && has_side == is_side);
            if (needs_named_operand(each, user, graph_.nodes[input])) entries_[input].needs_name = true;
        }
        if (each.what == operation::load || each.what == operation::store) {
            const node_id base = graph_.operand(each, address_base);
            if (each.what == operation::store || !is_whole_access(graph_, each)) entries_[base].needs_address = true;
        }
    }

    KILN_DETAIL_COLD void use(node_id id, const entry& user, side_id in_side, bool is_needed) {
        entry& used = entries_[id];
        if (used.block != no_node && user.position > entries_[used.block].block_end) {
            throw invalid_argument(
                "kiln: a device value is used after the block of kiln::if_, while_ or for_ that made it. Declare a "
                "kiln::var<T> before the block, and assign to it");
        }
        const node& each = graph_.nodes[id];
        const bool stays = each.is_known_everywhere() || each.is_statement() || each.what == operation::variable;
        used.outlives_stretch = used.outlives_stretch || used.stretch != user.stretch;
        const side_id wanted = stays || used.outlives_stretch ? 0 : in_side;
        const side_id common = used.uses++ == 0 ? wanted : common_side(used.side, wanted);
        used.is_needed_where_it_runs =
            (used.is_needed_where_it_runs && common == used.side) || (is_needed && common == in_side);
        used.side = common;
    }

    side_id common_side(side_id a, side_id b) const {
        while (a != b) {
            side_id& deeper = sides_[a].depth >= sides_[b].depth ? a : b;
            deeper = sides_[deeper].parent;
        }
        return a;
    }

    /// An expression of a narrow type is an int in C, and one that is repeated or evaluated later might have changed.
    static bool needs_named_operand(const node& of, const entry& user, const node& input) {
        switch (of.what) {
            case operation::text:
            case operation::call:
            case operation::keep:
            case operation::counted_loop:
                return true;
            case operation::variable:
                return !user.needs_address || input.type.bytes < 4 || !(input.type == of.type);
            case operation::slice:
            case operation::splice:
                return input.type.bytes < 4;
            case operation::formula:
                return input.type.bytes < 4 && of.pattern[0] >= 'a' && of.pattern[0] <= 'z';
            default:
                return false;
        }
    }

    const graph& graph_;
    std::vector<entry> entries_;
    std::vector<side> sides_{{0, 0, {}}};
    entry after_last_;
};

}  // namespace kiln::detail
