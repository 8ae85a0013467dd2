// kiln::into(result, queue) is short for kiln::on(queue).into(result), which kiln/on.hpp describes.
#pragma once

#include <kiln/on.hpp>

namespace kiln {

template <class Iterator>
execution_into<Iterator> into(const Iterator& result, const execution& where = {}) {
    return where.into(result);
}

}  // namespace kiln
