// A peer's call of a primitive gets the problem's arrays as a list of ranges of words.
#pragma once

#include "harness/contender.hpp"
#include "problems/primitives.hpp"

#include <cstddef>
#include <memory>
#include <vector>

namespace perf {

template <class Iterator>
struct word_range {
    Iterator first, last;
};

template <class Workspace>
auto word_ranges(Workspace& data, const problem& task) {
    std::vector<word_range<decltype(data.template begin<word>(0))>> ranges;
    for (std::size_t i = 0; i < task.initial.size(); ++i)
        ranges.push_back({data.template begin<word>(i), data.template end<word>(i)});
    return ranges;
}

/// Prepares call(ranges, workspace).
template <class Workspace, class Call>
preparer on_words(Call call) {
    return [call](const problem& task, cl_command_queue queue) {
        const auto data = std::make_shared<Workspace>(task, queue);
        return prepared_call{data, [call, data, ranges = word_ranges(*data, task)] { call(ranges, *data); }};
    };
}

}  // namespace perf
