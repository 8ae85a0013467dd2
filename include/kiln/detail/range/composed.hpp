// Ranges made of other ranges: zip, permutation and strided.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/range/computed.hpp>
#include <kiln/detail/range/memory.hpp>
#include <kiln/error.hpp>

#include <boost/tuple/tuple.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

namespace kiln::detail {

template <class... Parts>
struct zip_range {
    static_assert(sizeof...(Parts) >= 1 && sizeof...(Parts) <= 10, "kiln: zip 1 to 10 ranges. For more, zip zips");
    using value_type = boost::tuple<typename Parts::value_type...>;
    static constexpr bool is_writable = (Parts::is_writable && ...);

    std::tuple<Parts...> parts;

    expr<value_type> load(const index_expr& i) const {
        return std::apply(
            [&](const Parts&... part) {
                // Braces fix the order, which a function's arguments would leave to the compiler.
                const std::tuple<expr<typename Parts::value_type>...> loaded{part.load(i)...};
                return std::apply([](const auto&... each) { return detail::compose<value_type>(each...); }, loaded);
            },
            parts);
    }

    template <class Value>
    void store(const index_expr& i, const Value& value) const {
        constexpr bool matches = parts_of<plain_t<Value>>::count == sizeof...(Parts);
        static_assert(matches, "kiln: write a tuple with a part for each range of the zip. kiln::make_tuple makes one");
        detail::for_each_number<(matches ? sizeof...(Parts) : 0)>(
            [&](auto number) { std::get<number>(parts).store(i, detail::get_part<number>(value)); });
    }

    void advance(std::ptrdiff_t distance) {
        std::apply([&](Parts&... part) { (part.advance(distance), ...); }, parts);
    }

    std::ptrdiff_t distance_to(const zip_range& other) const {
        return std::get<0>(parts).distance_to(std::get<0>(other.parts));
    }

    std::size_t capacity() const {
        return std::apply([](const Parts&... part) { return std::min({part.capacity()...}); }, parts);
    }

    void list_memory(memory_list& list, extent used) const {
        std::apply([&](const Parts&... part) { (part.list_memory(list, used), ...); }, parts);
    }
};

/// Element i is elements[map[i]].
template <class Elements, class Map>
struct permutation_range {
    using value_type = typename Elements::value_type;
    static constexpr bool is_writable = Elements::is_writable;

    Elements elements;
    Map map;

    expr<value_type> load(const index_expr& i) const {
        return detail::load_within(elements, elements.capacity(), detail::to_index(map.load(i)));
    }

    template <class Value>
    void store(const index_expr& i, const Value& value) const {
        detail::store_within(elements, elements.capacity(), detail::to_index(map.load(i)), value);
    }

    void advance(std::ptrdiff_t distance) { map.advance(distance); }
    std::ptrdiff_t distance_to(const permutation_range& other) const { return map.distance_to(other.map); }
    std::size_t capacity() const { return map.capacity(); }

    void list_memory(memory_list& list, extent used) const {
        map.list_memory(list, used.read_only());
        used.is_known = false;
        elements.list_memory(list, used);
    }
};

template <class Base>
class strided_range {
public:
    using value_type = typename Base::value_type;
    static constexpr bool is_writable = Base::is_writable;

    strided_range(Base base, std::ptrdiff_t stride)
        : base_(std::move(base)), stride_(static_cast<std::size_t>(stride)) {
        if (stride < 1) throw invalid_argument("kiln: a stride must be at least 1");
    }

    expr<value_type> load(const index_expr& i) const { return base_.load(i * std::uint64_t{stride_}); }

    template <class Value>
    void store(const index_expr& i, const Value& value) const {
        base_.store(i * std::uint64_t{stride_}, value);
    }

    void advance(std::ptrdiff_t distance) { base_.advance(distance * static_cast<std::ptrdiff_t>(stride_)); }

    /// Rounds away from zero, so that the base's own end makes an end at any stride.
    std::ptrdiff_t distance_to(const strided_range& other) const {
        const std::ptrdiff_t elements = base_.distance_to(other.base_);
        const auto steps =
            static_cast<std::ptrdiff_t>(divide_up(static_cast<std::size_t>(std::abs(elements)), stride_));
        return elements < 0 ? -steps : steps;
    }

    std::size_t capacity() const { return divide_up(base_.capacity(), stride_); }

    void list_memory(memory_list& list, extent used) const {
        used.step *= stride_;
        base_.list_memory(list, used);
    }

private:
    Base base_;
    std::size_t stride_;
};

}  // namespace kiln::detail
