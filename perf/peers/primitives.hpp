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

template <class Word, class Workspace>
auto word_ranges(Workspace& data, const problem& task) {
    std::vector<word_range<decltype(data.template begin<Word>(0))>> ranges;
    for (std::size_t i = 0; i < task.initial.size(); ++i)
        ranges.push_back({data.template begin<Word>(i), data.template end<Word>(i)});
    return ranges;
}

/// Prepares by prepare(ranges, workspace, problem), for words of either size.
template <class Workspace, class Prepare>
preparer with_words(Prepare prepare) {
    return [prepare](const problem& task, cl_command_queue queue) {
        const auto data = std::make_shared<Workspace>(task, queue);
        return with_word_type(task.load.type, [&](auto zero) -> prepared_call {
            return prepare(word_ranges<decltype(zero)>(*data, task), data, task);
        });
    };
}

/// Prepares call(ranges, workspace).
template <class Workspace, class Call>
preparer on_words(Call call) {
    return with_words<Workspace>([call](const auto& ranges, const auto& data, const problem& /*task*/) {
        return prepared_call{data, [call, data, ranges] { call(ranges, *data); }};
    });
}

/// Prepares call(ranges, workspace), for an algorithm that is measured on uint32 alone.
template <class Workspace, class Call>
preparer on_uint32(Call call) {
    return [call](const problem& task, cl_command_queue queue) {
        const auto data = std::make_shared<Workspace>(task, queue);
        return prepared_call{data,
                             [call, data, ranges = word_ranges<std::uint32_t>(*data, task)] { call(ranges, *data); }};
    };
}

}  // namespace perf
