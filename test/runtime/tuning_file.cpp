#include <kiln/detail/all_tuning.hpp>

#include "support/device.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <cstddef>
#include <string>

using namespace kiln::detail;
using support::scoped_variable;

namespace {

const std::string version_1 = KILN_TEST_FOLDER "/runtime/tuning_version_1.txt";

device_profile gpu(const char* vendor = "nvidia", const char* architecture = "sm_90", const char* name = "G") {
    device_profile device;
    device.name = name;
    device.vendor = vendor;
    device.architecture = architecture;
    return device;
}

device_profile cpu() {
    device_profile device;
    device.kind = device_kind::cpu;
    return device;
}

template <class Constants>
Constants built_in(const device_profile& device) {
    return tuning_store(device).get<Constants>();
}

const std::size_t default_group_size = built_in<map_tuning>(gpu()).each_index_group_size;

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// Checks what a text makes of map_group_size on the device G, and that it draws just the complaint, if one is given.
void check_text(const std::string& text, std::size_t expected, const std::string& complaint = "") {
    const device_profile device = gpu();
    tuning_store store(device);
    const std::string faults = store.apply(text, "file");
    BOOST_TEST_CONTEXT(text << " gave " << faults) {
        BOOST_TEST(store.get<map_tuning>().each_index_group_size == expected);
        BOOST_TEST(has(faults, complaint));
        BOOST_TEST(std::count(faults.begin(), faults.end(), '\n') == (complaint.empty() ? 0 : 1));
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tuning_file)

BOOST_AUTO_TEST_CASE(version_1_falls_back_from_device_to_architecture_to_vendor_to_default) {
    const scoped_variable path("KILN_TUNING", version_1);
    using values = std::array<std::size_t, 3>;
    const auto read = [](const device_profile& device) {
        tuning_store store(device);
        BOOST_TEST(
            has(store.apply_file(device_settings({})), "version_1.txt:6: this release has no constant called 'a_"));
        return values{store.get<merge_tuning>().tile.items_per_thread, store.get<merge_tuning>().tile.group_size,
                      store.get<map_tuning>().each_index_group_size};
    };
    const tile_shape tile = built_in<merge_tuning>(gpu("", "")).tile;
    BOOST_TEST(read(gpu("nvidia", "sm_90", " Example\tGPU\n[rev #2] = fast ")) == (values{5, 64, 32}));
    BOOST_TEST(read(gpu("nvidia", "sm_90")) == (values{7, 64, 32}));
    BOOST_TEST(read(gpu("nvidia", "sm_80")) == (values{9, 128, 32}));
    BOOST_TEST(read(gpu("amd", "gfx90a")) == (values{tile.items_per_thread, tile.group_size, default_group_size}));
    BOOST_TEST(read(cpu()) == (values{tile.items_per_thread, tile.group_size, 2}));

    device_profile portable = gpu("", "", "Example GPU [rev #2] = fast");
    portable.is_taken_for_unknown = true;
    BOOST_TEST(read(portable) == (values{tile.items_per_thread, tile.group_size, 8}));
}

BOOST_AUTO_TEST_CASE(text_as_editors_save_it) {
    check_text("\xef\xbb\xbfkiln-tuning 1\r\n[device G]\r\nmap_group_size = 4\r\n", 4);
    check_text("\rkiln-tuning\t1 # note\r [ device  G ] \r\tmap_group_size=004", 4);
    check_text("kiln-tuning 1\n[device G]\nmap_group_size = 4\nmap_group_size = 8 # [later]\n", 8);
    check_text("", default_group_size);
}

BOOST_AUTO_TEST_CASE(a_bad_entry_costs_only_itself) {
    for (const char* value : {"", "0", "2048", "48", "-8", "8.0", "8 8", "0x8", "many", "18446744073709551624"}) {
        check_text(join({"kiln-tuning 1\r\n[device G]\nmap_group_size = 4\nmap_group_size = ", value}), 4,
                   join({"file:4: map_group_size must be a power of two from 1 to 1024, not '", value, "'"}));
    }
    check_text("kiln-tuning 1\n[device G]\nmap_group_size 8\nmap_group_size = 4", 4, "file:3: expected NAME = VALUE");
    check_text("kiln-tuning 1\n[device G]\nmap\x1b[2J = 8\n[device G]\nmap_group_size = 4", 4, "file:3: ");
    check_text("kiln-tuning 1\nmap_group_size = 8\n[device G]\nmap_group_size = 4", 4, "file:2: map_group_size needs");
}

BOOST_AUTO_TEST_CASE(entries_under_a_damaged_heading_reach_no_device) {
    for (const char* heading : {"[device H", "device H]", "[devise G]", "[]", "[", "[device]", "[device G] x"}) {
        check_text(join({"kiln-tuning 1\n[device G]\nmap_group_size = 4\n", heading, "\nmap_group_size = 8"}), 4,
                   "file:4: expected a heading");
    }
}

BOOST_AUTO_TEST_CASE(another_format_is_ignored_whole) {
    for (const char* header : {"kiln-tuning 2", "kiln-tuning 10", "[device G]", "\xff\xfek"}) {
        check_text(join({header, "\n[device G]\nmap_group_size = 4\n"}), default_group_size, "file:1: this release");
    }
}

BOOST_AUTO_TEST_CASE(where_the_file_is) {
    const auto complaint = [] {
        const device_profile device = gpu();
        return tuning_store(device).apply_file(device_settings({}));
    };
    const scoped_variable unnamed("KILN_TUNING", "");
    const scoped_variable home("HOME", KILN_TEST_FOLDER);
    const scoped_variable relative("XDG_CONFIG_HOME", "relative");
    BOOST_TEST(device_settings({}).tuning_file == KILN_TEST_FOLDER "/.config/kiln/tuning.txt");
    BOOST_TEST(complaint() == "");
    const scoped_variable absolute("XDG_CONFIG_HOME", "/absolute");
    BOOST_TEST(device_settings({}).tuning_file == "/absolute/kiln/tuning.txt");
    for (const char* unreadable : {KILN_TEST_FOLDER "/absent", KILN_TEST_FOLDER, "/dev/zero"}) {
        const scoped_variable named("KILN_TUNING", unreadable);
        BOOST_TEST(has(complaint(), join({"cannot read the tuning file ", unreadable})));
    }
    const scoped_variable off("KILN_TUNING", "off");
    BOOST_TEST(device_settings({}).tuning_file == "");
}

BOOST_AUTO_TEST_CASE(an_algorithm_reads_each_field_and_its_built_in_value_is_within_range) {
    for (const device_profile& device : {cpu(), gpu(), gpu("amd", "gfx90a"), gpu("intel", ""), gpu("", "")}) {
        tuning_store store(device);
        read_all_constants(store);
        for (std::size_t i = 0; i < tuning_fields.size(); ++i) {
            BOOST_TEST(store.field(i).is_read, tuning_fields[i].name);
            BOOST_TEST(tuning_fields[i].values.holds(store.field(i).value), tuning_fields[i].name);
        }
    }
    BOOST_TEST(built_in<reverse_tuning>(cpu()).uses_local_tile == 0U);
    BOOST_TEST(built_in<gpu_sort_tuning>(gpu("intel", "")).keys_tile.size() <
               built_in<gpu_sort_tuning>(gpu()).keys_tile.size());
}

BOOST_AUTO_TEST_CASE(a_vendor_is_known_by_its_id_or_its_name) {
    constexpr std::size_t mali_g52 = 0x72120000, amd_under_macos = 0x1021d00;
    BOOST_TEST(vendor_name(mali_g52, "ARM") == std::string("arm"));
    BOOST_TEST(vendor_name(amd_under_macos, "AMD") == std::string("amd"));
    BOOST_TEST(vendor_name(0xbf4d3c4b, "QUALCOMM") == std::string("qualcomm"));
    BOOST_TEST(vendor_name(0x8086, "") == std::string("intel"));
    BOOST_TEST(vendor_name(1, "Imagination Technologies") == std::string());
}

BOOST_AUTO_TEST_CASE(a_size_that_a_32_bit_host_cannot_count_saturates) {
    BOOST_TEST(saturated<std::uint32_t>(std::uint64_t{4} << 30) == UINT32_MAX);
    BOOST_TEST(saturated<std::uint32_t>(std::uint64_t{3} << 30) == 3U << 30);
}

BOOST_AUTO_TEST_CASE(amd_architectures) {
    BOOST_TEST(gfx_architecture("gfx90a:sramecc+:xnack-") == "gfx90a");
    BOOST_TEST(gfx_architecture("AMD Radeon Graphics (radeonsi, gfx1100, LLVM 17)") == "gfx1100");
    BOOST_TEST(gfx_architecture("Tahiti") == "");
}

BOOST_AUTO_TEST_SUITE_END()
