// Tells perf.py --tune where the tuning file is, which headings apply to a device, and the constants in force.
#pragma once

#include <kiln/detail/all_tuning.hpp>
#include <kiln/detail/runtime/probe.hpp>

#include <boost/property_tree/ptree.hpp>

#include <iostream>
#include <string>

namespace perf {

inline boost::property_tree::ptree describe_tuning_fields(const kiln::detail::tuning_store& store) {
    boost::property_tree::ptree fields;
    for (std::size_t index = 0; index < kiln::detail::tuning_fields.size(); ++index) {
        const kiln::detail::tuning_field& field = kiln::detail::tuning_fields[index];
        boost::property_tree::ptree& row = fields.push_back({"", {}})->second;
        row.put("name", field.name);
        row.put("value", store.field(index).value);
        row.put("least", field.values.least);
        row.put("most", field.values.most);
        row.put("is_powers_of_two", field.values.is_powers_of_two);
        row.put("searched_on", field.searched_on);
    }
    return fields;
}

inline boost::property_tree::ptree describe_tuning(cl_device_id device) {
    namespace detail = kiln::detail;
    const detail::device_settings settings(kiln::options{});
    const detail::device_profile profile = detail::probe(device, settings.portable);
    detail::tuning_store store(profile);
    std::cerr << store.apply_file(settings);
    detail::read_all_constants(store);

    const auto scopes = detail::scopes_of(profile);
    std::string headings;
    for (const std::string& scope : scopes) {
        if (!scope.empty()) headings += "[" + scope + "] ";
    }

    boost::property_tree::ptree table;
    table.put("path", settings.tuning_file);
    table.put("scope", scopes.back());
    table.put("all_scopes", headings);
    table.put("kernels", profile.kind == detail::device_kind::cpu ? "cpu" : "gpu");
    table.put_child("fields", describe_tuning_fields(store));
    return table;
}

}  // namespace perf
