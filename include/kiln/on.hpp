// The last argument of every call says where it runs, and where its result goes:
//
//     kiln::sort(v.begin(), v.end(), kiln::on(queue));
//     kiln::copy_if(v.begin(), v.end(), kept.begin(), is_alive, kiln::on(queue).into(size.begin()));
//
// A call that returns a count, a position or a value waits for the device. With `into` it returns nothing and only
// enqueues, and the result goes to device memory. An iterator becomes its distance from the start of its range, and
// true and false become 1 and 0. A count or a position that the output's type cannot hold throws
// kiln::invalid_argument, so a call waits after all if its range is long enough for that to happen. A value is
// converted as by an assignment.
//
// A bare queue, kiln::into, kiln::on_host and kiln::on_device are short forms, and the argument may be left out.
#pragma once

#include <kiln/default_queue.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/error.hpp>
#include <kiln/place.hpp>

#include <type_traits>

namespace kiln {

template <class Iterator>
struct execution_into;

class execution {
public:
    /// The default queue is not created until a call needs it.
    execution() : default_queue_(kiln::default_queue) {}
    /// These two refer to the queue, so they are for a call's argument alone. kiln::on makes one that can be kept.
    execution(const boost::compute::command_queue& queue) : given_{place::automatic, &queue} {}
    execution(const detail::placement& given) : given_(given), default_queue_(kiln::default_queue) {}
    execution(const volatile detail::placement& given) : execution(detail::placement(given)) {}

    template <class Iterator>
    execution(const execution_into<Iterator>& /*misplaced*/) {
        static_assert(detail::never<Iterator>, "kiln: this call has no result for `into` to take. Leave that out");
    }

    /// Sends the call's result to a device iterator.
    template <class Iterator>
    execution_into<Iterator> into(const Iterator& result) const {
        return {*this, result};
    }

    /// Where the caller wants a call on host ranges to run.
    place asked_place() const {
        check_queue();
        return given_.where;
    }

    /// The same queue, with no place asked for.
    execution anywhere() const {
        execution result = *this;
        result.given_.where = place::automatic;
        return result;
    }

    const boost::compute::command_queue& queue() const {
        if (given_.where == place::host) reject("kiln: kiln::on_host needs host ranges");
        check_queue();
        if (held_.get() != nullptr) return held_;
        return given_.queue == nullptr ? default_queue_() : *given_.queue;
    }

private:
    friend execution on(const boost::compute::command_queue& queue);

    [[noreturn]] KILN_DETAIL_COLD static void reject(const char* reason) { throw invalid_argument(reason); }

    void check_queue() const {
        if (given_.queue != nullptr && given_.queue->get() == nullptr)
            reject("kiln: the queue is null (default-constructed or moved from)");
    }

    detail::placement given_;
    boost::compute::command_queue held_;
    /// This is a pointer so that a file which always passes a queue does not compile the search for a device.
    boost::compute::command_queue& (*default_queue_)() = nullptr;
};

template <class Iterator>
struct execution_into {
    execution where;
    Iterator result;
};

/// Runs a call on the default queue.
inline execution on() { return {}; }

/// Runs a call on this queue, which the result keeps alive. Throws kiln::invalid_argument if the queue is null.
inline execution on(const boost::compute::command_queue& queue) {
    execution result(queue);
    result.held_ = result.queue();
    result.given_.queue = nullptr;
    return result;
}

namespace detail {

template <class T>
inline constexpr bool has_into = false;

template <class Iterator>
inline constexpr bool has_into<execution_into<Iterator>> = true;

/// These keep the last argument from being taken for the optional parameter before it, and the other way round.
template <class T>
using if_execution = std::enable_if_t<std::is_convertible_v<const T&, execution>, int>;

template <class T>
using unless_execution = std::enable_if_t<!std::is_convertible_v<const T&, execution>, int>;

}  // namespace detail
}  // namespace kiln
