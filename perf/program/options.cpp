#include "program/options.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>

namespace perf {
namespace {

std::size_t parse_count(const std::string& text, std::size_t least) {
    std::size_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc{} || end != text.data() + text.size() || count < least) {
        throw std::invalid_argument("'" + text + "' is not a whole number from " + std::to_string(least) + " up");
    }
    return count;
}

template <class Enum, class Names>
Enum parse_name(const std::string& name, const Names& names, const std::string& kind) {
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index] == name) return static_cast<Enum>(index);
    }
    throw std::invalid_argument("there is no " + kind + " named '" + name + "'");
}

void set_option(options& flags, const std::string& name, const std::string& value) {
    if (name == "device") {
        flags.device = value;
    } else if (name == "type") {
        flags.load.type = parse_name<element_type>(value, type_names, name);
    } else if (name == "distribution") {
        flags.load.keys = parse_name<distribution>(value, distribution_names, name);
    } else if (name == "segments") {
        flags.load.segment_length = value == "skewed" ? workload::skewed : parse_count(value, 1);
    } else if (name == "bins") {
        flags.load.bins = parse_count(value, 1);
    } else if (name == "offset") {
        flags.load.offset = parse_count(value, 0);
    } else if (name == "points") {
        flags.load.points = parse_count(value, 1);
    } else if (name == "dimension") {
        flags.load.dimension = parse_count(value, 2);
    } else if (name == "size") {
        flags.sizes.push_back(parse_count(value, 1));
    } else if (name == "trials") {
        flags.trials = parse_count(value, 1);
    } else if (name == "only") {
        flags.only.push_back(value);
    } else if (name == "skip") {
        flags.skip.push_back(value);
    } else {
        throw std::invalid_argument("there is no option named '" + name + "'");
    }
}

bool mentions(const std::vector<std::string>& names, const std::string& name) {
    return std::any_of(names.begin(), names.end(),
                       [&name](const std::string& each) { return simplified(each) == simplified(name); });
}

}  // namespace

std::string simplified(const std::string& name) {
    std::string simple;
    for (const char letter : name) {
        const auto code = static_cast<unsigned char>(letter);
        if (std::isalnum(code) != 0) simple += static_cast<char>(std::tolower(code));
    }
    return simple;
}

options parse_options(const std::vector<std::string>& words) {
    if (words.empty()) throw std::invalid_argument("run this through perf.py, or as: kiln_perf sort size=1000");
    options flags;
    flags.algorithm = words.front();
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
        const std::size_t equals = word->find('=');
        if (equals == std::string::npos) throw std::invalid_argument("'" + *word + "' is not NAME=VALUE");
        set_option(flags, word->substr(0, equals), word->substr(equals + 1));
    }
    return flags;
}

std::vector<contender> choose_contenders(const options& flags, const std::vector<peer>& peers) {
    std::vector<contender> chosen;
    std::vector<std::string> known;  // This covers every algorithm, so that one list can serve several sweeps.
    std::string choices;
    for (const peer& library : peers) {
        for (const contender& each : library.contenders) {
            known.push_back(each.name);
            if (each.algorithm != flags.algorithm) continue;
            choices += (choices.empty() ? "" : ", ") + each.name;
            const bool wanted = flags.only.empty() || mentions(flags.only, each.name);
            if (wanted && !mentions(flags.skip, each.name)) chosen.push_back(each);
        }
    }

    const auto reject = [&](const std::string& reason) {
        throw std::invalid_argument(reason + ". " + flags.algorithm + " has: " + choices);
    };
    for (const auto& names : {flags.only, flags.skip}) {
        for (const std::string& name : names) {
            if (!mentions(known, name)) reject("there is no contender named '" + name + "'");
        }
    }
    if (chosen.empty()) reject("no contender is left");
    return chosen;
}

}  // namespace perf
