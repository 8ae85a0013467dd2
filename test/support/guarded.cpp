#include "support/guarded.hpp"

#include <algorithm>
#include <cstdint>
#include <random>
#include <utility>

namespace support {
namespace {

constexpr std::size_t trailing_guards = 19;
constexpr unsigned char guard_byte = 0xa5;

}  // namespace

guarded_bytes::guarded_bytes(const void* data, std::size_t count, std::size_t element_bytes, std::size_t offset,
                             compute::command_queue queue)
    : count_(count),
      element_bytes_(element_bytes),
      offset_(offset),
      queue_(std::move(queue)),
      buffer_(queue_.get_context(), (offset + count + trailing_guards) * element_bytes) {
    std::vector<unsigned char> all(buffer_.size(), guard_byte);
    std::copy_n(static_cast<const unsigned char*>(data), count * element_bytes, &all[offset * element_bytes]);
    queue_.enqueue_write_buffer(buffer_, 0, all.size(), all.data());
}

void guarded_bytes::read(void* data) const {
    std::vector<unsigned char> all(buffer_.size());
    queue_.enqueue_read_buffer(buffer_, 0, all.size(), all.data());
    unsigned char* const range = &all[offset_ * element_bytes_];
    std::copy_n(range, count_ * element_bytes_, static_cast<unsigned char*>(data));
    const auto is_guard = [](unsigned char byte) { return byte == guard_byte; };
    BOOST_CHECK_MESSAGE(std::all_of(all.data(), range, is_guard) &&
                            std::all_of(range + count_ * element_bytes_, all.data() + all.size(), is_guard),
                        "a guard changed beside " << count_ << " elements at offset " << offset_);
}

boost::test_tools::predicate_result guarded_bytes::holds(const void* expected, std::size_t count) const {
    std::vector<unsigned char> found(count_ * element_bytes_);
    read(found.data());
    const auto* const wanted = static_cast<const unsigned char*>(expected);
    // Unoptimised, this is a hundred times as fast as the search for a difference.
    if (count == count_ && std::equal(found.data(), found.data() + found.size(), wanted)) return true;
    const auto differences = std::mismatch(found.begin(), found.end(), wanted, wanted + count * element_bytes_);
    boost::test_tools::predicate_result result(false);
    result.message() << count_ << " elements of " << element_bytes_ << " bytes at offset " << offset_
                     << " first differ at "
                     << static_cast<std::size_t>(differences.first - found.begin()) / element_bytes_;
    return result;
}

void fill_randomly(void* data, std::size_t bytes, std::size_t seed) {
    std::mt19937_64 random(seed);
    for (std::size_t done = 0; done < bytes; done += 8) {
        const std::uint64_t word = random();
        std::memcpy(static_cast<unsigned char*>(data) + done, &word, std::min<std::size_t>(8, bytes - done));
    }
}

}  // namespace support
