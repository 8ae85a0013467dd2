// The ranks of one call. This is the only file that calls MPI, and it keeps to MPI 3.1.
//
// One rule makes errors collective: every operation opens with a vote on whether any rank has failed. A rank that
// throws, wherever that is, unwinds to run_on_all_ranks and casts its vote there. It thus meets the others at their
// next operation, whichever that is, and all of them throw. So the algorithms need no error handling of their own.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/function_ref.hpp>
#include <kiln/detail/mpi/failure.hpp>
#include <kiln/detail/range/host_range.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <mpi.h>

#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <type_traits>
#include <vector>

namespace kiln::detail::mpi {

using byte_vector = std::vector<unsigned char>;
using count_vector = std::vector<std::uint64_t>;

class team {
public:
    /// A communicator that cannot be used is refused on this rank alone, since there is no way to tell the others.
    team(const char* algorithm, MPI_Comm given) : algorithm_(algorithm) {
        int has_started = 0, has_ended = 0, is_inter = 0, rank = 0, size = 0;
        MPI_Initialized(&has_started);
        MPI_Finalized(&has_ended);
        if (has_started == 0 || has_ended != 0) reject({"call this between MPI_Init and MPI_Finalize"});
        if (given == MPI_COMM_NULL) reject({"the communicator is MPI_COMM_NULL"});
        check(MPI_Comm_test_inter(given, &is_inter));
        if (is_inter != 0) reject({"this is an intercommunicator. Join its groups with MPI_Intercomm_merge"});
        comm_ = duplicate_of(given);
        check(MPI_Comm_rank(comm_, &rank));
        check(MPI_Comm_size(comm_, &size));
        rank_ = static_cast<std::size_t>(rank);
        size_ = static_cast<std::size_t>(size);
    }

    const char* algorithm() const { return algorithm_; }
    std::size_t rank() const { return rank_; }
    std::size_t size() const { return size_; }
    [[noreturn]] void reject(text_parts reason) const { reject_call(algorithm_, reason); }

    /// Call this before the user's data first changes.
    void start_changing_data() { has_changed_data_ = true; }

    /// Returns if no rank has failed. Otherwise all throw the failure of the lowest rank that has one.
    void vote(const std::exception_ptr& failure = nullptr) {
        if (is_over_) std::rethrow_exception(failure);
        int failed = static_cast<int>(failure ? rank_ : size_);
        if (size_ > 1) check(MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, comm_));
        if (failed == static_cast<int>(size_)) return;
        is_over_ = true;
        failure_report report = failure ? failure_report(failure, has_changed_data_) : failure_report();
        check(MPI_Bcast(&report, sizeof(report), MPI_BYTE, failed, comm_));
        report.raise(algorithm_, static_cast<std::size_t>(failed));
    }

    /// Returns the `count` values of each rank, in rank order.
    template <class T>
    std::vector<T> gather(const T* own, std::size_t count = 1) {
        std::vector<T> all(size_ * count);
        const int bytes = vote_on(count * sizeof(T));
        check(MPI_Allgather(own, bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, comm_));
        return all;
    }

    /// Gives every rank the value that rank 0 has.
    template <class T>
    void broadcast(T& value) {
        check(MPI_Bcast(&value, vote_on(sizeof(T)), MPI_BYTE, 0, comm_));
    }

    void sum(count_vector& counts) {
        check(MPI_Allreduce(MPI_IN_PLACE, counts.data(), vote_on(counts.size()), MPI_UINT64_T, MPI_SUM, comm_));
    }

    count_vector sum_of_lower_ranks(const count_vector& counts) {
        count_vector sums(counts.size());
        check(MPI_Exscan(counts.data(), sums.data(), vote_on(counts.size()), MPI_UINT64_T, MPI_SUM, comm_));
        if (rank_ == 0) sums.assign(counts.size(), 0);  // MPI leaves these undefined.
        return sums;
    }

    /// Gives every rank the OR of all ranks' bytes.
    void overlay(byte_vector& bytes) {
        check(MPI_Allreduce(MPI_IN_PLACE, bytes.data(), vote_on(bytes.size()), MPI_BYTE, MPI_BOR, comm_));
    }

    /// Takes a count for each rank, and returns the count that each has for this one.
    count_vector transpose(const count_vector& counts) {
        count_vector received(size_);
        vote();
        check(MPI_Alltoall(counts.data(), 1, MPI_UINT64_T, received.data(), 1, MPI_UINT64_T, comm_));
        return received;
    }

    /// This alone takes no vote, so nothing may throw between a vote and the last message.
    void send_and_receive(std::size_t partner, const void* sent, std::size_t sent_bytes, void* received,
                          std::size_t received_bytes) {
        const auto rank_for = [&](std::size_t bytes) { return bytes == 0 ? MPI_PROC_NULL : static_cast<int>(partner); };
        check(MPI_Sendrecv(sent, static_cast<int>(sent_bytes), MPI_BYTE, rank_for(sent_bytes), 0, received,
                           static_cast<int>(received_bytes), MPI_BYTE, rank_for(received_bytes), 0, comm_,
                           MPI_STATUS_IGNORE));
    }

    /// Returns this rank's number among those that share its machine and its `group`.
    std::size_t number_on_machine(std::uint64_t group) {
        MPI_Comm machine = MPI_COMM_NULL, alike = MPI_COMM_NULL;
        int number = 0;
        vote();
        check(MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
        check(MPI_Comm_split(machine, static_cast<int>(group % INT_MAX), 0, &alike));
        check(MPI_Comm_rank(alike, &number));
        check(MPI_Comm_free(&alike));
        check(MPI_Comm_free(&machine));
        return static_cast<std::size_t>(number);
    }

private:
    /// Votes, and returns the count as MPI takes it.
    int vote_on(std::size_t count) {
        if (count > INT_MAX) throw unsupported("kiln: the elements are too large for this many ranks");
        vote();
        return static_cast<int>(count);
    }

    /// MPI returns an error only if the user's error handler lets it. No further message can be trusted to arrive.
    void check(int status) {
        if (status == MPI_SUCCESS) return;
        is_over_ = true;
        std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
        int length = 0;
        MPI_Error_string(status, text.data(), &length);
        throw error(join({"kiln::", algorithm_, ": MPI failed: ", text.data()}));
    }

    /// Kiln's messages must not meet the user's. The duplicate is made once, and is an attribute of the user's
    /// communicator, with which it is freed. The attribute is its Fortran handle, which needs no allocation.
    MPI_Comm duplicate_of(MPI_Comm given) {
        static const int key = [this] {
            int created = MPI_KEYVAL_INVALID;
            check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_duplicate, &created, nullptr));
            return created;
        }();
        void* attribute = nullptr;
        int is_set = 0;
        check(MPI_Comm_get_attr(given, key, &attribute, &is_set));
        if (is_set != 0) return communicator_in(attribute);
        MPI_Comm duplicate = MPI_COMM_NULL;
        check(MPI_Comm_dup(given, &duplicate));
        check(MPI_Comm_set_attr(given, key, reinterpret_cast<void*>(std::intptr_t{MPI_Comm_c2f(duplicate)})));
        return duplicate;
    }

    static MPI_Comm communicator_in(void* attribute) {
        return MPI_Comm_f2c(static_cast<MPI_Fint>(reinterpret_cast<std::intptr_t>(attribute)));
    }

    static int free_duplicate(MPI_Comm /*given*/, int /*key*/, void* attribute, void* /*state*/) {
        int has_ended = 0;
        MPI_Finalized(&has_ended);
        if (has_ended != 0) return MPI_SUCCESS;
        MPI_Comm duplicate = communicator_in(attribute);
        return MPI_Comm_free(&duplicate);
    }

    const char* algorithm_;
    MPI_Comm comm_ = MPI_COMM_NULL;
    std::size_t rank_ = 0, size_ = 1;
    bool has_changed_data_ = false;
    bool is_over_ = false;  // The call is throwing, and takes no more votes.
};

/// Runs a call's body, so that it returns on every rank or throws on every rank.
inline void run_on_all_ranks(const char* algorithm, MPI_Comm comm, function_ref<void(team&)> body) {
    team ranks(algorithm, comm);
    std::exception_ptr failure;
    try {
        body(ranks);
    } catch (...) {
        failure = std::current_exception();
    }
    ranks.vote(failure);
}

/// Does the same for a body that has a result.
template <class Body>
auto result_on_all_ranks(const char* algorithm, MPI_Comm comm, const Body& body) {
    std::optional<std::invoke_result_t<Body, team&>> result;
    run_on_all_ranks(algorithm, comm, [&](team& ranks) { result.emplace(body(ranks)); });
    return *result;
}

}  // namespace kiln::detail::mpi
