// Reads ranges and runs functions on the device.
#pragma once

#include <kiln/algorithm/reverse.hpp>
#include <kiln/functional.hpp>
#include <kiln/iterator.hpp>
#include <kiln/vector.hpp>

#include "support/device.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace support {

template <class Iterator>
auto read(const Iterator& first, const Iterator& last) {
    const kiln::vector<kiln::detail::element_of<Iterator>> copy(static_cast<std::size_t>(Iterator(last) - first),
                                                                queue());
    kiln::reverse_copy(first, last, copy.begin(), queue());
    auto result = copy.to_host();
    std::reverse(result.begin(), result.end());
    return result;
}

template <class T, class Function>
auto on_device(const std::vector<T>& inputs, const Function& function) {
    const kiln::vector<T> data(inputs, queue());
    return read(kiln::make_transform_iterator(data.begin(), function),
                kiln::make_transform_iterator(data.end(), function));
}

template <class T, class Function>
auto on_host(const std::vector<T>& inputs, const Function& function) {
    std::vector<std::decay_t<decltype(function(inputs[0]))>> results(inputs.size());
    std::transform(inputs.begin(), inputs.end(), results.begin(), function);
    return results;
}

/// The results must be of one type, too, or this does not compile.
template <class T, class Function>
bool agree(const std::vector<T>& inputs, const Function& function) {
    return on_device(inputs, function) == on_host(inputs, function);
}

}  // namespace support
