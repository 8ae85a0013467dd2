#pragma once

#include <kiln/detail/kernels/port.hpp>
#include <kiln/detail/language/control.hpp>
#include <kiln/detail/map/each_index.hpp>
#include <kiln/detail/map/map.ipp>
#include <kiln/detail/range/indexed.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace kiln::detail {

/// Each number in a lambda is a captured value, so a whole kernel has dozens. They are passed as one argument, since a
/// driver spends up to a third of a microsecond on each. But Mesa 22 gets the size of that struct wrong.
inline bool packs_captures(const device_profile& device) { return !device.may_have_driver_faults; }

struct body_recipe {
    static constexpr const char* name = "for_each_index";

    trace visit;

    recipe_key key() const { return {visit}; }

    tile_shape describe(source& code, const target& target) const {
        code.packs_captures = packs_captures(target.device);
        code.has_start_of_array = true;
        code.declare({"static inline global void* kiln_start_of_array(global void*);"});
        code.include(kernels::port_array);
        write_function(code, "visit", visit);
        return describe_each_index(code, target);
    }
};

KILN_DETAIL_DEFINE void run_body(checked_call& call, const item_count& count, body_recorder body) {
    memory_list views;
    views.role = "view or span";
    // A whole kernel outgrows a trace's own room, and a warm call should not have to ask the heap for more.
    std::array<std::uint64_t, 4096> node_room;
    std::array<std::uint64_t, 1024> operand_room;
    std::array<std::uint64_t, 128> capture_room;
    const auto record_in_rooms = [&](trace& record) {
        record.nodes.move_to(node_room);
        record.operands.move_to(operand_room);
        record.captured.move_to(capture_room);
        body(record);
    };
    const body_recipe recipe{trace(record_in_rooms, &views)};
    for (const memory_use& use : views.uses) call.touches(use);
    if (count.most == 0) return;
    const auto& nodes = recipe.visit.nodes;
    if (call.device().may_have_driver_faults && std::any_of(nodes.begin(), nodes.end(), [](const node& each) {
            return each.is_loop() || each.what == operation::closure;
        })) {
        call.refuse_with(any_driver_fault, "a lambda with a loop");
    }
    if (!packs_captures(call.device())) return launch_each_index(call, recipe, recipe.visit, count);
    launch_each_index(call, recipe, packed_captures{recipe.visit}, count);
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::string source_of_body(const device_call& call, std::size_t count,
                                                               body_recorder body) {
    return generate(body_recipe{trace(body)}, call.target_for(count)).text;
}

/// The buffers that a body has indexed on the host.
class mapped_buffers {
public:
    explicit mapped_buffers(const execution& where) : where_(where) {}
    mapped_buffers(const mapped_buffers&) = delete;
    mapped_buffers& operator=(const mapped_buffers&) = delete;

    ~mapped_buffers() {
        for (const mapping& each : mappings_) {
            if (each.is_own) clEnqueueUnmapMemObject(queue_.get(), each.buffer.get(), each.first, 0, nullptr, nullptr);
        }
        if (queue_.get() != nullptr) clFinish(queue_.get());
    }

    // NOLINTNEXTLINE(misc-no-recursion): a sub-buffer's parent is no sub-buffer
    unsigned char* operator()(cl_mem buffer) {
        for (const mapping& each : mappings_) {
            if (each.buffer.get() == buffer) return each.first;
        }
        // Two sub-buffers may overlap, and OpenCL does not let both be mapped for writing. So their parent is.
        auto* const parent = query<cl_mem>(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
        unsigned char* const first =
            parent == nullptr ? map(buffer)
                              : (*this)(parent) + query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET);
        mappings_.push_back({compute::buffer(buffer), first, parent == nullptr});
        return first;
    }

private:
    struct mapping {
        compute::buffer buffer;
        unsigned char* first;
        bool is_own;
    };

    KILN_DETAIL_COLD unsigned char* map(cl_mem buffer) {
        checked_call call("for_each_index", where_);
        call.touches({{buffer, nullptr, 0, 1}, {}, "view or span"});
        queue_ = call.queue();
        check(clFinish(queue_.get()), "waiting for the queue");  // It may be out of order.
        cl_int status = CL_SUCCESS;
        void* const first = clEnqueueMapBuffer(queue_.get(), buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                               query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE), 0, nullptr,
                                               nullptr, &status);
        check(status, "mapping a buffer to the host");
        return static_cast<unsigned char*>(first);
    }

    const execution& where_;
    compute::command_queue queue_;
    std::vector<mapping> mappings_;
};

KILN_DETAIL_DEFINE void run_body_on_host(const execution& mapping, std::size_t count,
                                         function_ref<void(std::size_t)> body) {
    mapped_buffers buffers(mapping);
    const auto map = [&](cl_mem buffer) { return buffers(buffer); };
    const buffer_mapper mapper = map;
    const struct scope {
        ~scope() {
            map_to_host = outer_mapper;
            recording_trace = outer_trace;
        }
        const buffer_mapper* outer_mapper;
        trace* outer_trace;
    } installed{std::exchange(map_to_host, &mapper), std::exchange(recording_trace, nullptr)};
    for (std::size_t i = 0; i < count; ++i) run_function([&] { body(i); });
}

}  // namespace kiln::detail
