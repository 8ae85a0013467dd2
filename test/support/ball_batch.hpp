// A batch of point sets, the ways to solve it, and the check of the results.
#pragma once

#include <kiln/algorithm/miniball.hpp>

#include "support/ball_oracle.hpp"
#include "support/guarded.hpp"
#include "support/point_families.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace support {

template <class T, std::size_t D>
struct ball_batch {
    using ball = kiln::ball<T, D>;
    using certified = kiln::certified_ball<T, D>;

    std::vector<T> coordinates;
    std::vector<std::int64_t> offsets{0};
    std::mt19937 random{1};

    std::size_t size() const { return offsets.size() - 1; }
    std::int64_t point_count() const { return static_cast<std::int64_t>(coordinates.size() / D); }

    template <class Number = T>
    ball_batch& add(const std::vector<Number>& set) {
        for (const Number x : set) coordinates.push_back(static_cast<T>(x));
        offsets.push_back(point_count());
        return *this;
    }

    ball_batch& add(const std::string& family, std::size_t points, std::size_t sets = 1) {
        for (std::size_t i = 0; i < sets; ++i)
            add(make_point_set(family, D, points, std::numeric_limits<T>::epsilon(), random));
        return *this;
    }

    std::vector<certified> on_host() const {
        std::vector<certified> balls(size());
        BOOST_CHECK(kiln::miniball<D>(coordinates.begin(), coordinates.end(), offsets.begin(), offsets.end(),
                                      balls.begin()) == balls.end());
        return balls;
    }

    std::vector<certified> by_offsets(const compute::command_queue& on = queue(),
                                      kiln::miniball_variant variant = kiln::miniball_variant::automatic) const {
        const guarded<T> input(coordinates, 1, on);
        const guarded<std::int64_t> bounds(offsets, 1, on);
        const guarded<certified> balls(std::vector<certified>(size()), 1, on);
        BOOST_CHECK(kiln::miniball<D>(input.begin(), input.end(), bounds.begin(), bounds.end(), balls.begin(), variant,
                                      on) == balls.end());
        return balls.to_host();
    }

    std::vector<ball> in_sets_of(std::size_t points) const {
        const guarded<T> input(coordinates, 1);
        const guarded<ball> balls{std::vector<ball>(size())};
        BOOST_CHECK(kiln::miniball<D>(input.begin(), input.end(), points, balls.begin(), queue()) == balls.end());
        return balls.to_host();
    }

    void check(const std::vector<certified>& balls) const {
        BOOST_TEST_REQUIRE(balls.size() == size());
        for (std::size_t i = 0; i < size(); ++i) {
            const std::string fault = fault_of(balls[i], offsets[i], offsets[i + 1]);
            BOOST_TEST(fault.empty(), "set " << i << " of " << offsets[i + 1] - offsets[i] << " points: " << fault);
        }
    }

    /// Plain balls borrow their certificates from the host. The oracle takes those on no trust.
    void check(const std::vector<ball>& balls) const {
        std::vector<certified> both = on_host();
        BOOST_TEST_REQUIRE(balls.size() == size());
        for (std::size_t i = 0; i < size(); ++i) {
            both[i].center = balls[i].center;
            both[i].radius = balls[i].radius;
        }
        check(both);
    }

private:
    static std::string fault_of_void(const certified& found, kiln::ball_status status) {
        const bool is_empty = status == kiln::ball_status::empty;
        const auto is_void = [&](T x, T if_empty) { return is_empty ? x == if_empty : std::isnan(x); };
        const bool is_right = found.status == status && found.support_count == 0 && is_void(found.radius, -1) &&
                              is_void(found.lower_bound, -1) &&
                              std::all_of(found.center.begin(), found.center.end(), [&](T x) { return is_void(x, 0); });
        return is_right ? "" : "it should have no ball, with status " + std::to_string(static_cast<int>(status));
    }

    std::string fault_of(const certified& found, std::int64_t first, std::int64_t end) const {
        if (first < 0 || first > end || end > point_count())
            return fault_of_void(found, kiln::ball_status::invalid_offsets);
        if (first == end) return fault_of_void(found, kiln::ball_status::empty);
        std::vector<exact_point> points;
        for (auto i = static_cast<std::size_t>(first); i < static_cast<std::size_t>(end); ++i) {
            const T* const point = &coordinates[i * D];
            if (!std::all_of(point, point + D, [](T x) { return std::isfinite(x); }))
                return fault_of_void(found, kiln::ball_status::not_finite);
            points.emplace_back(point, point + D);
        }
        if (found.status != kiln::ball_status::converged) return "it did not converge";

        using limits = std::numeric_limits<T>;
        static const bool flushes = sizeof(T) == 4 && !target_of(queue()).device.has_float_denormals;
        claimed_ball claim{
            {found.center.begin(), found.center.end()},    found.radius, found.lower_bound, {}, limits::epsilon(),
            flushes ? limits::min() : limits::denorm_min()};
        for (std::size_t i = 0; i < found.support.size(); ++i) {
            if (i < found.support_count) claim.support.push_back(found.support[i] - static_cast<std::size_t>(first));
            if (i >= found.support_count && found.support[i] != 0) return "a spare support index is not 0";
        }
        return find_fault(claim, points);
    }
};

}  // namespace support
