#pragma once

#include <kiln/default_queue.hpp>
#include <kiln/detail/attributes.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/error.hpp>
#include <kiln/place.hpp>

#include <type_traits>

namespace kiln::detail {

/// The last parameter of every algorithm: a command queue, a place from kiln/place.hpp, or nothing. The default queue
/// is not created until it is needed.
class optional_queue {
public:
    optional_queue() : default_queue_(kiln::default_queue) {}
    optional_queue(const compute::command_queue& queue) : given_{place::automatic, &queue} {}
    optional_queue(const placement& given) : given_(given), default_queue_(kiln::default_queue) {}

    /// For a call on host ranges.
    place asked_place() const {
        check_queue();
        return given_.where;
    }

    const compute::command_queue& get() const {
        if (given_.where == place::host) reject("kiln: kiln::on_host needs host ranges");
        check_queue();
        return given_.queue == nullptr ? default_queue_() : *given_.queue;
    }

private:
    [[noreturn]] KILN_DETAIL_COLD static void reject(const char* reason) { throw invalid_argument(reason); }

    void check_queue() const {
        if (given_.queue != nullptr && given_.queue->get() == nullptr)
            reject("kiln: the queue is null (default-constructed or moved from)");
    }

    placement given_;
    /// Through a pointer, so that a file which always passes a queue does not compile the search for a device.
    compute::command_queue& (*default_queue_)() = nullptr;
};

/// Keeps a queue from being taken for the optional parameter before it.
template <class T>
using unless_queue = std::enable_if_t<!std::is_convertible_v<const T&, optional_queue>, int>;

}  // namespace kiln::detail
