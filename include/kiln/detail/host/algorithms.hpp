// The host's versions of the calls that the standard library lacks, or in which it converts or checks otherwise.
#pragma once

#include <kiln/detail/host/call.hpp>
#include <kiln/detail/range/argument_checker.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln::detail::host {

/// Checks that an Output can hold a position or a count.
template <class Output>
void check_position(const call_base& call, std::uint64_t position) {
    using element = host_element<Output>;
    if constexpr (is_number<element>) {
        constexpr std::uint64_t most = largest_position<buffer_range<element>>();
        if (position > most) argument_checker(call.algorithm(), nullptr).reject_position("output", most);
    }
}

/// Writes nothing unless all positions fit.
template <class Output>
Output write_positions(const call_base& call, const std::vector<std::uint64_t>& positions, Output result) {
    if (!positions.empty()) check_position<Output>(call, *std::max_element(positions.begin(), positions.end()));
    for (const std::uint64_t each : positions) host::put(result, each);
    return result;
}

/// Gives a call the nullptr that stands for the End of a second range that has none.
template <class End, class Call>
auto with_end(Call on_device) {
    return [on_device](auto first, auto last, auto second, const auto&... rest) {
        if constexpr (std::is_null_pointer_v<End>) {
            return on_device(first, last, second, nullptr, rest...);
        } else {
            return on_device(first, last, second, rest...);
        }
    };
}

template <class Index>
std::uint64_t index_of(const Index& index) {
    static_assert(std::is_integral_v<number_t<Index>>, "kiln: index with an integer, an enum or a KILN_STRONG_TYPE id");
    return static_cast<std::uint64_t>(detail::to_number(index));
}

/// The indexed range has `size` elements.
template <class Map, class Input, class Output>
void gather(Map map, const Map& map_last, const Input& input, std::size_t size, Output result) {
    for (; map != map_last; ++map) {
        const std::uint64_t index = host::index_of<host_element<Map>>(*map);
        if (index < size) {
            host::put<Output, host_element<Input>>(result, *detail::advanced(input, index));
        } else if constexpr (is_storable<host_element<Input>>) {
            host::put(result, detail::zero<host_element<Input>>());
        } else {
            host::put(result, host_element<Input>());
        }
    }
}

/// passes() tells for each element in turn whether it is written.
template <class Input, class Map, class Output, class Passes>
void scatter(Input first, const Input& last, Map map, const Output& result, std::size_t size, const Passes& passes) {
    for (; first != last; ++first, ++map) {
        const std::uint64_t index = host::index_of<host_element<Map>>(*map);
        if (!passes() || index >= size) continue;
        Output place = detail::advanced(result, index);
        host::put<Output, host_element<Input>>(place, *first);
    }
}

/// `bin_of` gives a number beyond all bins for an element that is in none.
template <class OnDevice, class Input, class Counts, class Bin>
void histogram(const char* algorithm, const OnDevice& on_device, Input first, Input last, Counts counts_first,
               Counts counts_last, const Bin& bin_of, const execution& where) {
    call frame(algorithm, where);
    const auto input = frame.reads(first, last);
    const auto counts = frame.updates(counts_first, counts_last, host_access::write);
    const auto on_host = [&](auto from, auto to, auto output, auto /*end*/) {
        std::vector<std::uint64_t> found(counts.count);
        for (; from != to; ++from) {
            const std::uint64_t bin = bin_of(*from);
            if (bin < found.size()) ++found[static_cast<std::size_t>(bin)];
        }
        host::write_positions(frame, found, output);
    };
    frame.run(effort::light, on_host, on_device, input, counts);
}

template <class Sum, class Keys, class Weights, class Sums>
void add_by_bin(Keys first, const Keys& last, Weights weight, Sums sums, const Sums& sums_last) {
    using given = number_t<host_element<Sums>>;
    // A running sum of floats would stop growing where a device's does not.
    using wide = std::conditional_t<std::is_floating_point_v<Sum>, double, Sum>;
    std::vector<wide> found(static_cast<std::size_t>(std::distance(sums, sums_last)));
    for (; first != last; ++first, ++weight) {
        const std::uint64_t bin = host::index_of<host_element<Keys>>(*first);
        if (bin < found.size())
            found[static_cast<std::size_t>(bin)] +=
                static_cast<wide>(detail::to_element<given, host_element<Weights>>(*weight));
    }
    for (const wide each : found) host::put(sums, static_cast<given>(each));
}

template <class Offsets>
std::vector<std::size_t> checked_offsets(const call_base& call, Offsets first, Offsets last, std::size_t count) {
    const std::vector<std::uint64_t> offsets = detail::read_offsets(call.algorithm(), first, last);
    check_offsets(call.algorithm(), offsets, count);
    return {offsets.begin(), offsets.end()};
}

/// The generator takes an Index, or nothing.
template <class... Index, class OnDevice, class Iterator, class Generator>
void generate(call& frame, const OnDevice& on_device, Iterator first, Iterator last, Generator& generator) {
    const auto function = host::calls<Index...>(generator);
    const auto on_host = [](auto from, auto to, const auto& next) {
        for (std::uint64_t i = 0; from != to; ++i) host::put(from, next(Index{i}...));
    };
    constexpr bool converts = device_converts<result_of<decltype(function), Index...>, Iterator>;
    frame.run(effort::light, on_host, on_device, frame.updates<converts>(first, last, host_access::write), function);
}

template <class OnDevice, class Output, class Function, class First, class... Second>
Output transform(call& frame, const OnDevice& on_device, Output result, Function& function, const First& first,
                 const Second&... second) {
    if constexpr (is_placeholder_expression<Function>) {
        if (detail::changed_by<typename First::element, typename Second::element...>(function) !=
            std::array<bool, 1 + sizeof...(Second)>{})
            frame.reject({"an expression that writes its arguments needs device ranges"});
    }
    const auto change = host::calls<typename First::element, typename Second::element...>(function);
    using value = result_of<decltype(change), typename First::element, typename Second::element...>;
    const auto on_host = [](auto from, auto to, typename Second::iterator... other, Output output,
                            const auto& value_of) {
        for (; from != to; ++from) host::put(output, value_of(*from, *other++...));
        return output;
    };
    return frame.run(effort::elementwise, on_host, on_device, first, second...,
                     frame.writes_in_step<value>(result, first.count), change);
}

template <class First, class Second>
Second swap_ranges(First first, const First& last, Second second) {
    if constexpr (std::is_same_v<host_element<First>, host_element<Second>>) {
        return std::swap_ranges(first, last, second);
    } else {
        while (first != last) {
            const host_element<First> own = *first;
            host::put<First, host_element<Second>>(first, *second);
            host::put(second, own);
        }
        return second;
    }
}

/// Returns the length of the run of equal keys that begins at `first`, and moves that past it.
template <class Keys, class Predicate>
std::size_t take_run(Keys& first, const Keys& last, const Predicate& are_equal) {
    std::size_t length = 1;
    for (Keys before = first++; first != last && are_equal(*before, *first); before = first++) ++length;
    return length;
}

/// Loops over blocks of this many elements have a length that the compiler knows, and totals that need few bits.
inline constexpr std::ptrdiff_t block_length = 256;

template <class Iterator, class Predicate>
std::size_t count_if(Iterator first, const Iterator& last, const Predicate& passes) {
    std::size_t count = 0;
    if constexpr (is_contiguous<Iterator>) {
        for (; last - first >= block_length; first += block_length) {
            unsigned in_block = 0;
            for (std::ptrdiff_t i = 0; i < block_length; ++i) in_block += passes(first[i]) ? 1U : 0U;
            count += in_block;
        }
    }
    return count + static_cast<std::size_t>(std::count_if(first, last, passes));
}

/// Copying such an element costs far less than a branch that the processor did not foresee.
template <class Iterator, class Element = host_element<Iterator>>
inline constexpr bool is_packable =
    is_contiguous<Iterator> && sizeof(Element) <= 16 &&
    std::conjunction_v<std::is_trivially_default_constructible<Element>, std::is_trivially_copy_constructible<Element>,
                       std::is_trivially_copy_assignable<Element>>;

/// With a Lead of 1, `keeps` also gets the element before, and the first element is kept.
/// If the input is packable, the output may be the same range.
template <std::size_t Lead, class Input, class Output, class Test>
Output copy_kept(Input first, const Input& last, Output result, const Test& keeps) {
    using element = host_element<Input>;
    Input before = first;
    if (Lead == 1 && first != last) host::put<Output, element>(result, *first++);
    const auto is_kept = [&] {
        if constexpr (Lead == 1) {
            return static_cast<bool>(keeps(*before, *first));
        } else {
            return static_cast<bool>(keeps(*first));
        }
    };
    if constexpr (is_packable<Input>) {
        while (last - first >= block_length) {
            std::array<element, block_length> packed;
            std::size_t size = 0;
            for (std::ptrdiff_t i = 0; i < block_length; ++i, before = first++) {
                packed[size] = *first;
                size += is_kept() ? 1U : 0U;
            }
            for (std::size_t i = 0; i < size; ++i) host::put(result, packed[i]);
        }
    }
    for (; first != last; before = first++) {
        if (is_kept()) host::put<Output, element>(result, *first);
    }
    return result;
}

template <std::size_t Lead, class Iterator, class Test>
Iterator move_kept(Iterator first, Iterator last, const Test& keeps) {
    if constexpr (is_packable<Iterator>) {
        return host::copy_kept<Lead>(first, last, first, keeps);
    } else if constexpr (Lead == 1) {
        return std::unique(first, last, std::not_fn(keeps));
    } else {
        return std::remove_if(first, last, std::not_fn(keeps));
    }
}

/// Selects a piece at a time on a device, through a buffer, so the output may be the input. With a Lead of 1, a piece
/// also has the element before it. select(begin, end, output, keeps, the last argument) is the call on device ranges.
template <std::size_t Lead, class Input, class Output, class Test, class Select>
Output select_in_pieces(const call_base& call, device_call& device, Input first, std::size_t count, Output result,
                        const Test& keeps, const Select& select) {
    using from = host_element<Input>;
    using to = host_element<Output>;
    for_each_piece(device, {count}, [&](std::size_t done, std::size_t size) {
        const std::size_t lead = (std::min)(done, Lead), length = lead + size;
        const compute::buffer input(device.scratch(length * sizeof(from))), output(device.scratch(length * sizeof(to)));
        upload(device, detail::address_of(first) + (done - lead), input.get(), length * sizeof(from));
        std::size_t kept = 0;
        call.nest(device, [&](const execution& nested) {
            kept = select(compute::buffer_iterator<from>(input, 0), compute::buffer_iterator<from>(input, length),
                          compute::buffer_iterator<to>(output, 0), keeps, nested)
                       .get_index() -
                   lead;
        });
        if (kept != 0) download(device, output.get(), detail::address_of(result), kept * sizeof(to), lead * sizeof(to));
        result = detail::advanced(result, kept);
    });
    return result;
}

/// Partitions each piece on a device, and rotates its front to join the others.
template <class Iterator, class Predicate, class Partition>
Iterator partition_in_pieces(const call_base& call, device_call& device, Iterator first, std::size_t count,
                             const Predicate& predicate, const Partition& partition) {
    using element = host_element<Iterator>;
    Iterator middle = first;
    for_each_piece(device, {count}, [&](std::size_t done, std::size_t size) {
        const Iterator piece = detail::advanced(first, done);
        const compute::buffer data(device.scratch(size * sizeof(element)));
        upload(device, detail::address_of(piece), data.get(), size * sizeof(element));
        std::size_t front = 0;
        call.nest(device, [&](const execution& nested) {
            using position = compute::buffer_iterator<element>;
            front = partition(position(data, 0), position(data, size), predicate, nested).get_index();
        });
        download(device, data.get(), detail::address_of(piece), size * sizeof(element));
        middle = std::rotate(middle, piece, detail::advanced(piece, front));
    });
    return middle;
}

/// Returns the indices of the first `wanted` elements of a stable sort.
template <class Keys, class Less>
std::vector<std::size_t> first_indices(const Keys& first, std::size_t count, std::size_t wanted, const Less& less) {
    const auto goes_first = [&](std::size_t i, std::size_t j) -> bool {
        const Keys a = detail::advanced(first, i), b = detail::advanced(first, j);
        return i < j ? !less(*b, *a) : i != j && less(*a, *b);
    };
    std::vector<std::size_t> heap;
    heap.reserve(wanted);
    for (std::size_t i = 0; i < count && wanted != 0; ++i) {
        if (heap.size() == wanted) {
            if (!goes_first(i, heap.front())) continue;
            std::pop_heap(heap.begin(), heap.end(), goes_first);
            heap.pop_back();
        }
        heap.push_back(i);
        std::push_heap(heap.begin(), heap.end(), goes_first);
    }
    std::sort_heap(heap.begin(), heap.end(), goes_first);
    return heap;
}

template <class Input, class Output>
Output copy_at(const std::vector<std::size_t>& indices, const Input& first, Output result) {
    for (const std::size_t i : indices) host::put<Output, host_element<Input>>(result, *detail::advanced(first, i));
    return result;
}

}  // namespace kiln::detail::host
