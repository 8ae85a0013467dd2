// The ranges of a call on host ranges: what each is to the host's version, and what it is to a device.
#pragma once

#include <kiln/detail/host/function.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/runtime/staging.hpp>

#include <boost/compute/iterator/buffer_iterator.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

namespace kiln::detail::host {

/// A range with its type erased. Its data is null unless its elements lie in a row.
struct range_use {
    host_span span;
    bool may_be_input = false;  // It is an output that may be the very range of an input.
    bool is_searched = false;   // The host would read only a few of them.
};

/// A range of `count` elements, of which the algorithm takes so many Iterators: its begin, its middle and its end.
template <class Iterator, std::size_t Iterators, bool Converts = true>
struct range_argument {
    using iterator = Iterator;
    using element = host_element<Iterator>;
    static constexpr bool runs_on_device = are_transferable<Iterator> && Converts, may_need_stand_ins = false;

    std::array<Iterator, Iterators> at;
    std::size_t count;
    range_use use;

    range_argument searched() const {
        range_argument marked = *this;
        marked.use.is_searched = true;
        return marked;
    }

    void add_needs(needs& /*all*/) const {}

    template <bool StandIns>
    auto on_host() const {
        return std::apply([](const auto&... each) { return std::make_tuple(each...); }, at);
    }

    /// The memory holds the range, or a piece of it that has `size` elements.
    auto on_device(const device_memory& memory, std::size_t size) const {
        const compute::buffer buffer(memory.buffer());
        const auto place = [&](const Iterator& each) {
            const auto index = (std::min)(static_cast<std::size_t>(each - at[0]), size);
            return compute::buffer_iterator<element>(buffer, memory.offset + index);
        };
        return std::apply([&](const auto&... each) { return std::make_tuple(place(each)...); }, at);
    }
};

/// Whether a device can write a Value to an Output. It converts only numbers.
template <class Value, class Output>
inline constexpr bool device_converts = std::is_same_v<Value, host_element<Output>> ||
                                        (is_number<Value> && is_number<host_element<Output>>);

template <class Iterator>
inline constexpr bool can_spill =
    std::is_default_constructible_v<host_element<Iterator>>&& std::is_move_assignable_v<host_element<Iterator>>;

/// An output of which the call writes as much as it has results, and returns the end. If the output is known to have
/// less room than there may be results, those go to a spare array first, so that too many change nothing.
template <class Iterator, bool Converts>
struct appended_range : range_argument<Iterator, 1, Converts> {
    using element = host_element<Iterator>;

    Iterator target;
    std::size_t room = 0;
    std::shared_ptr<void> spare;

    void spill_if_short() {
        if constexpr (is_contiguous<Iterator>) {
            using array = std::vector<std::conditional_t<std::is_same_v<element, bool>, char, element>>;
            constexpr bool takes_pointer = std::is_constructible_v<Iterator, element*>;
            if constexpr (can_spill<Iterator> &&
                          (takes_pointer || std::is_same_v<Iterator, typename array::iterator>)) {
                room = known_room::at(detail::address_of(target));
                if (room >= this->count) return;
                const auto elements = std::make_shared<array>(this->count);
                if constexpr (takes_pointer) {
                    this->at[0] = Iterator{reinterpret_cast<element*>(elements->data())};
                } else {
                    this->at[0] = elements->begin();
                }
                this->use.span.data = elements->data();
                spare = elements;
            }
        }
    }

    void check_end([[maybe_unused]] const char* algorithm, [[maybe_unused]] const Iterator& end) const {
        if constexpr (is_contiguous<Iterator>) {
            const auto written = static_cast<std::size_t>(end - this->at[0]);
            if (spare == nullptr || written <= room) return;
            reject_call(algorithm, {"there are ", decimal(written), " results, but the output has room for ",
                                    decimal(room), ". Resize it first"});
        }
    }

    /// Returns the end of the results in the user's range.
    Iterator deliver(const Iterator& end) const {
        if constexpr (is_contiguous<Iterator>) {
            if (spare != nullptr) return std::move(this->at[0], end, target);
        }
        return end;
    }
};

/// Writes a value, converted as a device would, and moves the output along.
template <class Output, class T>
void put(Output& result, const T& value) {
    *result = detail::to_host_element<Output>(value);
    ++result;
}

/// Any other argument goes to both versions as it is.
template <class T, bool RunsOnDevice = true>
struct value_argument {
    static constexpr bool runs_on_device = RunsOnDevice, may_need_stand_ins = false;

    const T& given;
    bool needs_device = false;

    void add_needs(needs& all) const { all.device = all.device || needs_device; }

    template <bool StandIns>
    auto on_host() const {
        return std::tie(given);
    }
};

template <class T>
value_argument<T> passes(const T& value) {
    return {value};
}

template <class Argument, class = void>
inline constexpr bool is_range = false;

template <class Argument>
inline constexpr bool is_range<Argument, std::void_t<typename Argument::iterator>> = true;

template <class Argument>
inline constexpr bool is_appended = false;

template <class Iterator, bool Converts>
inline constexpr bool is_appended<appended_range<Iterator, Converts>> = true;

}  // namespace kiln::detail::host
