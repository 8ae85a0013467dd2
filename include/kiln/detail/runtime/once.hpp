// The program of run_once.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/runtime/recipe.hpp>

namespace kiln::detail {

struct once_recipe {
    static constexpr const char* name = "once";

    trace body;

    recipe_key key() const { return {body}; }

    tile_shape describe(source& code, const target& /*target*/) const {
        write_function(code, "body", body);
        code.include(kernels::language_once);
        return {1, 1};
    }
};

}  // namespace kiln::detail
