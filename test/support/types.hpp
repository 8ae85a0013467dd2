// Element types of the kinds that users have.
#pragma once

#include <kiln/strong_type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace support {

enum class color : std::int16_t { infrared = -1, red, green, blue };

template <std::size_t Bytes>
using blob = std::array<unsigned char, Bytes>;

/// No arithmetic, no order and no public member.
class slot_id {
public:
    slot_id() = default;
    explicit slot_id(std::uint32_t value) : value_(value) {}
    std::uint32_t get() const { return value_; }

private:
    std::uint32_t value_ = 0;
};

}  // namespace support

KILN_STRONG_TYPE(support::slot_id, std::uint32_t)
