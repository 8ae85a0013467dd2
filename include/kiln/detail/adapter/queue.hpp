#pragma once

#include <kiln/default_queue.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/error.hpp>

#include <type_traits>

namespace kiln::detail {

/// The last parameter of every algorithm: a command queue, or nothing for the default one, which is then not created
/// until it is needed.
class optional_queue {
public:
    optional_queue() = default;
    optional_queue(const compute::command_queue& queue) : queue_(&queue) {}

    const compute::command_queue& get() const {
        if (queue_ == nullptr) return kiln::default_queue();
        if (queue_->get() == nullptr)
            throw invalid_argument("kiln: the queue is null (default-constructed or moved from)");
        return *queue_;
    }

private:
    const compute::command_queue* queue_ = nullptr;
};

/// Keeps a queue from being taken for the optional parameter before it.
template <class T>
using unless_queue = std::enable_if_t<!std::is_convertible_v<const T&, optional_queue>, int>;

}  // namespace kiln::detail
