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
void write(const std::string& folder, const target& goal, const Recipes&... recipes) {
    for (const any_recipe& recipe : {erase(recipes)...}) {
        dump_source(folder, (goal.device.name + "-" + recipe.name).c_str(), generate(recipe, goal).text);
    }
}

template <class Key, std::size_t ValueBytes>
void write_sorts(const std::string& folder, const target& goal) {
    using types = radix_types<number_order<Key, true>, opaque<ValueBytes>>;
    write(folder, goal, single_tile_recipe<types>{}, one_sweep_recipe<types>{}, portable_radix_recipe<types>{},
          cpu_radix_recipe<types>{});
}

void write_all(const std::string& folder, const char* name, device_kind kind, std::size_t index_bytes) {
    profile device;
    device.name = name;
    device.kind = kind;
    device.is_cpu = kind == device_kind::cpu;
    device.local_bytes = 48 << 10;
    device.has_fp64 = true;
    const tuning tuned = tuning_for(device);
    const target goal{device, tuned, index_bytes, 256};

    write(folder, goal, reverse_global_recipe<opaque<1>>{}, reverse_global_recipe<opaque<12>>{},
          reverse_local_tile_recipe<opaque<4>>{}, sequence_recipe<std::uint8_t>{}, sequence_recipe<double>{},
          miniball_recipe<float, 3, void>{6}, miniball_recipe<double, 8, int>{});
    write_sorts<float, 0>(folder, goal);
    write_sorts<std::int64_t, 4>(folder, goal);
    write_sorts<std::uint8_t, 12>(folder, goal);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw kiln::invalid_argument("usage: write_sources FOLDER");
    for (const std::size_t index_bytes : {4U, 8U}) {
        write_all(argv[1], "cpu", device_kind::cpu, index_bytes);
        write_all(argv[1], "gpu", device_kind::gpu, index_bytes);
        write_all(argv[1], "nvidia", device_kind::nvidia, index_bytes);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
