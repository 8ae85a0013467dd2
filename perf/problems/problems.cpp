#include "problems/problems.hpp"

#include "problems/composed.hpp"
#include "problems/primitives.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace perf {

const algorithm& find_algorithm(std::string_view name) {
    static constexpr std::array algorithms = {
        algorithm{"reverse", reverse_problem, 2, "elements"},
        algorithm{"sequence", sequence_problem, 1, "elements"},
        algorithm{"sort", sort_problem, 0, "keys"},
        algorithm{"sort_by_key", sort_by_key_problem, 0, "pairs"},
        algorithm{"sort_by_comparator", sort_problem, 0, "keys"},
        algorithm{"segmented_sort", segmented_sort_problem, 0, "keys"},
        algorithm{"segmented_sort_by_key", segmented_sort_by_key_problem, 0, "pairs"},
        algorithm{"sort_host", sort_problem, 0, "keys"},
        algorithm{"sort_host_by_comparator", sort_problem, 0, "keys"},
        algorithm{"miniball", miniball_problem, 0, "balls"},
        algorithm{"transform", transform_problem, 2, "elements"},
        algorithm{"transform_host", transform_problem, 0, "elements"},
        algorithm{"fill", fill_problem, 1, "elements"},
        algorithm{"reduce", reduce_problem, 1, "elements"},
        algorithm{"min_element", min_element_problem, 1, "elements"},
        algorithm{"count_if", count_if_problem, 1, "elements"},
        algorithm{"inclusive_scan", inclusive_scan_problem, 2, "elements"},
        algorithm{"scan_by_key", scan_by_key_problem, 3, "pairs"},
        algorithm{"pipeline", pipeline_problem, 0, "elements"},
        algorithm{"scan", scan_problem, 2, "elements"},
        algorithm{"copy_if", copy_if_problem, 0, "elements"},
        algorithm{"unique", unique_problem, 0, "keys"},
        algorithm{"reduce_by_key", reduce_by_key_problem, 0, "pairs"},
        algorithm{"merge", merge_problem, 2, "elements"},
        algorithm{"histogram", histogram_problem, 1, "keys"},
        algorithm{"segmented_reduce", segmented_reduce_problem, 0, "elements"},
        algorithm{"run_length_encode", run_length_encode_problem, 0, "keys"},
        algorithm{"set_intersection", set_intersection_problem, 0, "elements"},
        algorithm{"argsort", argsort_problem, 0, "keys"},
        algorithm{"top_k", top_k_problem, 0, "keys"},
        algorithm{"nth_element", nth_element_problem, 0, "keys"},
        algorithm{"bvh", bvh_problem, 0, "triangles"},
        algorithm{"step_loop", step_loop_problem, 0, "slots"},
    };
    for (const algorithm& each : algorithms) {
        if (each.name == name) return each;
    }
    throw std::invalid_argument("there is no algorithm named '" + std::string(name) + "'");
}

}  // namespace perf
