// kiln_perf measures one algorithm and prints JSON lines for perf.py: first the setting, and then a measurement for
// each size and contender. It exits with 2 if it cannot start. A contender that fails does not change the exit status.
// Two more commands serve perf.py --tune:
//
//     kiln_perf tuning device=DEVICE                 lists the constants
//     kiln_perf edit_tuning SCOPE [NAME VALUE]...    copies a tuning file from stdin to stdout with those entries set
//
// Boost.PropertyTree writes every number as a string, and an empty list or object as "". perf/sweep/records.py converts
// them back.

// Without this, the JSON header of Boost 1.73 to 1.75 prints a deprecation notice about its own use of Boost.Bind.
#define BOOST_BIND_GLOBAL_PLACEHOLDERS

#include "harness/measure.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"
#include "program/options.hpp"
#include "program/tuning_edit.hpp"
#include "program/tuning_table.hpp"

#include <kiln/default_queue.hpp>

#include <boost/algorithm/string/trim.hpp>
#include <boost/property_tree/json_parser.hpp>
#include <boost/property_tree/ptree.hpp>

#include <cstdlib>
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>

namespace perf {
namespace {

namespace compute = boost::compute;
using boost::property_tree::ptree;

bool matches(const std::string& wanted, std::size_t index, const compute::device& device) {
    const std::string name = simplified(wanted);
    if (name.empty()) return false;
    if (name == "gpu") return (device.type() & CL_DEVICE_TYPE_GPU) != 0;
    if (name == "cpu") return (device.type() & CL_DEVICE_TYPE_CPU) != 0;
    // A longer number is a model, such as 4090.
    if (name.size() <= 2 && name.find_first_not_of("0123456789") == std::string::npos) {
        return wanted == std::to_string(index);
    }
    return simplified(device.name()).find(name) != std::string::npos;
}

compute::device choose_device(const std::string& wanted) {
    const std::vector<compute::device> devices = compute::system::devices();
    if (devices.empty()) return kiln::default_queue().get_device();  // This throws, and says what to install.

    std::string choices;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        if (matches(wanted.empty() ? "gpu" : wanted, index, devices[index])) return devices[index];
        choices += "\n  " + std::to_string(index) + ": " + devices[index].name();
    }
    if (wanted.empty()) return devices.front();
    throw std::invalid_argument("no device matches '" + wanted + "'. The devices are:" + choices);
}

ptree describe_machine(const compute::device& device) {
    const char* const profile = std::getenv("KILN_PROFILE");
    ptree machine;
    machine.put("device", device.name());
    machine.put("driver", device.driver_version());
    machine.put("platform", device.platform().name() + ", " + device.platform().version());
    machine.put("compiler", KILN_PERF_COMPILER);
    machine.put("kiln_profile", profile == nullptr ? "" : profile);
    return machine;
}

ptree describe_parameters(const options& flags) {
    ptree parameters;
    parameters.put("offset", flags.load.offset);
    parameters.put("trials", flags.trials);
    parameters.put("warm_up_runs", warm_up_runs);
    if (flags.algorithm == "miniball") {
        parameters.put("points", flags.load.points);
        parameters.put("dimension", flags.load.dimension);
    }
    return parameters;
}

ptree describe_data(const options& flags) {
    const auto mentions = [&flags](const char* word) { return flags.algorithm.find(word) != std::string::npos; };
    const std::size_t length = flags.load.segment_length;
    ptree data;
    if (mentions("sort") || mentions("histogram") || mentions("top_k") || mentions("nth_element"))
        data.put("distribution", distribution_names.at(static_cast<std::size_t>(flags.load.keys)));
    if (mentions("segmented")) data.put("segments", length == workload::skewed ? "skewed" : std::to_string(length));
    if (mentions("histogram")) data.put("bins", flags.load.bins);
    return data;
}

ptree describe_versions(const std::vector<peer>& peers) {
    ptree versions;
    for (const peer& library : peers) {
        // put() would take the dot in "Boost.Compute" for a path.
        if (!library.version.empty()) versions.push_back({library.name, ptree(library.version)});
    }
    return versions;
}

ptree describe_setting(const options& flags, const compute::device& device, const std::vector<peer>& peers) {
    const algorithm& benchmark = find_algorithm(flags.algorithm);
    ptree setting;
    setting.put("algorithm", benchmark.name);
    setting.put("type", type_names.at(static_cast<std::size_t>(flags.load.type)));
    setting.put("items", benchmark.items);
    setting.put("bytes_per_item", benchmark.transfers_per_element * size_of(flags.load.type));
    setting.put_child("parameters", describe_parameters(flags));
    setting.put_child("data", describe_data(flags));
    setting.put_child("machine", describe_machine(device));
    setting.put_child("versions", describe_versions(peers));
    return setting;
}

/// Prints one line and flushes it, so that perf.py shows progress, and keeps what came before a crash.
void print(const char* kind, const ptree& body) {
    ptree line;
    line.put_child(kind, body);
    std::ostringstream text;
    boost::property_tree::write_json(text, line, /*pretty=*/false);
    // Boost 1.74 ends the line, and Boost 1.91 does not.
    std::cout << boost::algorithm::trim_right_copy(text.str()) << '\n' << std::flush;
}

void print_measurement(const contender& candidate, std::size_t size, const outcome& measured) {
    ptree measurement;
    measurement.put("contender", candidate.name);
    measurement.put("size", size);
    measurement.put("status", name_of(measured.verdict));
    measurement.put("reason", measured.reason);
    ptree& times = measurement.put_child("times_ms", {});
    for (const double time : measured.milliseconds) times.push_back({"", {}})->second.put_value(time);
    print("measurement", measurement);
}

void measure_size(const options& flags, std::size_t size, const std::vector<contender>& contenders,
                  const compute::command_queue& queue) {
    workload load = flags.load;
    load.size = size;
    std::optional<bench> runner;
    try {
        runner.emplace(find_algorithm(flags.algorithm).make_problem(load), queue.get());
    } catch (const std::exception& error) {
        const outcome no_data{status::failed, std::string("cannot make the data: ") + error.what(), {}};
        for (const contender& candidate : contenders) print_measurement(candidate, size, no_data);
        return;
    }
    for (const contender& candidate : contenders)
        print_measurement(candidate, size, runner->measure(candidate, flags.trials));
}

void sweep(const options& flags) {
    if (flags.algorithm == "tuning") return print("tuning", describe_tuning(choose_device(flags.device).id()));
    const std::vector<peer> peers = all_peers();
    const std::vector<contender> contenders = choose_contenders(flags, peers);
    const compute::device device = choose_device(flags.device);
    const compute::command_queue queue(compute::context(device), device);

    print("setting", describe_setting(flags, device, peers));
    for (const std::size_t size : flags.sizes) measure_size(flags, size, contenders, queue);
}

/// Takes the whole command line, and returns the exit status.
int edit_tuning(const std::vector<std::string>& words) {
    constexpr int foreign_format = 3;
    if (words.size() % 2 != 0) throw std::invalid_argument("edit_tuning takes a scope, and then names and values");
    std::vector<tuning_assignment> entries;
    for (std::size_t index = 2; index < words.size(); index += 2) entries.push_back({words[index], words[index + 1]});

    const std::string text(std::istreambuf_iterator<char>(std::cin), {});
    const std::optional<std::string> edited = set_tuning_entries(text, words[1], entries);
    if (!edited) {
        std::cerr << "does not start with '" << kiln::detail::tuning_header << "'\n";
        return foreign_format;
    }
    if (!(std::cout << *edited << std::flush)) throw std::runtime_error("cannot write to standard output");
    return 0;
}

}  // namespace
}  // namespace perf

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        if (!words.empty() && words.front() == "edit_tuning") return perf::edit_tuning(words);
        perf::sweep(perf::parse_options(words));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "kiln_perf: " << error.what() << '\n';
        return 2;
    }
}
