// What the members of kiln::on() have asked of a call, with their types erased.
#pragma once

#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/from_iterator.hpp>
#include <kiln/detail/range/memory_list.hpp>
#include <kiln/error.hpp>
#include <kiln/functional.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace kiln::detail {

/// A count in device memory.
struct count_source {
    template <class Iterator>
    explicit count_source(const Iterator& at) {
        using number = number_t<element_of<Iterator>>;
        static_assert(std::is_integral_v<number>, "kiln: give `limit` a device iterator of integers");
        const auto range = detail::as_range(at);
        if (range.capacity() == 0) throw invalid_argument("kiln: the limit lies beyond the end of its buffer");
        memory.role = "limit";
        range.list_memory(memory, {1});
        read = [range] {
            return detail::convert<std::uint64_t>(
                (kiln::max)(detail::convert<number>(range.load(first_index())), constant<number{}>));
        };
    }

    memory_list memory;
    std::function<index_expr()> read;
};

struct call_options {
    std::optional<compute::wait_list> after;
    compute::event* signal = nullptr;
    std::optional<count_source> limit;
    bool is_reproducible = false;
};

}  // namespace kiln::detail
