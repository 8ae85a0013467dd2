#pragma once

#include <kiln/detail/kernels/miniball.hpp>
#include <kiln/detail/language/control.hpp>
#include <kiln/detail/language/user_function.hpp>
#include <kiln/detail/miniball/enclose.hpp>
#include <kiln/detail/miniball/function.ipp>

#include <string>

namespace kiln::detail {

/// The text goes last in the program, since it needs the prelude's description of the device.
KILN_DETAIL_COLD inline std::string add_ball_solver(source& code, const closure_text& closure, const node& apply) {
    const auto dimension = static_cast<std::size_t>(apply.immediate);
    const device_type real{device_type::kind::floating, closure.point.bytes / dimension};
    device_profile device;
    device.has_float_denormals = code.has_float_denormals;

    source solver;
    describe_ball_solver(solver, device, {real, dimension}, 1);
    solver.line(
        {"typedef ", closure.environment, " environment;\ntypedef ", code.type(closure.point), " given_point;"});
    solver.line({"#define give_point ", closure.function});
    solver.include(kernels::miniball_closure_set);
    solver.include(kernels::miniball_lone_ball);
    code.needs_fp64 = code.needs_fp64 || solver.needs_fp64;

    const std::string prefix = join({closure.function, "_solver_"});
    const std::string result = code.type(apply.type);
    std::string name = join({closure.function, "_enclose"});
    const std::string head = join({result, " ", name, "(const ", closure.environment, "* outer, uint count)"});
    code.declare({"static inline ", head, ";"});
    code.append(with_prefixed_names(solver.text(), prefix));
    code.append(join({prefix, "INLINE ", head, " {\n    ", prefix, "point_set set = {outer, count};\n",
                      "    const union { ", prefix, "ball_record parts; ", result, " bytes; } both = {", prefix,
                      "enclose_set(&set)};\n    return both.bytes;\n}"}));
    return name;
}

KILN_DETAIL_DEFINE symbol record_enclose(trace& record, ball_space space, node_id count,
                                         function_ref<symbol(symbol)> point, const device_type& ball) {
    if (record.open_closure != no_node)
        throw invalid_argument("kiln::enclose: the function that gives the points cannot call kiln::enclose itself");
    record.add_consumer = add_ball_solver;
    const device_type type = record_type(space.point_bytes(), space.real.bytes, space.real.bytes);
    node_id result = record.literal(type, 0);  // This stays if an audit leaves the block out.
    const node_id index = record.open_closure = record.open_block(operation::closure, raw_type(4));
    record_body(record, true, [&] {
        const user_function keeps_jumps_inside;
        result = record.read(point({index}), type);
    });
    record.open_closure = no_node;
    return {record.close_block(operation::apply, ball, {result, count}, space.dimension)};
}

}  // namespace kiln::detail
