#include "mpi/world.hpp"

#include "harness/random.hpp"

#include <cstdlib>
#include <new>
#include <numeric>

namespace {

world::traffic counted;
thread_local std::size_t news_until_failure = 0;

struct mpi_session {
    static void setup() { MPI_Init(nullptr, nullptr); }
    static void teardown() { MPI_Finalize(); }
};

std::size_t bytes_in(int count, MPI_Datatype type) {
    int bytes = 0;
    MPI_Type_size(type, &bytes);
    return static_cast<std::size_t>(count) * static_cast<std::size_t>(bytes);
}

void count_collective(std::size_t bytes) {
    ++counted.collectives;
    counted.collective_bytes += bytes;
}

std::size_t ask_world(int (*question)(MPI_Comm, int*)) {
    int answer = 0;
    question(MPI_COMM_WORLD, &answer);
    return static_cast<std::size_t>(answer);
}

}  // namespace

BOOST_TEST_GLOBAL_FIXTURE(mpi_session);

boost::compute::command_queue& support::queue() {
    static auto* const shared = new compute::command_queue(kiln::mpi::queue_for(MPI_COMM_WORLD));
    return *shared;
}

std::size_t world::rank() { return ask_world(MPI_Comm_rank); }
std::size_t world::size() { return ask_world(MPI_Comm_size); }

std::size_t world::start_of(std::size_t rank, std::size_t count, deal how) {
    if (rank == 0 || rank == size()) return rank == 0 ? 0 : count;
    if (how == deal::first_only || how == deal::last_only) return how == deal::first_only ? count : 0;
    std::size_t before = 0, all = 0;
    for (std::size_t each = 0; each < size(); ++each) {
        const std::size_t weight = how == deal::even             ? 1
                                   : each % 3 == 1 && size() > 2 ? 0
                                                                 : 1 + perf::scramble(each) % 20;
        before += each < rank ? weight : 0;
        all += weight;
    }
    return count * before / all;
}

std::uint64_t world::sum_of_ranks(std::uint64_t value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

std::vector<std::uint32_t> world::join(const std::vector<std::uint32_t>& share) {
    const auto count = static_cast<int>(share.size());
    std::vector<int> counts(size()), starts(size() + 1);
    MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    std::vector<std::uint32_t> all(static_cast<std::size_t>(starts.back()));
    MPI_Allgatherv(share.data(), count, MPI_UINT32_T, all.data(), counts.data(), starts.data(), MPI_UINT32_T,
                   MPI_COMM_WORLD);
    return all;
}

world::traffic world::traffic_during(const std::function<void()>& action) {
    counted = {};
    action();
    return counted;
}

bool world::with_failing_new(std::size_t number, const std::function<void()>& action) {
    news_until_failure = number + 1;
    action();
    return std::exchange(news_until_failure, 0) == 0;
}

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    const bool fails = news_until_failure != 0 && --news_until_failure == 0;
    return fails ? nullptr : std::malloc(std::max<std::size_t>(bytes, 1));
}

void* operator new(std::size_t bytes) {
    void* const memory = operator new(bytes, std::nothrow);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }

// MPI's profiling interface lets these stand in front of the library's own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): those differ between implementations
extern "C" {

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    count_collective(bytes_in(count, type));
    return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Exscan(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    count_collective(bytes_in(count, type));
    return PMPI_Exscan(from, to, count, type, op, comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    count_collective(bytes_in(count, type));
    return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Allgather(const void* from, int sent, MPI_Datatype sent_type, void* to, int count, MPI_Datatype type,
                  MPI_Comm comm) {
    count_collective(world::size() * bytes_in(count, type));
    return PMPI_Allgather(from, sent, sent_type, to, count, type, comm);
}

int MPI_Alltoall(const void* from, int sent, MPI_Datatype sent_type, void* to, int count, MPI_Datatype type,
                 MPI_Comm comm) {
    count_collective(world::size() * bytes_in(count, type));
    return PMPI_Alltoall(from, sent, sent_type, to, count, type, comm);
}

int MPI_Sendrecv(const void* from, int sent, MPI_Datatype sent_type, int receiver, int sent_tag, void* to, int count,
                 MPI_Datatype type, int sender, int tag, MPI_Comm comm, MPI_Status* status) {
    const std::size_t bytes = bytes_in(sent, sent_type);
    counted.messages += bytes == 0 ? 0 : 1;
    counted.message_bytes += bytes;
    counted.longest_message = std::max(counted.longest_message, bytes);
    return PMPI_Sendrecv(from, sent, sent_type, receiver, sent_tag, to, count, type, sender, tag, comm, status);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
