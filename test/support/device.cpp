#include "support/device.hpp"

#include <kiln/cache.hpp>
#include <kiln/default_queue.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <cstdlib>
#include <iostream>
#include <set>
#include <stdexcept>

namespace support {
namespace {

// ctest does this too, for all programs.
const scoped_variable no_tuning_file("KILN_TUNING", "off");
/// No test may use the user's disk cache. Those of the cache turn it on, in a folder of their own.
const scoped_variable no_disk_cache("KILN_CACHE", "off");

/// A CPU runs a GPU's kernels slowly. With these, smaller inputs reach each kernel, and give each chunk several tiles.
void lower_thresholds(kiln::detail::tuning_store& tuning) {
    tuning.get<reduce_tuning>().chunks_per_unit = tuning.get<scan_tuning>().chunks_per_unit = 2;
    tuning.get<reduce_tuning>().first_search_window = 1 << 17;
    tuning.get<scan_tuning>().short_bytes = 14000;
    tuning.get<merge_tuning>().short_bytes = 80000;
    auto& sort = tuning.get<gpu_sort_tuning>();
    sort.chunks_per_unit = 2;
    sort.most_merged_tiles = 4;
    sort.most_splitter_keys = 40000;
}

/// These bring every threshold within the reach of an emulator.
void shrink_tiles(kiln::detail::tuning_store& tuning) {
    auto& scan = tuning.get<scan_tuning>();
    tuning.get<map_tuning>().tile = tuning.get<search_tuning>().tile = tuning.get<reduce_tuning>().tile = {8, 3};
    scan.tile = scan.compact_tile = scan.runs_tile = {8, 3};
    scan.short_tile = {8, 1};
    scan.short_bytes = 40;
    tuning.get<reduce_tuning>().chunks_per_unit = scan.chunks_per_unit = 5;
    tuning.get<chunk_tuning>().items_per_total_byte = 0;
    tuning.get<chunk_tuning>().cpu_least_items = 128;

    auto& sort = tuning.get<gpu_sort_tuning>();
    sort.chunks_per_unit = sort.data_bytes_per_table_byte = 1;
    sort.single_tile = {64, 2};
    sort.splitter_tile = sort.wide_splitter_tile = sort.keys_tile = sort.pairs_tile = {64, 3};
    sort.most_merged_tiles = 2;
    sort.most_splitter_keys = 400;
    sort.joins_steps =
        0;  // Oclgrind does not see that the steps' counters order the groups, and takes that for a race.
    tuning.get<cpu_sort_tuning>().serial_items = 300;

    auto& merge = tuning.get<merge_tuning>();
    merge.tile.items_per_thread = tuning.get<segmented_sort_tuning>().tile.items_per_thread = 3;
    merge.short_tile = {32, 3};
    merge.short_bytes = 1200;
    merge.cpu_short_items = 50;
    merge.cpu_least_chunk = 100;
}

compute::command_queue make_queue(cl_command_queue_properties properties) {
    // Boost.Compute keeps its default device in a static, whose destructor crashes Oclgrind.
    const compute::device device = is_emulated() ? compute::system::devices().at(0) : compute::system::default_device();
    const compute::context context(device);  // Intel's runtime does not keep a context for its queue's sake
    compute::command_queue result(context, device, properties);

    const std::string setup = variable("KILN_TEST_SETUP");
    const auto has = [&](const char* word) { return setup.find(word) != std::string::npos; };
    kiln::detail::device_state& state = state_of(result);
    if (has("wide") || has("split")) state.profile.narrow_index_limit = 0;
    if (has("split")) state.profile.max_launch_size = 3;
    if (has("scans") && state.profile.has_pocl_5_compiler) {
        std::cerr << "Skipped: pocl 5 takes many minutes to compile each single-pass scan\n";
        std::_Exit(77);  // CTest takes this for a skip.
    }
    if (has("one_sweep") || has("scans")) state.profile.groups_may_wait = true;
    if (has("cpu")) state.profile.kind = kiln::detail::device_kind::cpu;
    if (has("gpu")) state.profile.kind = kiln::detail::device_kind::gpu;
    if (has("lanes=")) {
        if (state.profile.sub_groups.size == 0) throw std::runtime_error("this device has no sub-groups");
        state.profile.sub_groups.size = state.profile.sub_groups.least_size =
            std::stoul(setup.substr(setup.find("lanes=") + 6));
    }
    if (has("intel")) state.profile.sub_groups.api = kiln::detail::sub_group_api::intel;
    state.tuning.get<gpu_sort_tuning>().puts_off_long_builds = 0;  // Each sort then takes the method for its size.
    state.profile.build_nanoseconds = 0;  // A call on host ranges then goes where its size says.
    if (has("votes")) state.tuning.get<gpu_sort_tuning>().ranks_by_atomics = 0;
    if (state.profile.is_cpu && state.profile.kind != kiln::detail::device_kind::cpu) lower_thresholds(state.tuning);
    if (is_emulated()) {
        state.profile.compute_units = 2;
        shrink_tiles(state.tuning);
    }
    return result;
}

}  // namespace

compute::command_queue& queue() {
    // The context is held too, since on Intel's CPU runtime a queue does not keep it alive.
    static auto* const shared = new private_context();
    return shared->queue;
}

private_context::private_context(cl_command_queue_properties properties) : queue(make_queue(properties)) {
    context = queue.get_context();
}

private_context::~private_context() {
    clFinish(queue.get());
    kiln::cache::release(queue.get_context());
}

void probe_driver(const compute::command_queue& queue) {
    kiln::detail::device_call(queue).has_fault(kiln::detail::any_driver_fault);
}

std::size_t number_in(const char* name, std::size_t if_unset) {
    const std::string text = variable(name);
    return text.empty() ? if_unset : std::stoul(text);
}

kiln::detail::device_state& state_of(const compute::command_queue& queue) {
    return *kiln::detail::runtime::instance().state_of(queue.get());
}

kiln::detail::target target_of(const compute::command_queue& queue) {
    return kiln::detail::device_call(queue).target_for(0);
}

std::string variable(const char* name) { return std::string(kiln::detail::variable(name)); }

bool is_emulated() { return compute::system::platforms().at(0).name() == "Oclgrind"; }

boost::test_tools::assertion_result holds_or_skips(bool holds, const char* reason) {
    boost::test_tools::assertion_result result(holds);
    result.message() << reason;
    return result;
}

boost::test_tools::assertion_result has_fp64(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(state_of(queue()).profile.has_fp64, "the device lacks double");
}

boost::test_tools::assertion_result has_cpu_kernels(boost::unit_test::test_unit_id /*test*/) {
    return holds_or_skips(state_of(queue()).profile.kind == kiln::detail::device_kind::cpu,
                          "the device does not get the CPU's kernels");
}

std::vector<std::size_t> sizes_around(const std::vector<std::size_t>& thresholds) {
    std::set<std::size_t> sizes{0, 1, 2, 3};
    for (const std::size_t threshold : thresholds) {
        if (threshold != 0) sizes.insert({threshold - 1, threshold, threshold + 1});
    }
    return {sizes.begin(), sizes.end()};
}

scoped_variable::scoped_variable(const char* name, const std::string& value) : name_(name), previous_(variable(name)) {
    setenv(name, value.c_str(), 1);
}

scoped_variable::~scoped_variable() { setenv(name_, previous_.c_str(), 1); }

}  // namespace support
