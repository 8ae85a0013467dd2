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
    std::size_t count;
    std::size_t item_bytes;  // An item starts with its value, and may carry more for `store`.
    load_hook load;
    any_operator by;
    function_ref<void(const index_expr& i, symbol item, symbol prefix)> store;

    std::optional<start_hook> start = {};      // This makes the scan exclusive.
    std::optional<unary_hook> is_stored = {};  // This limits `store` to the items that pass.
    std::optional<finish_hook> finish = {};    // This gets the total of all.
};

}  // namespace kiln::detail
