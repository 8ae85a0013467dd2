// Measures the C++ standard library, on one thread.
#include "harness/host_workspace.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <utility>

namespace perf {
namespace {

/// Calls sort(first, last) on each segment of `items`. The offsets are the workspace's array of that index.
template <class Iterator, class Sort>
void sort_segments(Iterator items, host_workspace& data, std::size_t offsets, Sort sort) {
    for (const auto* end = data.begin<segment_offset>(offsets) + 1; end != data.end<segment_offset>(offsets); ++end) {
        sort(items + end[-1], items + end[0]);
    }
}

/// The standard library sorts one range, so keys and values are zipped and unzipped outside the timing.
template <class T>
prepared_call prepare_pairs(const std::shared_ptr<host_workspace>& data, std::size_t count, bool is_segmented) {
    const auto pairs = std::make_shared<std::vector<std::pair<T, sort_value>>>(count);
    const auto sort = [](auto first, auto last) {
        std::stable_sort(first, last, [](const auto& left, const auto& right) { return left.first < right.first; });
    };
    prepared_call ready{
        data,
        [=] { is_segmented ? sort_segments(pairs->begin(), *data, 2, sort) : sort(pairs->begin(), pairs->end()); }};
    ready.stage = [=] {
        for (std::size_t i = 0; i < count; ++i) (*pairs)[i] = {data->begin<T>(0)[i], data->begin<sort_value>(1)[i]};
    };
    ready.collect = [=] {
        for (std::size_t i = 0; i < count; ++i) {
            std::tie(data->begin<T>(0)[i], data->begin<sort_value>(1)[i]) = (*pairs)[i];
        }
    };
    return ready;
}

template <bool IsSegmented>
prepared_call prepare_sort_by_key(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<host_workspace>(task, queue);
    return with_type(task.load.type,
                     [&](auto zero) { return prepare_pairs<decltype(zero)>(data, task.load.size, IsSegmented); });
}

std::string library_version() {
#if defined(_LIBCPP_VERSION)
    return "libc++ " + std::to_string(_LIBCPP_VERSION);
#elif defined(_GLIBCXX_RELEASE)
    return "libstdc++ " + std::to_string(_GLIBCXX_RELEASE);
#else
    return "the compiler's own";
#endif
}

}  // namespace

peer standard_library_peer() {
    const auto reverse = [](auto first, auto last, auto& /*data*/) { std::reverse(first, last); };
    // std::iota would count in the element type, and a float stops rising at 2^24.
    const auto iota = [](auto first, auto last, auto& /*data*/) {
        using T = std::remove_pointer_t<decltype(first)>;
        if constexpr (std::is_integral_v<T>) {
            std::iota(first, last, std::make_unsigned_t<T>{});
        } else {
            std::generate(first, last, [i = std::int64_t{}]() mutable { return static_cast<T>(i++); });
        }
    };
    const auto sort = [](auto first, auto last, auto& /*data*/) { std::sort(first, last); };
    const auto segmented_sort = [](auto keys, auto /*last*/, host_workspace& data) {
        sort_segments(keys, data, 1, [](auto first, auto last) { std::sort(first, last); });
    };
    const std::string name = "standard library";
    return {name,
            library_version(),
            {
                {"reverse", name, on_range<host_workspace>(reverse)},
                {"sequence", name, on_range<host_workspace>(iota)},
                {"sort", name, on_range<host_workspace>(sort)},
                {"sort_host", name, on_range<host_workspace>(sort)},
                {"sort_host_by_comparator", name, on_range<host_workspace>(sort)},
                {"sort_by_comparator", name, on_range<host_workspace>(sort)},
                {"sort_by_key", name, prepare_sort_by_key<false>},
                {"segmented_sort", name, on_range<host_workspace>(segmented_sort)},
                {"segmented_sort_by_key", name, prepare_sort_by_key<true>},
            }};
}

}  // namespace perf
