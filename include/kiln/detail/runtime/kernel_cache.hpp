// The programs of one device in one context, found by recipe type and traced graphs. Each is built once, and a build
// holds up only the threads that wait for that same program.
#pragma once

#include <kiln/detail/runtime/program.hpp>
#include <kiln/detail/runtime/recipe.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

namespace kiln::detail {

inline std::atomic<std::uint64_t> memory_hits{0};

class kernel_cache {
public:
    /// `build` fills in a program. If it throws, nothing is cached and the next call tries again.
    template <class Build>
    program& find_or_build(const any_recipe& recipe, std::size_t index_bytes, Build build) {
        entry& found =
            find({reinterpret_cast<std::uintptr_t>(recipe.identity), recipe.variant, index_bytes}, recipe.graphs);
        const std::lock_guard<std::mutex> lock(found.build_mutex);
        if (found.ready) {
            memory_hits.fetch_add(1, std::memory_order_relaxed);
        } else {
            build(found.built);
            found.ready = true;
        }
        return found.built;
    }

private:
    using key = std::tuple<std::uintptr_t, std::size_t, std::size_t>;

    struct entry {
        std::list<graph> graphs;
        std::mutex build_mutex;
        bool ready = false;
        program built;
    };

    entry& find(const key& wanted, const graph_list& graphs) {
        const std::lock_guard<std::mutex> lock(mutex_);
        std::list<entry>& candidates = entries_[wanted];
        for (entry& candidate : candidates) {
            const auto is_same = [](const graph& kept, const graph* given) { return kept == *given; };
            if (std::equal(candidate.graphs.begin(), candidate.graphs.end(), graphs.begin(), graphs.end(), is_same))
                return candidate;
        }
        return add(candidates, graphs);
    }

    KILN_DETAIL_COLD static entry& add(std::list<entry>& candidates, const graph_list& graphs) {
        std::list<entry> fresh(1);
        for (const graph* given : graphs) fresh.back().graphs.push_back(*given);
        candidates.splice(candidates.end(), fresh);
        return candidates.back();
    }

    std::mutex mutex_;
    std::map<key, std::list<entry>> entries_;
};

}  // namespace kiln::detail
