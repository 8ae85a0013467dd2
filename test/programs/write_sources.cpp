// Writes what the generator makes for each kind of device and both index widths, without a device. tools/lint compiles
// the results, which is how the kernels are checked in the form that drivers see.
//
//     write_sources FOLDER
#include <kiln/kiln.hpp>

#include <cstdint>
#include <cstdio>
#include <exception>
#include <string>

using namespace kiln::detail;

namespace {

template <class... Recipes>
void write(const std::string& folder, const target& target, const Recipes&... recipes) {
    const trace limit([](trace& record) { record.result = node_of(lift(std::uint64_t{0})); });
    for (const any_recipe& recipe : {any_recipe(recipes)...}) {
        // The two widths share out the two kinds of count.
        const std::string text = generate(target.index_bytes == 8 ? recipe.limited_by(limit) : recipe, target).text;
        if (!dump_source(folder, (target.device.name + "-" + recipe.name).c_str(), text))
            throw kiln::error("cannot write to " + folder);
    }
}

template <class Key>
void write_sorts(const std::string& folder, const target& target, std::size_t value_bytes) {
    const radix_key key(
        sizeof(Key), sizeof(Key), [](symbol item) { return ordered_key(expr<Key>(item), true); },
        std::is_integral_v<Key> ? key_kind::integer : key_kind::floating);
    const radix_format format{key, value_bytes};
    const trace less([](trace& record) {
        const expr<Key> a(record.parameter(raw_type(sizeof(Key))));
        record.result = node_of(a < expr<Key>(record.parameter(raw_type(sizeof(Key)))));
    });
    write(folder, target, few_tiles_recipe{format}, top_first_recipe{format}, cpu_few_recipe{format},
          cpu_radix_recipe{format, true}, merge_sort_recipe{less, sizeof(Key)},
          merge_sort_recipe{less, sizeof(Key), true});
    if (value_bytes == 4) write(folder, target, top_first_recipe{{key, value_bytes, true}});
    if (value_bytes <= 8) write(folder, target, splitters_recipe{format, false, sizeof(Key) == 8});
    if (target.index_bytes == 4) write(folder, target, one_sweep_recipe{format, sizeof(Key) == 8});

    const device_memory items{nullptr, nullptr, 0, sizeof(Key)};
    const auto refuse = [&](const index_expr& bad) { store_bytes(items, bad, symbol_of(bad)); };
    const traced_segments offsets({1, [](const index_expr& i) { return symbol_of(i); }, refuse});
    const trace load(
        [&](trace& record) { record.returns(load_bytes(items, index_parameter(record)), raw_type(sizeof(Key))); });
    const trace store([&](trace& record) {
        const index_expr i = index_parameter(record);
        store_bytes(items, i, record.parameter(raw_type(sizeof(Key))));
    });
    write(folder, target, cpu_segmented_recipe{less, offsets, sizeof(Key)},
          gpu_segmented_recipe{less, offsets, load, store, sizeof(Key)});
}

template <class Real, std::size_t Dimension>
void write_miniballs(const std::string& folder, const target& target, bool is_certified) {
    const std::size_t bytes =
        is_certified ? sizeof(kiln::certified_ball<Real, Dimension>) : sizeof(kiln::ball<Real, Dimension>);
    const auto load = [](auto type) {
        return trace([](trace& record) {
            using value = decltype(type);
            record.result =
                node_of(expr<value>(load_bytes({nullptr, nullptr, 0, sizeof(value)}, index_parameter(record))));
        });
    };
    const trace points = is_certified ? load(std::array<Real, Dimension>{}) : load(Real{});
    const trace offsets = load(std::uint64_t{});
    const trace balls([&](trace& record) {
        const index_expr i = index_parameter(record);
        store_bytes({nullptr, nullptr, 0, bytes}, i, record.parameter(raw_type(bytes)));
    });
    const miniball_job job{{type_of<Real>(), Dimension}, points, offsets, balls, bytes, 100, 1, !is_certified};
    write(folder, target, choose_partitions(job, target.tuning.get<miniball_tuning>(), 32),
          miniball_lanes_recipe{{job}}, miniball_large_recipe{{job}}, miniball_huge_recipe{{{job}}},
          miniball_function_recipe{job.space}, miniball_farthest_recipe{job.space, Dimension});
}

void write_balls_of_balls(const std::string& folder, const target& target) {
    const auto load = [](auto type) {
        return trace_index([](const index_expr& i) {
            return symbol_of(expr<decltype(type)>(load_bytes({nullptr, nullptr, 0, sizeof(type)}, i)));
        });
    };
    const auto store = [](const index_expr& i, symbol ball) { store_bytes({nullptr, nullptr, 0, 16}, i, ball); };
    const trace points = load(kiln::ball<float, 3>{}), offsets = load(std::uint64_t{}), balls = trace_store(store, 16);
    const miniball_job job{{type_of<float>(), 3, true}, points, offsets, balls, 16, 100, 1, false};
    write(folder, target, choose_partitions(job, target.tuning.get<miniball_tuning>(), 32),
          miniball_large_recipe{{job}}, miniball_farthest_recipe{job.space, 4});
}

void write_histograms_segments_and_sets(const std::string& folder, const target& target, std::size_t bytes) {
    const any_range data = plain_range({nullptr, nullptr, 0, bytes});
    const auto number = [](symbol item) { return read_index(item, 4); };
    const auto bin = [&](const index_expr& i, symbol item) { return number(item) + i; };
    const auto weight = [](symbol item) { return symbol_of(expr<float>(item)); };
    const histogram_hooks counts({1, data, bin, raw_type(4), weight}), sums({1, data, bin, type_of<float>(), weight});

    const auto either = [&](symbol a, symbol b) { return choose_raw(expr<bool>(a), a, b, bytes); };
    const trace load = trace_load([&](const index_expr& i) { return data.load(i); }, bytes);
    const trace store = trace_store([&](const index_expr& i, symbol item) { data.store(i, item); }, bytes);
    const trace store_total([&](trace& record) {
        const index_expr i = index_parameter(record);
        const symbol total = record.parameter(raw_type(bytes));
        kiln::if_(expr<bool>(record.parameter(raw_type(1))), [&] { data.store(i, total); });
    });
    const trace visit([&](trace& record) {
        const index_expr segment = index_parameter(record);
        data.store(segment, data.load(index_parameter(record)));
    });
    const offset_hooks offsets{trace([](trace& record) { record.result = node_of(first_index()); }),
                               trace_index([](const index_expr& i) { return symbol_of(i); })};
    const trace finish =
        trace_finish([&](symbol total) { data.store(index_expr(total), data.load(first_index())); }, 8);
    write(folder, target, segmented_reduce_recipe{offsets, load, trace_binary(either, bytes, bytes), store_total},
          expand_recipe{offsets, visit}, set_recipe{trace_binary(either, bytes, 1), store, finish, bytes, bytes == 4});
    if (target.device.kind == device_kind::cpu) return write(folder, target, cpu_histogram_recipe{counts});
    const auto start = [](const index_expr& side) { return side; };
    write(folder, target, gpu_histogram_recipe{counts, bytes == 4}, gpu_histogram_recipe{sums, bytes != 4},
          three_sides_recipe({data, data, 1, number, start}));
}

/// With values of 4 bytes, all that a scan can choose is one way, and with others the other way.
void write_primitives(const std::string& folder, const target& target, std::size_t bytes) {
    const bool flag = bytes == 4;
    const any_range data = plain_range({nullptr, nullptr, 0, bytes});
    const auto load = [&](const index_expr& i) { return data.load(i); };
    const auto store = [&](const index_expr& i, symbol item) { data.store(i, item); };
    const auto store_bound = [](const index_expr& i, symbol found) { store_bytes({nullptr, nullptr, 0, 4}, i, found); };
    const auto finish = [&](symbol total) { store(first_index(), total); };
    const auto either = [&](symbol a, symbol b) { return choose_raw(expr<bool>(a), a, b, bytes); };
    const auto store_both = [&](const index_expr& i, symbol item, symbol prefix) { store(i, either(item, prefix)); };
    const auto start = [&] { return load(first_index()); };
    const auto itself = [](symbol item) { return item; };

    scan_job job{1, bytes, load, {bytes, either, flag}, store_both, std::nullopt, itself, finish};
    if (flag) job.start = start;
    scan_hooks hooks(job);
    hooks.is_selective = flag;
    write(folder, target, map_recipe{hooks.load, trace_store(store, bytes)},
          search_recipe({data, 1, data, 1, bound::upper, either}, store_bound),
          reduce_recipe{hooks.load, hooks.combine, hooks.finish, flag, false},
          merge_recipe{trace_binary(either, bytes, 1), bytes});
    if (target.device.kind == device_kind::cpu) return write(folder, target, cpu_scan_recipe{{hooks}});
    const trace keeps([&](trace& record) {
        const symbol before = load(index_parameter(record));
        record.returns(either(before, record.parameter(raw_type(bytes))), raw_type(1));
    });
    const compact_hooks compacting{hooks.load, keeps, trace_store(store, bytes),
                                   trace_finish(
                                       [](symbol count) {
                                           store_bytes({nullptr, nullptr, 0, 4}, first_index(), count);
                                       },
                                       target.index_bytes),
                                   target.index_bytes};
    write(folder, target, portable_scan_recipe{{hooks}}, portable_compact_recipe{compacting});
    if (!can_look_back(target.device)) return;
    write(folder, target, single_pass_scan_recipe{{hooks}, flag}, compact_recipe{compacting, flag, !flag},
          reduce_recipe{hooks.load, hooks.combine, hooks.finish, flag, true});
    if (bytes > 4) write(folder, target, runs_scan_recipe{{{hooks}, false}, 4});
}

/// A lambda that needs each kernel file which only traced functions call.
void write_whole_kernel(const std::string& folder, const target& target) {
    const auto body = [floats = array_view<float, true>({nullptr, nullptr, 0, 4}, 0, false)](auto i) {
        kiln::random_stream random(1, i);
        const auto point = [&](auto k) { return kiln::make<std::array<float, 2>>(floats[k], floats[i]); };
        kiln::atomic_add(floats[random.bits()], kiln::enclose<2>(i, point).radius * random.uniform());
        kiln::fence();
    };
    write(folder, target, body_recipe{trace([&](trace& record) { record_each_index<int>(record, body); })});
}

void write_all(const std::string& folder, const char* name, device_kind kind, sub_group_support sub_groups,
               std::size_t index_bytes) {
    device_profile device;
    device.name = name;
    device.kind = kind;
    device.sub_groups = sub_groups;
    if (kind == device_kind::nvidia) device.vendor = "nvidia";
    if (kind == device_kind::nvidia) device.architecture = "sm_90";
    device.is_cpu = kind == device_kind::cpu;
    device.local_bytes = 48 << 10;
    device.has_fp64 = true;
    device.groups_may_wait = kind == device_kind::nvidia;
    tuning_store tuned(device);
    tuned.get<gpu_sort_tuning>().ranks_by_atomics = index_bytes == 4 ? 1 : 0;
    tuned.get<gpu_sort_tuning>().keys_registers = 64;
    const target target{device, tuned, index_bytes, 256};
    write_histograms_segments_and_sets(folder, target, index_bytes == 4 ? 12 : 4);
    if (kind == device_kind::gpu && sub_groups.size != 0) {  // Only the kernels that use sub-groups differ.
        write_sorts<float>(folder, target, index_bytes - 4);
        write_primitives(folder, target, index_bytes == 4 ? 12 : 4);
        return;
    }

    const trace copy([](trace& record) {
        const index_expr i = index_parameter(record);
        store_bytes({nullptr, nullptr, 0, 4}, i, load_bytes({nullptr, nullptr, 0, 12}, i).at(3));
    });
    write(folder, target, reverse_global_recipe{{1}}, reverse_global_recipe{{12}}, reverse_local_tile_recipe{{4}},
          sequence_recipe{1, false}, sequence_recipe{8, true}, each_index_recipe{copy});
    const trace precedes([](trace& record) {
        const index_expr i = index_parameter(record);
        record.result = node_of(i < index_parameter(record));
    });
    write(folder, target, merge_cut_recipe{precedes}, once_recipe{trace([](trace& /*record*/) {})},
          driver_probe_recipe{});
    write_primitives(folder, target, index_bytes == 4 ? 12 : 4);
    write_whole_kernel(folder, target);
    write_balls_of_balls(folder, target);
    write_sorts<float>(folder, target, 0);
    write_sorts<std::int64_t>(folder, target, 4);
    write_sorts<std::uint8_t>(folder, target, 12);
    write_miniballs<float, 3>(folder, target, false);
    write_miniballs<double, 8>(folder, target, true);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw kiln::invalid_argument("usage: write_sources FOLDER");
    for (const std::size_t index_bytes : {4U, 8U}) {
        write_all(argv[1], "cpu", device_kind::cpu, {}, index_bytes);
        write_all(argv[1], "gpu", device_kind::gpu, {}, index_bytes);
        write_all(argv[1], "gfx90a", device_kind::gpu, {sub_group_api::amd, 64}, index_bytes);
        write_all(argv[1], "gfx1100", device_kind::gpu, {sub_group_api::amd, 32}, index_bytes);
        write_all(argv[1], "khronos", device_kind::gpu, {sub_group_api::khronos, 16}, index_bytes);
        write_all(argv[1], "intel", device_kind::gpu, {sub_group_api::intel, 8}, index_bytes);
        write_all(argv[1], "nvidia", device_kind::nvidia, {sub_group_api::ptx, 32}, index_bytes);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
