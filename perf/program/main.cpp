// kiln_perf measures one algorithm and prints JSON lines for perf.py: first the setting, and then a measurement for
// each size and contender. It exits with 2 if it cannot start; a contender's fate is in the lines alone.
#include "harness/measure.hpp"
#include "peers/peers.hpp"
#include "problems/problems.hpp"
#include "program/json.hpp"
#include "program/options.hpp"
#include "program/tuning_table.hpp"

#include <kiln/default_queue.hpp>

#include <cstdlib>
#include <iostream>
#include <optional>

namespace perf {
namespace {

namespace compute = boost::compute;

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
    if (devices.empty()) return kiln::default_queue().get_device();  // throws, and says what to install

    std::string choices;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        if (matches(wanted.empty() ? "gpu" : wanted, index, devices[index])) return devices[index];
        choices += "\n  " + std::to_string(index) + ": " + devices[index].name();
    }
    if (wanted.empty()) return devices.front();
    throw std::invalid_argument("no device matches '" + wanted + "'. The devices are:" + choices);
}

json_object describe_machine(const compute::device& device) {
    const char* const profile = std::getenv("KILN_PROFILE");
    return json_object()
        .text("device", device.name())
        .text("driver", device.driver_version())
        .text("platform", device.platform().name() + ", " + device.platform().version())
        .text("compiler", KILN_PERF_COMPILER)
        .text("kiln_profile", profile == nullptr ? "" : profile);
}

json_object describe_data(const options& given) {
    const auto mentions = [&given](const char* word) { return given.algorithm.find(word) != std::string::npos; };
    const std::size_t length = given.load.segment_length;
    json_object data;
    if (mentions("sort")) data.text("distribution", distribution_names.at(static_cast<std::size_t>(given.load.keys)));
    if (mentions("segmented")) data.text("segments", length == workload::skewed ? "skewed" : std::to_string(length));
    return data;
}

json_object describe_setting(const options& given, const compute::device& device, const std::vector<peer>& peers) {
    json_object versions;
    for (const peer& library : peers) {
        if (!library.version.empty()) versions.text(library.name, library.version);
    }
    json_object parameters;
    parameters.number("offset", given.load.offset).number("trials", given.trials).number("warm_up_runs", warm_up_runs);
    if (given.algorithm == "miniball")
        parameters.number("points", given.load.points).number("dimension", given.load.dimension);

    const algorithm& job = find_algorithm(given.algorithm);
    return json_object()
        .text("algorithm", job.name)
        .text("type", type_names.at(static_cast<std::size_t>(given.load.type)))
        .text("items", job.items)
        .number("bytes_per_item", job.transfers_per_element * size_of(given.load.type))
        .object("parameters", parameters)
        .object("data", describe_data(given))
        .object("machine", describe_machine(device))
        .object("versions", versions);
}

/// Flushes, so that perf.py shows progress, and keeps what came before a crash.
void print(const char* kind, const json_object& body) {
    std::cout << json_object().object(kind, body).str() << '\n' << std::flush;
}

void print_measurement(const contender& who, std::size_t size, const outcome& measured) {
    print("measurement", json_object()
                             .text("contender", who.name)
                             .number("size", size)
                             .text("status", name_of(measured.verdict))
                             .text("reason", measured.reason)
                             .numbers("times_ms", measured.milliseconds));
}

void measure_size(const options& given, std::size_t size, const std::vector<contender>& contenders,
                  const compute::command_queue& queue) {
    workload load = given.load;
    load.size = size;
    std::optional<bench> stand;
    try {
        stand.emplace(find_algorithm(given.algorithm).make_problem(load), queue.get());
    } catch (const std::exception& error) {
        const outcome no_data{status::failed, std::string("cannot make the data: ") + error.what(), {}};
        for (const contender& who : contenders) print_measurement(who, size, no_data);
        return;
    }
    for (const contender& who : contenders) print_measurement(who, size, stand->measure(who, given.trials));
}

void sweep(const options& given) {
    if (given.algorithm == "tuning") return print("tuning", describe_tuning(choose_device(given.device)));
    const std::vector<peer> peers = all_peers();
    const std::vector<contender> contenders = choose_contenders(given, peers);
    const compute::device device = choose_device(given.device);
    const compute::command_queue queue(compute::context(device), device);

    print("setting", describe_setting(given, device, peers));
    for (const std::size_t size : given.sizes) measure_size(given, size, contenders, queue);
}

}  // namespace
}  // namespace perf

int main(int argc, char** argv) {
    try {
        perf::sweep(perf::parse_options({argv + 1, argv + argc}));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "kiln_perf: " << error.what() << '\n';
        return 2;
    }
}
