// Tells whether an output is written over an input, for the calls that allow that but must then take another way.
#pragma once

#include <kiln/detail/range/memory_list.hpp>

#include <cstddef>

namespace kiln::detail {

template <class Input, class Output>
bool is_in_place(const Input& input, const Output& output, std::size_t count) {
    memory_list reads, writes;
    input.list_memory(reads, {count, false});
    output.list_memory(writes, {count, true});
    for (const memory_use& read : reads.uses) {
        for (const memory_use& written : writes.uses) {
            if (conflict(read, written)) return true;
        }
    }
    return false;
}

}  // namespace kiln::detail
