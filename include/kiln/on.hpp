/// \file
/// The last argument of every call. docs/execution.md teaches it.
#pragma once

#include <kiln/default_queue.hpp>
#include <kiln/detail/config.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/range/handles.hpp>
#include <kiln/detail/runtime/call_options.hpp>
#include <kiln/error.hpp>
#include <kiln/place.hpp>

#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace kiln {

template <class Iterator>
struct execution_into;

namespace detail {

/// The members of kiln::execution that stand before or after `into`. Each returns a changed copy of a Self.
template <class Self>
class execution_members {
public:
    /// The call starts when these have ended. Each is an event or a list of events, as Boost.Compute, OpenCL's C API or
    /// opencl.hpp has them. On an out-of-order queue, the call then waits for nothing else.
    template <class... Events>
    Self after(const Events&... events) const {
        return with([&](call_options& options) {
            if (!options.after) options.after.emplace();
            (detail::add_events(*options.after, events), ...);
        });
    }

    /// \overload
    template <class Event = compute::event>
    Self after(std::initializer_list<Event> events) const {
        return after(std::vector<Event>(events));
    }

    /// The call sets `done` to an event that ends when its work has.
    Self signal(compute::event& done) const {
        return with([&](call_options& options) { options.signal = &done; });
    }

    /// The call's first range is only its first *count elements, if it has that many. `count` is a device iterator,
    /// which is read when the call starts. Elements past the count are neither read nor written.
    template <class Iterator>
    Self limit(const Iterator& count) const {
        return with([&](call_options& options) { options.limit.emplace(count); });
    }

    /// Floats are combined in the same order at each run, so the results have the same bits.
    Self reproducible() const {
        return with([](call_options& options) { options.is_reproducible = true; });
    }

private:
    template <class Change>
    Self with(const Change& change) const {
        Self result = static_cast<const Self&>(*this);
        change(result.own_options());
        return result;
    }
};

}  // namespace detail

/// The last argument of every call, which says where it runs, when, on how much of its input, and where its result
/// goes. kiln::on makes one.
///
///     kiln::vector<int> v{5, 2, 3}, odd{0, 0, 0}, size(1);
///     kiln::copy_if(v, odd, [](auto x) { return x % 2 != 0; }, kiln::on().into(size.begin()));
///     kiln::sort(odd, kiln::on().limit(size.begin()));
///     assert((odd.to_host() == std::vector{3, 5, 0}));
///
/// Its members `into`, `after`, `signal`, `limit` and `reproducible` each return a changed copy, and can follow each
/// other in any order.
///
/// Only the device knows whether the results fit an output that is shorter than the input, or a count the type that
/// `into` names. Under kiln::on, what does not fit is not written, and kiln::finish throws for it.
///
/// A bare queue, kiln::into, kiln::on_host and kiln::on_device are short forms, and the argument may be left out. With
/// those, a call waits to find out whether its results fit, and throws kiln::invalid_argument if they do not.
class execution : public detail::execution_members<execution> {
public:
    /// The default queue is not created until a call needs it.
    execution() : default_queue_(kiln::default_queue) {}
    /// This refers to the queue, so it is for a call's argument alone. kiln::on makes one that can be kept.
    execution(const boost::compute::command_queue& queue) : given_{place::automatic, &queue} {}
    /// This takes kiln::on_device, or either place with a queue. It refers to that queue too.
    execution(const detail::placement& given) : given_(given), default_queue_(kiln::default_queue) {}
    /// This takes kiln::on_host.
    execution(const volatile detail::placement& given) : execution(detail::placement(given)) {}

    /// This takes a cl_command_queue or a cl::CommandQueue.
    template <class Queue, std::enable_if_t<detail::is_handle<Queue, cl_command_queue>, int> = 0>
    execution(const Queue& queue)
        : held_(std::make_shared<const boost::compute::command_queue>(detail::handle_of(queue))) {
        if (held_->get() == nullptr) reject_null_queue();
    }

    /// This does not compile. It gives the message for an `into` that is passed to a call without a result.
    template <class Iterator>
    execution(const execution_into<Iterator>& /*misplaced*/) {
        static_assert(detail::never<Iterator>, "kiln: this call has no result for `into` to take. Leave that out");
    }

    /// Sends the call's result to a device iterator. The call then returns nothing, and does not wait for that result.
    /// An iterator becomes its distance from the start of its range, and true and false become 1 and 0. A value is
    /// converted as by an assignment.
    template <class Iterator>
    execution_into<Iterator> into(const Iterator& result) const {
        return {{}, *this, result};
    }

    /// Where the caller wants a call on host ranges to run.
    place asked_place() const {
        check_queue();
        return given_.where;
    }

    /// The same queue, with no place asked for and no options.
    execution anywhere() const {
        execution result = *this;
        result.given_.where = place::automatic;
        result.options_ = nullptr;
        return result;
    }

    /// Returns the queue, which is the default one if none was named. It throws kiln::invalid_argument for
    /// kiln::on_host or a null queue.
    const boost::compute::command_queue& queue() const {
        if (given_.where == place::host) reject("kiln: kiln::on_host needs host ranges");
        check_queue();
        if (held_ != nullptr) return *held_;
        return given_.queue == nullptr ? default_queue_() : *given_.queue;
    }

    /// Whether a queue was named.
    bool names_queue() const { return held_ != nullptr || given_.queue != nullptr; }

    /// Returns what `after`, `signal`, `limit` and `reproducible` have set, or null if none was used.
    const detail::call_options* options() const { return options_.get(); }

    /// Whether a fault that only the device can see is left to kiln::finish.
    bool defers_faults() const { return defers_faults_; }

private:
    friend execution on(execution where);
    friend class detail::execution_members<execution>;
    template <class Iterator>
    friend struct execution_into;

    [[noreturn]] KILN_DETAIL_COLD static void reject(const char* reason) { throw invalid_argument(reason); }
    [[noreturn]] static void reject_null_queue() {
        reject("kiln: the queue is null (default-constructed or moved from)");
    }

    void check_queue() const {
        if (given_.queue != nullptr && given_.queue->get() == nullptr) reject_null_queue();
    }

    /// Returns options that no other execution shares.
    KILN_DETAIL_NOINLINE detail::call_options& own_options() {
        defers_faults_ = true;
        options_ = std::make_shared<detail::call_options>(options_ ? *options_ : detail::call_options{});
        return *options_;
    }

    detail::placement given_;
    /// Copies share this, since NVIDIA takes a microsecond to release a queue.
    std::shared_ptr<const boost::compute::command_queue> held_;
    /// This is a pointer so that a file which always passes a queue does not compile the search for a device.
    boost::compute::command_queue& (*default_queue_)() = nullptr;
    std::shared_ptr<detail::call_options> options_;
    bool defers_faults_ = false;
};

/// A kiln::execution, together with the device iterator that takes the call's result.
template <class Iterator>
struct execution_into : detail::execution_members<execution_into<Iterator>> {
    /// All but the result's place.
    execution where;
    /// Where the result goes.
    Iterator result;

    /// The inherited members change the options through this.
    detail::call_options& own_options() { return where.own_options(); }
};

/// Runs a call on a queue, which the result keeps alive: Boost.Compute's, a cl_command_queue or a cl::CommandQueue.
/// Throws kiln::invalid_argument if it is null.
inline execution on(execution where) {
    where.check_queue();
    if (const auto* const queue = std::exchange(where.given_.queue, nullptr))
        where.held_ = std::make_shared<const boost::compute::command_queue>(*queue);
    where.defers_faults_ = true;
    return where;
}

/// Runs a call on the default queue.
inline execution on() { return on(execution()); }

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
