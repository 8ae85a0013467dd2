// Lets Thrust allocate its scratch only during the warm-up.
#pragma once

#include "harness/cuda_workspace.hpp"

#include <cstddef>
#include <vector>

namespace perf {

/// Keeps every block for reuse. A block may be reused at once, as all work is on one stream.
class caching_allocator {
public:
    using value_type = char;

    char* allocate(std::size_t bytes) {
        for (block& each : blocks_) {
            if (each.in_use || each.bytes < bytes) continue;
            each.in_use = true;
            return static_cast<char*>(each.memory.get());
        }
        blocks_.push_back({allocate_cuda(bytes), bytes, true});
        return static_cast<char*>(blocks_.back().memory.get());
    }

    void deallocate(char* memory, std::size_t /*bytes*/) {
        for (block& each : blocks_) {
            if (each.memory.get() == memory) each.in_use = false;
        }
    }

private:
    struct block {
        cuda_memory memory;
        std::size_t bytes;
        bool in_use;
    };
    std::vector<block> blocks_;
};

}  // namespace perf
