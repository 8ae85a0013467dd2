// A column is one of a rank's ranges, with a spare of the same length in which its new elements gather.
//
// No element is lost, because a range keeps its old elements until every rank has all its new ones. From then on each
// rank stores its new ones, whatever else fails.
#pragma once

#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/language/composites.hpp>
#include <kiln/detail/map/map.hpp>
#include <kiln/detail/mpi/exchange.hpp>
#include <kiln/detail/mpi/team.hpp>
#include <kiln/detail/range/any_range.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <utility>

namespace kiln::detail::mpi {

class column {
public:
    column(std::size_t size, std::size_t bytes) : count(size), element_bytes(bytes) {}
    column(const column&) = delete;
    column& operator=(const column&) = delete;
    virtual ~column() = default;

    /// Sends the range's elements as the plan says, and receives the new ones into the spare.
    virtual void exchange(team& ranks, const transfer_plan& plan) = 0;

    /// Moves the new elements out of the spare, if they are in it.
    virtual void leave_spare() = 0;

    /// Brings them all the way into the user's range.
    virtual void store() { leave_spare(); }

    const std::size_t count;
    const std::size_t element_bytes;  // This is 0 for the values of a sort that has none.
    bool is_in_spare = false;
};

using columns = std::initializer_list<column*>;

/// Replaces each range by its spare, on every rank or on none. `arrange` may reorder the new elements on their way, and
/// must keep is_in_spare true to where a whole set of them lies.
inline void commit(team& ranks, columns all, function_ref<void()> arrange) {
    const auto store = [&] {
        for (column* const each : all) each->store();
    };
    ranks.vote();
    ranks.start_changing_data();
    for (column* const each : all) each->is_in_spare = each->count * each->element_bytes != 0;
    try {
        arrange();
        store();
    } catch (...) {
        store();
        throw;
    }
}

/// A composed range is worked on as a plain copy.
class device_column final : public column {
public:
    device_column(device_call& call, any_range range, std::size_t size)
        : column(size, range.bytes), call_(call), range_(std::move(range)), plain_(call, range_, size) {
        plain_.write_back();  // This changes nothing, but builds the program on which `store` must be able to count.
    }

    void borrow_spare() { spare_ = call_.scratch_elements(count, element_bytes); }

    const device_memory& data() const { return plain_.memory(); }
    const device_memory& spare() const { return spare_; }

    void exchange(team& ranks, const transfer_plan& plan) override {
        exchange_on_device(ranks, plan, call_, data(), spare_, count);
    }

    void leave_spare() override {
        if (is_in_spare) call_.copy(spare_, data(), count);
        is_in_spare = false;
    }

    void store() override {
        leave_spare();
        plain_.write_back();
    }

private:
    device_call& call_;
    any_range range_;
    plain_copy plain_;
    device_memory spare_;
};

class host_column final : public column {
public:
    template <class T>
    host_column(T* array, std::size_t size) : host_column(array, size, sizeof(T)) {
        static_assert(is_storable<T> && moves_as_bytes<T>(),
                      "kiln::mpi: elements travel between ranks as bytes, so use a trivially copyable type");
    }

    host_column(std::nullptr_t /*no values*/, std::size_t size) : host_column(nullptr, size, 0) {}

    void exchange(team& ranks, const transfer_plan& plan) override {
        exchange_on_host(ranks, plan, element_bytes, data_, spare_.data());
    }

    /// This frees the spare, since what follows takes memory of its own.
    void leave_spare() override {
        if (std::exchange(is_in_spare, false)) std::memcpy(data_, spare_.data(), spare_.size());
        spare_ = byte_vector();
    }

private:
    host_column(void* array, std::size_t size, std::size_t bytes)
        : column(size, bytes), data_(static_cast<unsigned char*>(array)), spare_(size * bytes) {}

    unsigned char* data_;
    byte_vector spare_;
};

}  // namespace kiln::detail::mpi
