#include <kiln/detail/tuning/file.hpp>

#include "support/device.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <cstddef>
#include <string>

using namespace kiln::detail;
using support::scoped_variable;

namespace {

const std::string version_1 = KILN_TEST_FOLDER "/tuning/version_1.txt";

profile gpu(const char* vendor = "nvidia", const char* architecture = "sm_90", const char* name = "G") {
    profile device;
    device.name = name;
    device.vendor = vendor;
    device.architecture = architecture;
    return device;
}

profile cpu() {
    profile device;
    device.kind = device_kind::cpu;
    return device;
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// Checks what a text makes of map_group_size on the device G, and that it draws just the complaint, if one is given.
void check_text(const std::string& text, std::size_t expected, const std::string& complaint = "") {
    tuning tuned;
    const std::string faults = apply_entries(tuned, gpu(), text, "file");
    BOOST_TEST_CONTEXT(text << " gave " << faults) {
        BOOST_TEST(tuned.map_group_size == expected);
        BOOST_TEST(has(faults, complaint));
        BOOST_TEST(std::count(faults.begin(), faults.end(), '\n') == (complaint.empty() ? 0 : 1));
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tuning_file)

BOOST_AUTO_TEST_CASE(version_1_falls_back_from_device_to_architecture_to_vendor_to_default) {
    const scoped_variable path("KILN_TUNING", version_1);
    using values = std::array<std::size_t, 3>;
    const auto read = [](const profile& device) {
        tuning tuned;
        BOOST_TEST(has(apply_tuning_file(tuned, device), "version_1.txt:6: this release has no constant called 'a_"));
        return values{tuned.merge_tile.items_per_thread, tuned.merge_tile.group_size, tuned.map_group_size};
    };
    const tuning defaults;
    const tile_shape tile = defaults.merge_tile;
    BOOST_TEST(read(gpu("nvidia", "sm_90", " Example\tGPU\n[rev #2] = fast ")) == (values{5, 64, 32}));
    BOOST_TEST(read(gpu("nvidia", "sm_90")) == (values{7, 64, 32}));
    BOOST_TEST(read(gpu("nvidia", "sm_80")) == (values{9, 128, 32}));
    BOOST_TEST(read(gpu("amd", "gfx90a")) == (values{tile.items_per_thread, tile.group_size, defaults.map_group_size}));
    BOOST_TEST(read(cpu()) == (values{tile.items_per_thread, tile.group_size, 2}));

    profile portable = gpu("", "", "Example GPU [rev #2] = fast");
    portable.is_taken_for_unknown = true;
    BOOST_TEST(read(portable) == (values{tile.items_per_thread, tile.group_size, 8}));
}

BOOST_AUTO_TEST_CASE(text_as_editors_save_it) {
    check_text("\xef\xbb\xbfkiln-tuning 1\r\n[device G]\r\nmap_group_size = 4\r\n", 4);
    check_text("\rkiln-tuning\t1 # note\r [ device  G ] \r\tmap_group_size=004", 4);
    check_text("kiln-tuning 1\n[device G]\nmap_group_size = 4\nmap_group_size = 8 # [later]\n", 8);
    check_text("", tuning{}.map_group_size);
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
        check_text(join({header, "\n[device G]\nmap_group_size = 4\n"}), tuning{}.map_group_size,
                   "file:1: this release");
    }
}

BOOST_AUTO_TEST_CASE(where_the_file_is) {
    const auto complaint = [] {
        tuning tuned;
        return apply_tuning_file(tuned, gpu());
    };
    const scoped_variable unnamed("KILN_TUNING", "");
    const scoped_variable home("HOME", KILN_TEST_FOLDER);
    const scoped_variable relative("XDG_CONFIG_HOME", "relative");
    BOOST_TEST(tuning_path() == KILN_TEST_FOLDER "/.config/kiln/tuning.txt");
    BOOST_TEST(complaint() == "");
    const scoped_variable absolute("XDG_CONFIG_HOME", "/absolute");
    BOOST_TEST(tuning_path() == "/absolute/kiln/tuning.txt");
    for (const char* unreadable : {KILN_TEST_FOLDER "/absent", KILN_TEST_FOLDER, "/dev/zero"}) {
        const scoped_variable named("KILN_TUNING", unreadable);
        BOOST_TEST(has(complaint(), join({"cannot read the tuning file ", unreadable})));
    }
    const scoped_variable off("KILN_TUNING", "off");
    BOOST_TEST(tuning_path() == "");
}

BOOST_AUTO_TEST_CASE(built_in_values_are_within_their_ranges) {
    for (const profile& device : {cpu(), gpu(), gpu("amd", "gfx90a"), gpu("intel", ""), gpu("", "")}) {
        for (const tuning_field& field : tuning_fields) {
            BOOST_TEST(field.values.holds(field.get(tuning_for(device))), field.name);
        }
    }
    BOOST_TEST(tuning_for(cpu()).reverse_uses_local_tile == 0U);
    BOOST_TEST(tuning_for(gpu()).sort_keys.size() != tuning{}.sort_keys.size());
}

BOOST_AUTO_TEST_CASE(amd_architectures) {
    BOOST_TEST(gfx_architecture("gfx90a:sramecc+:xnack-") == "gfx90a");
    BOOST_TEST(gfx_architecture("AMD Radeon Graphics (radeonsi, gfx1100, LLVM 17)") == "gfx1100");
    BOOST_TEST(gfx_architecture("Tahiti") == "");
}

BOOST_AUTO_TEST_SUITE_END()
