// Turns the arguments of a call on host ranges into those of the same call on device ranges, and its result back.
#pragma once

#include <kiln/detail/host/range.hpp>
#include <kiln/detail/runtime/staging.hpp>
#include <kiln/detail/runtime/transfer.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace kiln::detail::host {

/// Stands for the result of a call that has none.
struct nothing {};

/// An argument, and how many ranges come before it.
template <class Argument>
struct numbered {
    const Argument& argument;
    std::size_t number;
};

template <class Use, class... Arguments>
auto with_numbers(const Use& use, const Arguments&... arguments) {
    std::size_t ranges = 0;
    // The braces fix the order.
    return std::apply(use, std::tuple{numbered<Arguments>{arguments, is_range<Arguments> ? ranges++ : 0}...});
}

/// The `size` elements from `first` on, of each range, as the device has them.
struct staged_piece {
    device_call& device;
    const staged_spans& staged;
    std::size_t first, size;

    template <class Argument>
    auto on_device(const numbered<Argument>& each) const {
        if constexpr (is_range<Argument>) {
            return each.argument.on_device(staged[each.number], size);
        } else {
            return std::tie(std::as_const(each.argument.given));
        }
    }

    /// Turns a device's result into the host's. An appended range comes back up to the position that lies in it.
    template <class Result, class Found, class... Numbered>
    Result to_host([[maybe_unused]] const Found& found, [[maybe_unused]] const Numbered&... all) const {
        if constexpr (std::is_same_v<Result, nothing>) {
            return {};
        } else if constexpr (std::is_same_v<Result, Found>) {
            return found;
        } else if constexpr (!compute::is_device_iterator<Found>::value) {
            return {to_host<typename Result::first_type>(found.first, all...),
                    to_host<typename Result::second_type>(found.second, all...)};
        } else {
            Result position{};
            (locate(position, found, all), ...);
            return position;
        }
    }

    template <class Iterator, class Found, class Argument>
    void locate([[maybe_unused]] Iterator& position, [[maybe_unused]] const Found& found,
                [[maybe_unused]] const numbered<Argument>& each) const {
        if constexpr (is_range<Argument>) {
            if constexpr (std::is_same_v<typename Argument::iterator, Iterator>) {
                const device_memory& memory = staged[each.number];
                if (found.get_buffer().get() != memory.buffer()) return;
                const std::size_t index = found.get_index() - memory.offset;
                position = detail::advanced(each.argument.at[0], first + index);
                if constexpr (is_appended<Argument>) {
                    if (index != 0)
                        download(device, memory.buffer(), detail::address_of(each.argument.at[0]),
                                 index * memory.element_bytes);
                }
            }
        }
    }
};

}  // namespace kiln::detail::host
