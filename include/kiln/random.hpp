/// \file
/// Random numbers for kernels.
#pragma once

#include <kiln/detail/kernels/language.hpp>
#include <kiln/detail/language/source.hpp>
#include <kiln/functional.hpp>
#include <kiln/statements.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <type_traits>

namespace kiln {
namespace detail {

using philox_block = std::array<std::uint32_t, 4>;

/// kernels/language/philox.cl has the same for a device.
inline philox_block philox(std::uint64_t seed, std::uint64_t stream, std::uint64_t block) {
    const auto low = [](std::uint64_t both) { return static_cast<std::uint32_t>(both); };
    const auto high = [](std::uint64_t both) { return static_cast<std::uint32_t>(both >> 32); };
    philox_block words{low(block), high(block), low(stream), high(stream)};
    for (std::uint32_t done = 0; done < 10; ++done) {
        const std::uint64_t first = std::uint64_t{words[0]} * 0xd2511f53U;
        const std::uint64_t second = std::uint64_t{words[2]} * 0xcd9e8d57U;
        words = {high(second) ^ words[1] ^ (low(seed) + done * 0x9e3779b9U), low(second),
                 high(first) ^ words[3] ^ (high(seed) + done * 0xbb67ae85U), low(first)};
    }
    return words;
}

inline void add_philox(source& code) {
    code.declare({"static inline uint4 kiln_philox(ulong, ulong, ulong);"});
    code.include(kernels::language_philox);
}

inline std::string name_uint4(source& /*code*/) { return "uint4"; }

inline expr<philox_block> philox(const expr<std::uint64_t>& seed, const expr<std::uint64_t>& stream,
                                 const expr<std::uint64_t>& block) {
    trace* const record = recording_trace;
    if (record == nullptr) return from_native(philox(native(seed), native(stream), native(block)));
    record->use_library(add_philox);
    const node_id words = record->formula({device_type::kind::named, sizeof(philox_block), name_uint4},
                                          "kiln_philox($0, $1, $2)", {node_of(seed), node_of(stream), node_of(block)});
    return expr<philox_block>(symbol{record->read({words}, variable_type<philox_block>)});
}

}  // namespace detail

/// Random numbers that need no state in memory, from Philox 4x32-10.
///
///     kiln::vector<float> v(8);
///     kiln::generate(v, [](auto i) { return kiln::random_stream(42, i).uniform(); });
///     assert(v.at(5) == kiln::random_stream(42, 5).uniform());
///
/// Each pair of a seed and a stream number is a sequence of its own, of 2^64 blocks of four words. The seed is Philox's
/// key, and the counter has the block in its low half and the stream in its high half. With any device value among the
/// arguments, the stream gives device values. With none, it is a plain C++ object that gives the same numbers.
///
/// \cost Every four words take twenty multiplications.
template <bool GivesDeviceValues>
class random_stream {
    template <class T>
    using value = std::conditional_t<GivesDeviceValues, var<T>, T>;

public:
    /// Starts a stream. To go on in a later launch, pass a first block that lies beyond those used so far.
    template <class Seed, class Stream, class Block = detail::constant_number<0>>
    random_stream(const Seed& seed, const Stream& stream, const Block& first_block = {})
        : seed_(widen(seed)), stream_(widen(stream)), next_block_(widen(first_block)) {}

    /// The next 32 bits.
    value<std::uint32_t> bits() {
        const auto refill = [this] {
            words_ = detail::philox(seed_, stream_, next_block_++);
            left_ = constant<4U>;
        };
        if constexpr (GivesDeviceValues) {
            kiln::if_(left_ == constant<0U>, refill);  // Outside loops, the driver's compiler decides this.
        } else if (left_ == 0) {
            refill();
        }
        --left_;
        // The words move up, since an index that only the device knows would take them out of registers.
        const value<detail::philox_block> old = words_;
        words_ = kiln::make<detail::philox_block>(old[1], old[2], old[3], old[3]);
        return old[0];
    }

    /// A multiple of 2^-24 for a float, or of 2^-53 for a double, in [0, 1). It takes one word, or two. In a generic
    /// lambda, C++ wants `random.template uniform<double>()`.
    template <class T = float>
    value<T> uniform() {
        static_assert(detail::is_one_of<T, float, double>,
                      "kiln::random_stream: ask for float or double, or use bits()");
        if constexpr (std::is_same_v<T, double>) {
            const auto high = kiln::cast<std::uint64_t>(bits()) << constant<21>;
            return kiln::cast<T>(high | bits() >> constant<11>) * 0x1p-53;
        } else {
            return kiln::cast<T>(bits() >> constant<8>) * static_cast<T>(0x1p-24F);
        }
    }

    /// A normal deviate of mean 0 and variance 1, from two uniform ones by Box and Muller's method. The host and a
    /// device agree on it as closely as on log and cos.
    template <class T = float>
    value<T> normal() {
        const value<T> radius = kiln::sqrt(constant<-2> * kiln::log(constant<1> - uniform<T>()));
        return radius * kiln::cos(static_cast<T>(6.283185307179586) * uniform<T>());
    }

private:
    template <class Number>
    static value<std::uint64_t> widen(const Number& number) {
        if constexpr (GivesDeviceValues) {
            return detail::convert<std::uint64_t>(number);  // A constant then stays in the source.
        } else {
            return kiln::cast<std::uint64_t>(number);
        }
    }

    value<std::uint64_t> seed_, stream_, next_block_;
    value<detail::philox_block> words_{};
    value<std::uint32_t> left_{};
};

/// A stream gives device values if any of its arguments is one.
template <class... Arguments>
random_stream(const Arguments&...) -> random_stream<detail::any_expr<Arguments...>>;

}  // namespace kiln
