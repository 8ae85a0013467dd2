#pragma once

#include <kiln/detail/language/audit.hpp>
#include <kiln/detail/language/user_function.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

namespace kiln::detail {

/// Makes the runs that audit.hpp describes.
class audit_runs final : audit {
public:
    audit_runs(function_ref<void(trace&)> function, bool may_return) : function_(function), may_return_(may_return) {}

    KILN_DETAIL_COLD void run_all() {
        // A short function is repeated more often, since a value such as rand() % 2 may repeat by chance.
        const std::size_t length = run({});
        for (std::size_t done = 0; done < 32 && done * length < 4096; ++done) run({});

        complaint_ =
            "kiln: a host variable is changed inside kiln::if_, while_ or for_, whose blocks run once on the host "
            "whatever the device decides. Declare it in the lambda as a kiln::var<T>";
        for (std::size_t level = 0; level < most_siblings_.size(); ++level) {
            run({level, 0, 0, true});
            run({level, 0, 0, false});
            for (std::uint32_t bit = 1; bit < most_siblings_[level]; bit *= 2) {
                run({level, bit, 0, false});
                run({level, bit, bit, false});
            }
        }
    }

private:
    /// A run picks the blocks of one level whose numbers have certain bits. It repeats or leaves out those.
    struct plan {
        std::size_t level = SIZE_MAX;
        std::uint32_t mask = 0, bits = 0;
        bool repeats_loops = false;
    };

    struct block {
        std::uint64_t path, signature;
        std::uint32_t children, names;
    };

    /// Returns the number of nodes.
    KILN_DETAIL_COLD std::size_t run(const plan& next) {
        plan_ = next;
        const auto nothing = [] {};
        const function_ref<void()> before_return = nothing;
        const auto record_all = [&](trace& record) {
            record.auditor = this;
            record.before_return = may_return_ ? &before_return : nullptr;
            compare(1, [&] { function_(record); });
        };
        return trace(record_all).nodes.size();
    }

    void compare(std::uint64_t path, function_ref<void()> body) {
        open_.push_back({path, 0, 0, 0});
        body();
        const std::uint64_t signature = mix(open_.back().signature, open_.back().children);
        open_.pop_back();
        if (signatures_.emplace(path, signature).first->second != signature) throw invalid_argument(complaint_);
    }

    void sign(std::uint64_t what) override { open_.back().signature = mix(open_.back().signature, what); }

    std::uint32_t next_name() override {
        return static_cast<std::uint32_t>(mix(~open_.back().path, open_.back().names++));
    }

    void run_block(bool repeats, function_ref<void()> body) override {
        const std::size_t level = open_.size() - 1;
        const std::uint32_t number = open_.back().children++;
        const std::uint64_t path = mix(open_.back().path, number);
        sign(repeats ? 1 : 0);
        if (level == most_siblings_.size()) most_siblings_.push_back(0);
        most_siblings_[level] = (std::max)(most_siblings_[level], number + 1);

        const bool is_picked = level == plan_.level && (number & plan_.mask) == plan_.bits;
        if (is_picked && !plan_.repeats_loops) return;
        compare(path, body);
        if (is_picked && repeats) compare(path, body);
    }

    function_ref<void(trace&)> function_;
    bool may_return_;
    plan plan_;
    std::vector<block> open_;
    std::vector<std::uint32_t> most_siblings_;  // It has an entry for each level.
    std::map<std::uint64_t, std::uint64_t> signatures_;
    const char* complaint_ =
        "kiln: a lambda does something else each time that it is called, as with n++ or rand(). It runs on the host to "
        "be recorded, so all elements would get one value. Use the index of kiln::for_each_index, kiln::atomic_add or "
        "kiln::random_stream";
};

KILN_DETAIL_DEFINE user_function::user_function(const function_ref<void()>* before_return)
    : record_(trace::current()),
      outer_blocks_(std::exchange(record_.outer_blocks, record_.open_blocks.size())),
      outer_before_return_(std::exchange(record_.before_return, before_return)),
      outer_fingerprint_(std::exchange(record_.fingerprint, 0)) {}

KILN_DETAIL_DEFINE user_function::~user_function() {
    record_.outer_blocks = outer_blocks_;
    record_.before_return = outer_before_return_;
    record_.fingerprint = mix(outer_fingerprint_, record_.fingerprint);
}

KILN_DETAIL_DEFINE void user_function::audit_once(const void* identity, function_ref<void(trace&)> again) const {
    if (record_.auditor != nullptr) return;  // The audit of the function around this one covers it.

    // This is a set-associative cache, so that warm calls take no lock. A path that drops out is audited again.
    static thread_local std::array<std::array<std::uint64_t, 8>, 32> passed{};
    const std::uint64_t path = mix(mix(1, reinterpret_cast<std::uintptr_t>(identity)), record_.fingerprint);
    auto& ways = passed[path % passed.size()];
    if (std::find(ways.begin(), ways.end(), path) != ways.end()) return;
    audit_runs(again, record_.before_return != nullptr).run_all();
    std::copy_backward(ways.begin(), ways.end() - 1, ways.end());
    ways[0] = path;
}

}  // namespace kiln::detail
