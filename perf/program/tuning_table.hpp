// What perf.py --tune must know of the library: where the file is, the device's heading in it, and the fields.
#pragma once

#include "program/json.hpp"

#include <kiln/detail/tuning/file.hpp>

namespace perf {

inline json_object describe_tuning(const boost::compute::device& device) {
    namespace detail = kiln::detail;
    const detail::profile facts = detail::probe(device, detail::read_environment().portable);
    const detail::tuning tuned = detail::load_tuning(facts);
    json_object fields;
    for (const detail::tuning_field& field : detail::tuning_fields) {
        fields.object(field.name, json_object()
                                      .number("value", field.get(tuned))
                                      .number("least", field.values.least)
                                      .number("most", field.values.most)
                                      .number("is_powers_of_two", field.values.is_powers_of_two)
                                      .text("searched_on", field.searched_on));
    }
    std::string scopes;
    for (const std::string& scope : detail::scopes_of(facts)) scopes += scope.empty() ? "" : "[" + scope + "] ";
    return json_object()
        .text("path", detail::tuning_path())
        .text("scope", detail::scopes_of(facts).back())
        .text("all_scopes", scopes)
        .text("kernels", facts.kind == detail::device_kind::cpu ? "cpu" : "gpu")
        .object("fields", fields);
}

}  // namespace perf
