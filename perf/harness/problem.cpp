#include "harness/problem.hpp"

#include "harness/random.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace perf {
namespace {

std::size_t range_start(const array& data) { return data.offset * data.element_bytes; }

std::size_t range_end(const array& data) { return (data.offset + data.count) * data.element_bytes; }

bool same_between(const array& left, const array& right, std::size_t first, std::size_t last) {
    return std::memcmp(left.bytes.data() + first, right.bytes.data() + first, last - first) == 0;
}

}  // namespace

array make_guarded_array(std::size_t offset, std::size_t count, std::size_t element_bytes) {
    array made{offset, count, element_bytes, {}};
    if (std::max(offset, count) > made.bytes.max_size() / element_bytes / 2) {
        throw std::length_error("the data is too large to address");
    }
    made.bytes.resize(range_end(made) + array::trailing_guards * element_bytes);

    // The pattern varies, so that a contender that only permutes the guards is caught too.
    const auto fill = [&made](std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i) made.bytes[i] = static_cast<std::byte>(scramble(~i));
    };
    fill(0, range_start(made));
    fill(range_end(made), made.bytes.size());
    return made;
}

std::string check_result(const problem& task, const arrays& result) {
    for (std::size_t index = 0; index < result.size(); ++index) {
        const array& before = task.initial[index];
        const array& after = result[index];
        if (!same_between(before, after, 0, range_start(before))) return "wrote before the range";
        if (!same_between(before, after, range_end(before), before.bytes.size())) return "wrote past the range";
    }
    return task.find_fault(task.initial, result);
}

}  // namespace perf
