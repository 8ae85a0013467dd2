// What a caller asks of the scan engine.
#pragma once

#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/reduce/reduce.hpp>

#include <cstddef>
#include <optional>

namespace kiln::detail {

using start_hook = function_ref<symbol()>;

/// A job refers to its functions, so each must be a variable that outlives it.
struct scan_job {
    item_count count;
    std::size_t item_bytes;  // An item starts with its value, and may carry more for `store`.
    load_hook load;
    any_operator by;
    function_ref<void(const index_expr& i, symbol item, symbol prefix)> store;

    std::optional<start_hook> start = {};      // This makes the scan exclusive.
    std::optional<unary_hook> is_stored = {};  // This limits `store` to the items that pass.
    std::optional<finish_hook> finish = {};    // This gets the total of all.
    /// If this is not 0, a value is a pair of a count of this size and a total. Each item's count is 0 or 1, and is
    /// what `is_stored` returns. Without that, an item is just its value, and `store` uses only its count.
    std::size_t run_count_bytes = 0;
};

}  // namespace kiln::detail
