// What perf.py --tune must know of the library: where the file is, the device's heading in it, and the fields.
#pragma once

#include "program/json.hpp"

#include <kiln/detail/all_tuning.hpp>
#include <kiln/detail/runtime/probe.hpp>

namespace perf {

inline json_object describe_tuning(const boost::compute::device& device) {
    namespace detail = kiln::detail;
    const detail::device_settings settings({});
    const detail::device_profile facts = detail::probe(device.id(), settings.portable);
    detail::tuning_store store(facts);
    std::fputs(store.apply_file(settings).c_str(), stderr);
    detail::read_all_constants(store);
    json_object fields;
    for (const detail::tuning_field& field : detail::tuning_fields) {
        fields.object(field.name, json_object()
                                      .number("value", store.field(detail::find_tuning_field(field.name)).value)
                                      .number("least", field.values.least)
                                      .number("most", field.values.most)
                                      .number("is_powers_of_two", field.values.is_powers_of_two)
                                      .text("searched_on", field.searched_on));
    }
    std::string scopes;
    for (const std::string& scope : detail::scopes_of(facts)) scopes += scope.empty() ? "" : "[" + scope + "] ";
    return json_object()
        .text("path", settings.tuning_file)
        .text("scope", detail::scopes_of(facts).back())
        .text("all_scopes", scopes)
        .text("kernels", facts.kind == detail::device_kind::cpu ? "cpu" : "gpu")
        .object("fields", fields);
}

}  // namespace perf
