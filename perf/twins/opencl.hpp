// Launches the twins as OpenCL C, in the place of the examples' own kernels.
#pragma once

#include "bvh/on_device.hpp"
#include "step_loop/on_device.hpp"
#include "twin_texts.hpp"

#include <boost/compute/kernel.hpp>
#include <boost/compute/program.hpp>

#include <cstddef>
#include <map>
#include <string>

namespace perf {

class twin_program {
public:
    /// It is built with no options, as most hand-written kernels are.
    twin_program(const std::string& text, const boost::compute::command_queue& queue) : queue_(queue) {
        const bool is_nvidia = queue.get_device().platform().name().find("NVIDIA") != std::string::npos;
        program_ = boost::compute::program::build_with_source(
            std::string("#define IS_NVIDIA ") + (is_nvidia ? "1\n" : "0\n") + twin_dialect + text, queue.get_context());
    }

protected:
    template <class... Arguments>
    void launch(const std::string& name, std::size_t items, const Arguments&... arguments) const {
        constexpr std::size_t group_size = 256;
        boost::compute::kernel& kernel = kernels_[name];
        if (kernel.get() == nullptr) kernel = program_.create_kernel(name);
        kernel.set_args(argument(arguments)...);
        const std::size_t global_size = (items + group_size - 1) / group_size * group_size;
        kiln::detail::check(clEnqueueNDRangeKernel(queue_.get(), kernel.get(), 1, nullptr, &global_size, &group_size, 0,
                                                   nullptr, nullptr),
                            "launching a twin");
    }

private:
    static int argument(int number) { return number; }

    template <class T>
    static const boost::compute::buffer& argument(const kiln::vector<T>& data) {
        return data.get_buffer();
    }

    boost::compute::command_queue queue_;
    boost::compute::program program_;
    mutable std::map<std::string, boost::compute::kernel> kernels_;
};

struct bvh_twin : twin_program {
    explicit bvh_twin(const boost::compute::command_queue& queue)
        : twin_program(kiln::miniball_source<float, 3>("smallest_sphere", queue) + twin_bvh, queue) {}

    void find_codes(const bvh::Tree& t) const {
        launch("find_codes", t.size, t.leaf_count, t.vertices, t.codes, t.triangles);
    }

    void link_nodes(const bvh::Tree& t) const {
        launch("link_nodes", t.size - 1, t.leaf_count, t.codes, t.nodes, t.node_parents, t.leaf_parents, t.arrivals);
    }

    void fit_boxes(const bvh::Tree& t) const {
        launch("fit_boxes", t.size, t.leaf_count, t.vertices, t.triangles, t.node_parents, t.leaf_parents, t.leaf_boxes,
               t.nodes, t.arrivals);
    }

    void count_pairs(const bvh::Tree& t) const {
        launch("count_pairs", t.size, t.leaf_count, t.nodes, t.leaf_boxes, t.pair_ends);
    }

    void write_pairs(const bvh::Tree& t) const {
        launch("write_pairs", t.size, t.leaf_count, t.nodes, t.leaf_boxes, t.triangles, t.pair_ends, t.pairs);
    }

    void enclose_clusters(const bvh::Tree& t) const {
        launch("enclose_clusters", t.spheres.size(), t.leaf_count, t.vertices, t.triangles, t.spheres);
    }
};

struct step_loop_twin : twin_program {
    explicit step_loop_twin(const boost::compute::command_queue& queue) : twin_program(twin_step_loop, queue) {}

    void move(const step_loop::State& state, int step) const { run("move", state, step); }
    void interact(const step_loop::State& state, int step) const { run("interact", state, step); }

private:
    void run(const char* name, const step_loop::State& s, int step) const {
        launch(name, s.particles.size(), s.slot_count, step, s.particles, s.actions, s.slots, s.cells);
    }
};

}  // namespace perf
