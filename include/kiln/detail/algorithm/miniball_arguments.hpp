// What both forms of kiln::miniball do with their coordinates and their output.
#pragma once

#include <kiln/ball.hpp>
#include <kiln/detail/adapter/argument_checker.hpp>
#include <kiln/detail/strategy/for_each_index.hpp>
#include <kiln/detail/strategy/miniball.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace kiln::detail {

template <std::size_t Dimension, class Coordinates>
class miniball_arguments {
public:
    using real = element_of<Coordinates>;
    static_assert(Dimension >= 1 && Dimension <= 16, "kiln::miniball: choose a dimension from 1 to 16");
    static_assert(std::is_same_v<real, float> || std::is_same_v<real, double>,
                  "kiln::miniball: give the coordinates as float or double");

    miniball_arguments(const Coordinates& first, const Coordinates& last, const compute::command_queue& queue)
        : check("miniball", queue), queue_(queue), coordinates_(check.reads("coordinate range", first, last)) {
        if (coordinates_.count % Dimension != 0) {
            check.reject({decimal(coordinates_.count), " coordinates are not a whole number of points in ",
                          decimal(Dimension), " dimensions"});
        }
    }

    std::size_t point_count() const { return coordinates_.count / Dimension; }

    /// `sets` is a point count or the trace of the offsets.
    template <class Balls, class Sets>
    Balls solve(Balls first, std::size_t count, const Sets& sets) {
        using result = ball<real, Dimension>;
        constexpr bool takes_balls =
            std::is_same_v<element_of<Balls>, result> || std::is_same_v<range_of<Balls>, discard_range>;
        static_assert(takes_balls,
                      "kiln::miniball: make the output a range of kiln::ball<T, Dimension>, with the coordinates' T");
        const auto balls = check.writes("ball range", first, count);
        const trace load(
            [&](trace& record) { record.result = detail::node_of(coordinates_.range.load(index_parameter(record))); });
        const trace store([&](trace& record) {
            const index_expr i = index_parameter(record);
            const expr<result> value(record.parameter(type_of<result>()));
            if constexpr (takes_balls) balls.range.store(i, value);
        });
        call run(queue_);
        run_miniball(run, {Dimension, type_of<real>(), load, store, point_count(), count}, sets);
        return first + static_cast<std::ptrdiff_t>(count);
    }

    argument_checker check;

private:
    const compute::command_queue& queue_;
    counted_range<range_of<Coordinates>> coordinates_;
};

}  // namespace kiln::detail
