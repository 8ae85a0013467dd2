/// \file
/// The building of programs before they are needed.
#pragma once

#include <kiln/cache.hpp>
#include <kiln/detail/opencl.hpp>
#include <kiln/detail/runtime/terms.hpp>
#include <kiln/error.hpp>

#include <array>
#include <future>
#include <utility>

namespace kiln::cache {

/// Builds programs in the background and side by side, before they are needed.
///
///     const auto warm_up = [](auto& own) { kiln::vector<short> sample(3, short{0}, own); };
///     kiln::cache::build_ahead(kiln::default_queue(), warm_up).get();
///     const auto before = kiln::cache::statistics();
///     const kiln::vector<short> v(3, short{7});
///     assert(kiln::cache::statistics().source_builds == before.source_builds);
///
/// Each function runs in a thread of its own, and gets a new queue of the same context and device. Its calls really
/// run, so give them data of their own, of the types and about the size of the real data. None of them puts off a long
/// build.
///
/// \return A future that is ready when all functions have ended and the programs are in the disk cache. Its destructor
/// waits, so let it go before `main` returns.
/// \errors It throws kiln::invalid_argument for a null queue. The future's `get` throws what the first of the functions
/// that failed has thrown.
template <class... Functions>
[[nodiscard]] std::future<void> build_ahead(const boost::compute::command_queue& queue, Functions... functions) {
    if (queue.get() == nullptr)
        throw invalid_argument("kiln::cache::build_ahead: the queue is null (default-constructed or moved from)");
    const boost::compute::context context = queue.get_context();
    [[maybe_unused]] const auto start = [&](auto function) {
        boost::compute::command_queue own(context, queue.get_device());
        return std::async(std::launch::async, [own, call = std::move(function)]() mutable {
            const detail::terms_scope terms({false, detail::build_policy::wait_for_best});
            call(own);
            own.finish();
        });
    };
    std::array<std::future<void>, sizeof...(Functions)> started{start(std::move(functions))...};
    return std::async(std::launch::async, [context, all = std::move(started)]() mutable {
        for (const std::future<void>& each : all) each.wait();
        detail::save_programs(context.get());
        for (std::future<void>& each : all) each.get();
    });
}

}  // namespace kiln::cache
