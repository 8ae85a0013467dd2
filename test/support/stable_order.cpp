#include "support/stable_order.hpp"

#include <algorithm>
#include <numeric>

namespace support {

template <class Wide>
std::vector<std::size_t> stable_order_of_wide_keys(const std::vector<Wide>& keys, bool descending) {
    std::vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return descending ? key_less(keys[b], keys[a]) : key_less(keys[a], keys[b]);
    });
    return order;
}

template std::vector<std::size_t> stable_order_of_wide_keys(const std::vector<std::int64_t>&, bool);
template std::vector<std::size_t> stable_order_of_wide_keys(const std::vector<std::uint64_t>&, bool);
template std::vector<std::size_t> stable_order_of_wide_keys(const std::vector<double>&, bool);

}  // namespace support
