// Ranges made of other ranges: zip, permutation, strided, reversed and transformed.
#pragma once

#include <kiln/detail/arithmetic.hpp>
#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/range/computed.hpp>
#include <kiln/detail/range/function.hpp>
#include <kiln/detail/range/memory.hpp>
#include <kiln/error.hpp>

#include <boost/tuple/tuple.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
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
        return std::apply([](const Parts&... part) { return (std::min)({part.capacity()...}); }, parts);
    }

    std::size_t capacity_before() const {
        return std::apply([](const Parts&... part) { return (std::min)({part.capacity_before()...}); }, parts);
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
    std::size_t capacity_before() const { return map.capacity_before(); }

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
    std::size_t capacity_before() const { return base_.capacity_before() / stride_; }

    void list_memory(memory_list& list, extent used) const {
        used.step *= stride_;
        base_.list_memory(list, used);
    }

private:
    Base base_;
    std::size_t stride_;
};

/// Element i is the one that lies i + 1 before the start of `end`, as with std::reverse_iterator.
template <class Base>
struct reversed_range {
    using value_type = typename Base::value_type;
    static constexpr bool is_writable = Base::is_writable;

    Base end;

    expr<value_type> load(const index_expr& i) const { return end.load(~i); }

    template <class Value>
    void store(const index_expr& i, const Value& value) const {
        end.store(~i, value);
    }

    void advance(std::ptrdiff_t distance) { end.advance(-distance); }

    std::ptrdiff_t distance_to(const reversed_range& other) const {
        const std::ptrdiff_t distance = other.end.distance_to(end);
        if (other.moved_by(distance).distance_to(end) != 0) {
            throw invalid_argument(
                "kiln: a strided range can be reversed only from an end that is a whole number of strides from its "
                "start. Make that with kiln::make_strided_iterator_end");
        }
        return distance;
    }

    std::size_t capacity() const { return moved_by(-1).capacity() == 0 ? 0 : end.capacity_before(); }
    std::size_t capacity_before() const { return end.capacity(); }

    void list_memory(memory_list& list, extent used) const {
        const std::size_t span = used.count == 0 ? 0 : (used.count - 1) * used.step + 1;
        used.is_reversed = !used.is_reversed;
        moved_by(-static_cast<std::ptrdiff_t>(span)).list_memory(list, used);
    }

private:
    Base moved_by(std::ptrdiff_t distance) const {
        Base moved = end;
        moved.advance(distance);
        return moved;
    }
};

/// Element i is function(base[i]).
template <class Base, class Function>
struct transform_range : read_only_range {
    using value_type = result_of_call<Function, typename Base::value_type>;

    transform_range(Base input, Function applied) : base(std::move(input)), function(std::move(applied)) {}

    expr<value_type> load(const index_expr& i) const {
        return detail::lift(detail::call_function(function, base.load(i)));
    }

    void advance(std::ptrdiff_t distance) { base.advance(distance); }
    std::ptrdiff_t distance_to(const transform_range& other) const { return base.distance_to(other.base); }
    std::size_t capacity() const { return base.capacity(); }
    std::size_t capacity_before() const { return base.capacity_before(); }

    void list_memory(memory_list& list, extent used) const {
        base.list_memory(list, used);
        list_views<typename Base::value_type>(list, function);
    }

    Base base;
    Function function;
};

/// Each element is the result of a function of no arguments.
template <class Function>
struct generated_range : computed_range, read_only_range {
    using value_type = result_of_call<Function>;

    generated_range(Function called, std::ptrdiff_t start) : computed_range{start}, function(std::move(called)) {}

    expr<value_type> load(const index_expr& /*i*/) const { return detail::lift(detail::call_function(function)); }
    void list_memory(memory_list& list, extent /*used*/) const { list_views<>(list, function); }

    Function function;
};

}  // namespace kiln::detail
