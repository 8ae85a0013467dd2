// These are the peers of kiln_mpi_perf, which takes this file in the place of peers.cpp.
//
// Rank 0 runs the harness, and so makes the keys, keeps the time and checks the whole result. The other ranks follow it
// through each trial: the keys are dealt out, all ranks sort, and the keys are collected. Only the sort is timed, from
// a barrier until every rank's device has finished.
#include "harness/host_workspace.hpp"
#include "peers/peers.hpp"

#include <kiln/mpi.hpp>
#include <kiln/vector.hpp>
#include <kiln/version.hpp>

#include <climits>
#include <cstdlib>
#include <optional>

namespace perf {
namespace {

namespace compute = boost::compute;

/// What rank 0 tells the others before each trial.
struct trial {
    element_type type;
    std::size_t count;             // 0 ends the run.
    std::array<char, 256> device;  // This is the name of the device that the flags chose.
};

class rank_state {
public:
    rank_state() {
        MPI_Init(nullptr, nullptr);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    }

    rank_state(const rank_state&) = delete;
    rank_state& operator=(const rank_state&) = delete;

    /// It returns false if rank 0 has ended the run. Only that rank's arguments count.
    bool deal_out(const trial& next, const void* keys) {
        trial_ = next;
        MPI_Bcast(&trial_, sizeof(trial_), MPI_BYTE, 0, MPI_COMM_WORLD);
        if (trial_.count == 0) return false;
        if (!queue_) {
            setenv("BOOST_COMPUTE_DEFAULT_DEVICE", trial_.device.data(), 1);
            queue_ = kiln::mpi::queue_for(MPI_COMM_WORLD);
        }
        starts_.clear();
        sizes_.clear();
        for (int each = 0; each < ranks; ++each) {
            starts_.push_back(first_byte_of(each));
            sizes_.push_back(first_byte_of(each + 1) - starts_.back());
        }
        const int bytes = sizes_[static_cast<std::size_t>(rank)];
        share_.resize(static_cast<std::size_t>(bytes));
        MPI_Scatterv(keys, sizes_.data(), starts_.data(), MPI_BYTE, share_.data(), bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
        if (on_device_.size() != share_.size()) on_device_ = kiln::vector<std::uint8_t>(share_.size(), *queue_);
        kiln::copy(share_.begin(), share_.end(), on_device_.begin(), *queue_);
        MPI_Barrier(MPI_COMM_WORLD);
        return true;
    }

    /// The plain kiln::sort is for a single rank. It takes the same steps, so that it meets the same caches.
    void sort(bool is_plain = false) {
        with_type(trial_.type, [&](auto zero) {
            const compute::buffer_iterator<decltype(zero)> first(on_device_.get_buffer(), 0);
            const auto count = static_cast<std::ptrdiff_t>(share_.size() / sizeof(zero));
            if (is_plain) return kiln::sort(first, first + count, *queue_);
            kiln::mpi::sort(first, first + count, MPI_COMM_WORLD, *queue_);
        });
        queue_->finish();
        MPI_Barrier(MPI_COMM_WORLD);
    }

    void collect(void* keys) {
        kiln::copy(on_device_.begin(), on_device_.end(), share_.begin(), *queue_);
        MPI_Gatherv(share_.data(), static_cast<int>(share_.size()), MPI_BYTE, keys, sizes_.data(), starts_.data(),
                    MPI_BYTE, 0, MPI_COMM_WORLD);
    }

    int rank = 0, ranks = 1;

private:
    int first_byte_of(int each) const {
        const std::size_t first = trial_.count * static_cast<std::size_t>(each) / static_cast<std::size_t>(ranks);
        return static_cast<int>(first * size_of(trial_.type));
    }

    trial trial_{};
    std::optional<compute::command_queue> queue_;
    std::vector<int> starts_, sizes_;
    std::vector<std::uint8_t> share_;
    kiln::vector<std::uint8_t> on_device_;
};

rank_state& own_rank() {
    static auto* const only = new rank_state;  // Several drivers crash if a static destructor releases their objects.
    return *only;
}

[[noreturn]] void follow_rank_0() {
    while (own_rank().deal_out({}, nullptr)) {
        try {
            own_rank().sort();
            own_rank().collect(nullptr);
        } catch (const kiln::error&) {
            continue;  // Rank 0 has the same error, and reports it.
        }
    }
    MPI_Finalize();
    std::exit(0);
}

void dismiss_ranks() {
    own_rank().deal_out({}, nullptr);
    MPI_Finalize();
}

prepared_call prepare(const problem& task, cl_command_queue queue, bool is_plain) {
    const std::size_t bytes = size_of(task.load.type);
    if (task.load.size > INT_MAX / bytes) throw not_applicable("the harness deals out at most 2 GiB");
    trial next{task.load.type, task.load.size, {}};
    compute::command_queue(queue).get_device().name().copy(next.device.data(), next.device.size() - 1);
    const auto data = std::make_shared<host_workspace>(task, queue);
    const auto keys = [data, type = next.type] {
        return with_type(type, [&](auto zero) -> void* { return data->begin<decltype(zero)>(0); });
    };
    return {data, [=] { own_rank().sort(is_plain); }, [=] { own_rank().deal_out(next, keys()); },
            [=] { own_rank().collect(keys()); }};
}

}  // namespace

std::vector<peer> all_peers() {
    const int ranks = own_rank().ranks;
    if (own_rank().rank != 0) follow_rank_0();
    std::atexit(dismiss_ranks);

    peer own{"Kiln", KILN_VERSION_STRING, {}};
    const auto add = [&](const std::string& name, bool is_plain) {
        own.contenders.push_back({"sort", name, [=](const problem& task, cl_command_queue queue) {
                                      return prepare(task, queue, is_plain);
                                  }});
    };
    if (ranks == 1) add("Kiln", true);
    add("Kiln on " + std::to_string(ranks) + (ranks == 1 ? " rank" : " ranks"), false);

    std::array<char, MPI_MAX_LIBRARY_VERSION_STRING + 1> text{};
    int length = 0;
    MPI_Get_library_version(text.data(), &length);
    const std::string version = text.data();
    return {own, {"MPI", version.substr(0, version.find_first_of(",\n")), {}}};
}

}  // namespace perf
